#include "engine/texture/targets.h"

#include <math.h>

#include "engine/texture/view.h"

_Static_assert((int)STELE_MOST_EXEMPLARS <= (int)STELE_CACHED_GRAMS, "a job borrows all at once");

enum {
    RING_LETTERS = 2,
    RING_GAP = 2, /* Pixels next to a mask often hold the edge of the damage. */
};

static bool is_unlit(const stele_work *work)
{
    return work->options->method != STELE_METHOD_MESA_PAPER;
}

static stele_region *ring_around(const stele_work *work, int gap)
{
    int width = work->picture->width, height = work->picture->height;
    int reach = (int)lroundf(RING_LETTERS * work->survey.letter_height);
    stele_region *inner = stele_region_dilate(work->damage, gap, width, height);
    stele_region *ring = stele_region_dilate(inner, reach, width, height);
    stele_region_replace(&ring, stele_region_subtract(ring, inner));
    stele_region_free(inner);
    return ring;
}

static stele_status measure_ring(stele_grams *out, stele_work *work, int taps, stele_error *err)
{
    stele_region *ring = ring_around(work, RING_GAP);
    if (ring && ring->area == 0) stele_region_replace(&ring, ring_around(work, 0));
    if (!ring) return stele_fail_memory(err);
    /* The deeper taps see past the ring, and must not learn the damage's own texture. */
    stele_view view = {work->picture, &work->survey.lighting, .unlit = is_unlit(work),
                       .blank = work->damage};
    stele_canvas canvas = stele_view_canvas(&view);
    stele_status status =
        stele_grams_measure(out, work->network.vgg, &canvas, ring, taps, work->watch, err);
    stele_region_free(ring);
    return status;
}

static stele_status match_height(stele_work *work, stele_picture *exemplar, stele_survey *survey,
                                 int index, stele_error *err)
{
    double scale = stele_work_scale_exemplar(work, index, survey);
    if (scale == 1) return STELE_OK;
    stele_status status = stele_picture_resample(exemplar, scale, err);
    survey->lighting.width = exemplar->width;
    survey->lighting.height = exemplar->height;
    return status;
}

/* Names all that the Grams depend on. For g_free. */
static char *cache_key(const stele_network *network, const stele_source *source,
                       const stele_view *view, const stele_survey *survey, int taps)
{
    return g_strdup_printf("%s %a %a %d %s %s %d %d", source->sha256, source->scale,
                           view->unlit ? stele_survey_sigma(survey) : 0, view->grey,
                           network->backbone->sha256, network->device->kind, network->type, taps);
}

static stele_status cached_grams(stele_grams *out, stele_work *work, const char *key,
                                 stele_view *view, int taps, stele_error *err)
{
    const stele_grams *known = stele_gram_cache_find(work->network.cache, key);
    if (known) {
        *out = *known;
        return STELE_OK;
    }
    stele_canvas canvas = stele_view_canvas(view);
    stele_status status =
        stele_grams_measure(out, work->network.vgg, &canvas, NULL, taps, work->watch, err);
    if (!status) stele_gram_cache_add(work->network.cache, key, *out);
    return status;
}

static stele_status measure_exemplar(stele_targets *out, stele_work *work, int index, int taps,
                                     stele_error *err)
{
    stele_source *source = &work->findings->exemplars[index];
    stele_survey *survey = &out->surveys[index];
    bool unlit = is_unlit(work), read = work->options->layer_weights.rule == STELE_WEIGHTS_LETTERS;
    stele_survey_hints hints = {.likely_height = work->survey.letter_height};

    stele_picture *exemplar = NULL;
    stele_status status =
        stele_picture_open(&exemplar, &work->request->exemplars[index], "exemplar", err);
    if (!status) status = stele_picture_decode(exemplar, work->watch, err);
    if (!status && (unlit || read))
        status = stele_survey_take(survey, exemplar, hints, work->watch, err);
    if (!status && unlit) status = match_height(work, exemplar, survey, index, err);
    if (!status) {
        stele_view view = {exemplar, &survey->lighting, .unlit = unlit,
                           .grey = unlit && work->survey.colourless};
        g_autofree char *key = cache_key(&work->network, source, &view, survey, taps);
        status = cached_grams(&out->grams[index], work, key, &view, taps, err);
    }
    stele_picture_close(exemplar);
    stele_lighting_release(&survey->lighting);
    if (!read) stele_survey_release(survey);
    return status;
}

stele_status stele_targets_measure(stele_targets *out, stele_work *work, int taps, stele_error *err)
{
    int exemplars = work->findings->exemplar_count;
    stele_status status = exemplars ? STELE_OK : measure_ring(&out->ring, work, taps, err);
    out->count = MAX(exemplars, 1);
    out->grams[0] = out->ring;
    for (int i = 0; !status && i < exemplars; i++)
        status = measure_exemplar(out, work, i, taps, err);
    return status;
}

void stele_targets_release(stele_targets *targets)
{
    stele_grams_release(&targets->ring);
    for (int i = 0; i < targets->count; i++)
        stele_survey_release(&targets->surveys[i]);
}
