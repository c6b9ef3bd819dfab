#include "engine/texture/targets.h"

#include <math.h>

#include "engine/texture/view.h"

_Static_assert((int)STELE_MOST_EXEMPLARS <= (int)STELE_CACHED_GRAMS, "a job borrows all at once");

enum {
    RING_LETTERS = 2,
    RING_GAP = 2,       /* Pixels next to a mask often hold the edge of the damage. */
    SMALLEST_SIDE = 16, /* One position of the deepest tap. */
};

/* Letters on one stone, and two measurements of them, differ by up to this factor. */
static const double clearly_different = 1.5;
/* Enlarging further would only give blur, at a great cost. */
static const double most_enlargement = 4;

static bool is_unlit(const stele_task *task)
{
    return task->options->method != STELE_METHOD_MESA_PAPER;
}

static stele_region *ring_around(const stele_task *task, int gap)
{
    int width = task->picture->width, height = task->picture->height;
    int reach = (int)lroundf(RING_LETTERS * task->survey.letter_height);
    stele_region *inner = stele_region_dilate(task->damage, gap, width, height);
    stele_region *ring = stele_region_dilate(inner, reach, width, height);
    stele_region_replace(&ring, stele_region_subtract(ring, inner));
    stele_region_free(inner);
    return ring;
}

static stele_status measure_ring(stele_grams *out, stele_task *task, int taps, stele_error *err)
{
    stele_region *ring = ring_around(task, RING_GAP);
    if (ring && ring->area == 0) stele_region_replace(&ring, ring_around(task, 0));
    if (!ring) return stele_fail_memory(err);
    /* The deeper taps see past the ring, and must not learn the damage's own texture. */
    stele_view view = {task->picture, &task->survey.lighting, .unlit = is_unlit(task),
                       .blank = task->damage};
    stele_canvas canvas = stele_view_canvas(&view);
    stele_status status =
        stele_grams_measure(out, task->network.vgg, &canvas, ring, taps, task->watch, err);
    stele_region_free(ring);
    return status;
}

/* The factor that brings the exemplar's letters to the picture's height; 1 when in doubt. */
static double matching_scale(const stele_survey *wanted, const stele_survey *found,
                             const stele_picture *exemplar)
{
    if (!wanted->height_sure || !found->height_sure) return 1;
    double smallest = fmin((double)SMALLEST_SIDE / MIN(exemplar->width, exemplar->height), 1);
    double scale = CLAMP(wanted->letter_height / found->letter_height, smallest, most_enlargement);
    return fmax(scale, 1 / scale) < clearly_different ? 1 : scale;
}

static stele_status match_height(stele_task *task, stele_picture *exemplar, stele_survey *survey,
                                 stele_source *source, stele_error *err)
{
    source->scale = matching_scale(&task->survey, survey, exemplar);
    if (source->scale == 1) return STELE_OK;
    stele_findings_warn(task->findings, STELE_WARN_EXEMPLAR_RESAMPLED,
                        "an exemplar's letters were of another height than the image's, so it was "
                        "resampled; the report gives each exemplar's scale");
    stele_status status = stele_picture_resample(exemplar, source->scale, err);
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

static stele_status cached_grams(stele_grams *out, stele_task *task, const char *key,
                                 stele_view *view, int taps, stele_error *err)
{
    const stele_grams *known = stele_gram_cache_find(task->network.cache, key);
    if (known) {
        *out = *known;
        return STELE_OK;
    }
    stele_canvas canvas = stele_view_canvas(view);
    stele_status status =
        stele_grams_measure(out, task->network.vgg, &canvas, NULL, taps, task->watch, err);
    if (!status) stele_gram_cache_add(task->network.cache, key, *out);
    return status;
}

static stele_status measure_exemplar(stele_targets *out, stele_task *task, int index, int taps,
                                     stele_error *err)
{
    stele_source *source = &task->findings->exemplars[index];
    stele_survey *survey = &out->surveys[index];
    bool unlit = is_unlit(task), read = task->options->layer_weights.rule == STELE_WEIGHTS_LETTERS;
    stele_survey_hints hints = {.likely_height = task->survey.letter_height};

    stele_picture *exemplar = NULL;
    stele_status status =
        stele_picture_open(&exemplar, &task->request->exemplars[index], "exemplar", err);
    if (!status) status = stele_picture_decode(exemplar, task->watch, err);
    if (!status && (unlit || read))
        status = stele_survey_take(survey, exemplar, hints, task->watch, err);
    if (!status && unlit) status = match_height(task, exemplar, survey, source, err);
    if (!status) {
        stele_view view = {exemplar, &survey->lighting, .unlit = unlit,
                           .grey = unlit && task->survey.colourless};
        g_autofree char *key = cache_key(&task->network, source, &view, survey, taps);
        status = cached_grams(&out->grams[index], task, key, &view, taps, err);
    }
    stele_picture_close(exemplar);
    stele_lighting_release(&survey->lighting);
    if (!read) stele_survey_release(survey);
    return status;
}

stele_status stele_targets_measure(stele_targets *out, stele_task *task, int taps, stele_error *err)
{
    int exemplars = task->findings->exemplar_count;
    stele_status status = exemplars ? STELE_OK : measure_ring(&out->ring, task, taps, err);
    out->count = MAX(exemplars, 1);
    out->grams[0] = out->ring;
    for (int i = 0; !status && i < exemplars; i++)
        status = measure_exemplar(out, task, i, taps, err);
    return status;
}

void stele_targets_release(stele_targets *targets)
{
    stele_grams_release(&targets->ring);
    for (int i = 0; i < targets->count; i++)
        stele_survey_release(&targets->surveys[i]);
}
