#include "engine/texture/targets.h"

#include <math.h>

#include "engine/image/patches.h"
#include "engine/texture/view.h"

enum {
    RING_LETTERS = 2,
    RING_GAP = 2, /* Pixels next to a mask often hold the edge of the damage. */
    BLOCK = 96,   /* The side of a sample's squares: large against what the network sees. */
    /* The texture pass's shallow taps are settled by this many pixels, all targets together. */
    SAMPLE = 80 * 1000,
};

static bool is_unlit(const stele_work *work)
{
    return !stele_work_method(work)->as_published;
}

static size_t most_measured(const stele_work *work)
{
    if (!stele_work_method(work)->structured) return SIZE_MAX;
    return MAX(SAMPLE / MAX(work->findings->exemplar_count, 1), 3 * BLOCK * BLOCK);
}

stele_region *stele_targets_ring(const stele_work *work, size_t most)
{
    int width = work->picture->width, height = work->picture->height;
    int reach = (int)lroundf(RING_LETTERS * work->survey.letter_height);
    stele_region *inner = stele_region_dilate(work->damage, RING_GAP, width, height);
    stele_region *ring = stele_region_dilate(inner, reach, width, height);
    stele_region_replace(&ring, stele_region_subtract(ring, inner));
    stele_region_replace(&ring, stele_region_intersect(ring, work->survey.face));
    stele_region_free(inner);
    if (ring && ring->area == 0)
        stele_region_replace(&ring, stele_region_subtract(work->survey.face, work->damage));
    stele_region_replace(&ring, stele_patches_sample(ring, most, BLOCK));
    return ring;
}

static stele_status measure_ring(stele_grams *out, stele_work *work, int taps, stele_error *err)
{
    stele_region *ring = stele_targets_ring(work, most_measured(work));
    if (!ring) return stele_fail_memory(err);
    /* The deeper taps see past the ring, and must not learn the damage's own texture. */
    stele_view view = {work->picture, &work->survey.lighting, .unlit = is_unlit(work),
                       .covered = work->damage};
    stele_canvas canvas = stele_view_canvas(&view);
    stele_status status =
        stele_grams_measure(out, work->network.vgg, &canvas, ring, taps, work->watch, err);
    stele_region_free(ring);
    return status;
}

/* Names all that the Grams depend on. For g_free. */
static char *cache_key(const stele_work *work, int index, const stele_view *view, int taps)
{
    const stele_source *source = &work->findings->exemplars[index];
    const stele_network *network = &work->network;
    return g_strdup_printf("%s %a %a %d %zu %s %s %d %d", source->sha256, source->scale,
                           view->unlit ? stele_survey_sigma(&work->exemplar_surveys[index]) : 0,
                           view->grey, most_measured(work), network->backbone->sha256,
                           network->device->kind, network->type, taps);
}

/* Over the exemplar's face, at the picture's letter height; or, as published, over all of it. */
static stele_status measure_view(stele_grams *out, stele_work *work, int index, stele_view *view,
                                 int taps, stele_error *err)
{
    stele_region *face = NULL;
    if (view->unlit) {
        face = stele_patches_scale(work->exemplar_surveys[index].face,
                                   work->findings->exemplars[index].scale);
        stele_region_replace(&face, stele_patches_sample(face, most_measured(work), BLOCK));
        if (!face) return stele_fail_memory(err);
    }
    stele_canvas canvas = stele_view_canvas(view);
    stele_status status = stele_grams_measure(
        out, work->network.vgg, &canvas, face && face->area ? face : NULL, taps, work->watch, err);
    stele_region_free(face);
    return status;
}

static stele_status cached_grams(stele_grams *out, stele_picture **exemplar, stele_work *work,
                                 int index, int taps, stele_error *err)
{
    stele_view view = {.unlit = is_unlit(work), .grey = is_unlit(work) && work->survey.colourless};
    g_autofree char *key = cache_key(work, index, &view, taps);
    if (stele_exemplar_cache_find_grams(out, work->known, key)) return STELE_OK;
    double scale = work->findings->exemplars[index].scale;
    if (stele_work_open_exemplar(exemplar, work, index, err) ||
        (scale != 1 && stele_picture_resample(*exemplar, scale, err)))
        return err->status;
    stele_lighting lighting = work->exemplar_surveys[index].lighting;
    lighting.width = (*exemplar)->width;
    lighting.height = (*exemplar)->height;
    view.picture = *exemplar;
    view.lighting = &lighting;
    stele_status status = measure_view(out, work, index, &view, taps, err);
    if (!status) stele_exemplar_cache_add_grams(work->known, key, out);
    return status;
}

static stele_status measure_exemplar(stele_grams *out, stele_work *work, int index, int taps,
                                     stele_error *err)
{
    bool surveyed = is_unlit(work) || work->options->layer_weights.rule == STELE_WEIGHTS_LETTERS;
    stele_picture *exemplar = NULL;
    stele_status status =
        surveyed ? stele_work_survey_exemplar(&exemplar, work, index, err) : STELE_OK;
    if (!status) status = cached_grams(out, &exemplar, work, index, taps, err);
    stele_picture_close(exemplar);
    return status;
}

stele_status stele_targets_measure(stele_targets *out, stele_work *work, int taps, stele_error *err)
{
    int exemplars = work->findings->exemplar_count;
    stele_status status = exemplars ? STELE_OK : measure_ring(out->grams, work, taps, err);
    out->count = MAX(exemplars, 1);
    for (int i = 0; !status && i < exemplars; i++)
        status = measure_exemplar(&out->grams[i], work, i, taps, err);
    return status;
}

void stele_targets_release(stele_targets *targets)
{
    for (int i = 0; i < targets->count; i++)
        stele_grams_release(&targets->grams[i]);
}
