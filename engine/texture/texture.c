/* Sets MESA's problem up for a restoration, in one of its settings. */
#include <stdlib.h>
#include <string.h>

#include "engine/image/walk.h"
#include "engine/texture/hues.h"
#include "engine/texture/start.h"
#include "engine/texture/targets.h"
#include "engine/texture/view.h"
#include "engine/texture/weights.h"

static int taps_needed(const stele_weights_option *weights)
{
    int taps = STELE_TAPS;
    while (weights->rule == STELE_WEIGHTS_GIVEN && weights->given[taps - 1] == 0)
        taps--;
    return taps;
}

static stele_status start_pixels(stele_work *work, bool unlit, stele_error *err)
{
    work->pixels = malloc(3 * work->damage->area * sizeof *work->pixels);
    if (!work->pixels) return stele_fail_memory(err);
    stele_status status = STELE_OK;
    if (work->options->init == STELE_INIT_NOISE)
        stele_start_from_noise(work->pixels, work->damage, work->options->seed);
    else
        status = stele_picture_gather(work->picture, work->damage, work->pixels, err);
    if (status || !unlit) return status;
    return stele_start_relight(work->pixels, work->damage, &work->survey.lighting,
                               stele_survey_sigma(&work->survey), err);
}

/* What takes the damaged pixels from their own light to the neutral one. For free(). */
static float *unlighting_offset(const stele_work *work, const stele_region *part)
{
    size_t count = 3 * part->area;
    float *offset = malloc(count * sizeof *offset), neutral = STELE_NEUTRAL;
    if (!offset) return NULL;
    for (size_t i = 0; i < count; i++)
        offset[i] = neutral;
    stele_lighting_add_over(&work->survey.lighting, -1, part, offset);
    return offset;
}

/* Copies between the work's pixels and `own`, which is [part->area][3]. */
static void copy_part(stele_work *work, const stele_region *part, float *own, bool back)
{
    for (size_t i = 0; i < part->run_count; i++) {
        stele_run run = part->runs[i];
        float *whole = work->pixels + 3 * stele_run_within(work->damage, run).first;
        float *piece = own + 3 * run.first;
        memcpy(back ? whole : piece, back ? piece : whole,
               3 * (size_t)(run.x1 - run.x0) * sizeof *own);
    }
}

static stele_status optimize(stele_work *work, const stele_mesa_problem *problem, stele_error *err)
{
    stele_lbfgs_limits limits = stele_work_limits(work);
    stele_mesa_result *result = &work->findings->synthesis.result;
    float *pixels = malloc(3 * problem->damage->area * sizeof *pixels);
    if (!pixels) return stele_fail_memory(err);
    copy_part(work, problem->damage, pixels, false);
    stele_status status =
        stele_mesa_run(result, pixels, work->network.vgg, problem, &limits, work->watch, err);
    copy_part(work, problem->damage, pixels, true);
    free(pixels);
    return status;
}

stele_status stele_work_settle_colours(stele_work *work, stele_error *err)
{
    if (stele_work_method(work)->as_published) return STELE_OK;
    if (!work->survey.colourless)
        return stele_hues_restrain(work->pixels, work->picture, &work->survey.lighting,
                                   work->damage, err);
    stele_pixels_make_grey(work->pixels, work->damage->area);
    return STELE_OK;
}

stele_status stele_work_texture(stele_work *work, const stele_region *part, stele_error *err)
{
    bool unlit = !stele_work_method(work)->as_published;
    stele_view view = {work->picture, &work->survey.lighting, .unlit = unlit,
                       .covered = work->damage, .cover = work->pixels};
    stele_targets targets = {0};
    float *offset = unlit ? unlighting_offset(work, part) : NULL;
    if (unlit && !offset) return stele_fail_memory(err);
    stele_work_record_backbone(work);
    stele_work_record_device(work, work->network.device, work->network.type);

    stele_status status =
        stele_targets_measure(&targets, work, taps_needed(&work->options->layer_weights), err);
    stele_mesa_problem problem = {
        .canvas = stele_view_canvas(&view),
        .damage = part,
        .offset = offset,
        .targets = targets.grams,
        .target_count = targets.count,
        .over_damage = unlit,
        .relative = unlit,
        .mean_of_targets = work->options->exemplar_rule == STELE_RULE_MEAN,
    };
    if (!status) status = stele_weights_choose(problem.layer_weights, work, err);
    if (!status) status = optimize(work, &problem, err);
    stele_targets_release(&targets);
    free(offset);
    return status;
}

stele_status stele_work_mesa(stele_work *work, stele_error *err)
{
    stele_status status = start_pixels(work, !stele_work_method(work)->as_published, err);
    return status ? status : stele_work_texture(work, work->damage, err);
}
