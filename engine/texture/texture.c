/* Sets MESA's problem up from a task, in one of its two settings. */
#include <stdlib.h>
#include <string.h>

#include "engine/random.h"
#include "engine/texture/hues.h"
#include "engine/texture/targets.h"
#include "engine/texture/view.h"

_Static_assert((int)STELE_FIT_INTERVALS == (int)STELE_TAPS, "one interval of widths for each tap");

static int taps_needed(const stele_weights_option *weights)
{
    int taps = STELE_TAPS;
    while (weights->rule == STELE_WEIGHTS_GIVEN && weights->given[taps - 1] == 0)
        taps--;
    return taps;
}

static stele_status read_widths(stele_task *task, const stele_targets *targets, stele_error *err)
{
    stele_findings *findings = task->findings;
    stele_sheet sheets[1 + STELE_MOST_EXEMPLARS] = {stele_survey_sheet(&task->survey, 1)};
    for (int i = 0; i < findings->exemplar_count; i++)
        sheets[1 + i] =
            stele_survey_sheet(&targets->surveys[i], (float)findings->exemplars[i].scale);
    stele_status status = stele_widths_read(&findings->widths, sheets, 1 + findings->exemplar_count,
                                            task->options->language, task->watch, err);
    if (status) return status;
    findings->widths_read = true;
    if (findings->widths.fit.equal_because)
        stele_findings_warn(findings, STELE_WARN_FEW_LETTERS, "the layers weigh the same: %s",
                            findings->widths.fit.equal_because);
    return STELE_OK;
}

static stele_status weigh_layers(double weights[STELE_TAPS], stele_task *task,
                                 const stele_targets *targets, stele_error *err)
{
    const stele_weights_option *option = &task->options->layer_weights;
    bool by_letters = option->rule == STELE_WEIGHTS_LETTERS;
    stele_status status = by_letters ? read_widths(task, targets, err) : STELE_OK;
    const double *chosen = by_letters ? task->findings->widths.fit.weights : option->given;
    for (int tap = 0; tap < STELE_TAPS; tap++)
        weights[tap] = option->rule == STELE_WEIGHTS_EQUAL ? 1 : chosen[tap];
    return status;
}

/* Damage is often darker or paler than the surface that it replaced. Its own lighting is exchanged
 * for that of its surroundings, and any traces in it stay. */
static stele_status move_to_surrounding_light(stele_task *task, stele_error *err)
{
    const stele_region *damage = task->damage;
    stele_overview overview = {0};
    stele_lighting own = {0};
    stele_status status = stele_overview_of_region(
        &overview, task->picture->width, task->picture->height, damage, task->pixels, err);
    if (!status)
        status = stele_lighting_measure(&own, &overview, stele_survey_sigma(&task->survey), err);
    if (!status) {
        stele_lighting_add_over(&own, -1, damage, task->pixels);
        stele_lighting_add_over(&task->survey.lighting, 1, damage, task->pixels);
        for (size_t i = 0; i < 3 * damage->area; i++)
            task->pixels[i] = CLAMP(task->pixels[i], 0, 1);
    }
    stele_lighting_release(&own);
    stele_overview_release(&overview);
    return status;
}

static stele_status start_pixels(stele_task *task, bool unlit, stele_error *err)
{
    size_t count = 3 * task->damage->area;
    task->pixels = malloc(count * sizeof *task->pixels);
    if (!task->pixels) return stele_fail_memory(err);
    stele_status status = STELE_OK;
    if (task->options->init == STELE_INIT_NOISE) {
        stele_random random = {(uint64_t)task->options->seed};
        for (size_t i = 0; i < count; i++)
            task->pixels[i] = stele_random_uniform(&random);
    } else {
        status = stele_picture_gather(task->picture, task->damage, task->pixels, err);
    }
    return status || !unlit ? status : move_to_surrounding_light(task, err);
}

/* What takes the damaged pixels from their own light to the neutral one. For free(). */
static float *unlighting_offset(const stele_task *task)
{
    size_t count = 3 * task->damage->area;
    float *offset = malloc(count * sizeof *offset), neutral = STELE_NEUTRAL;
    if (!offset) return NULL;
    for (size_t i = 0; i < count; i++)
        offset[i] = neutral;
    stele_lighting_add_over(&task->survey.lighting, -1, task->damage, offset);
    return offset;
}

static stele_status optimize(stele_task *task, const stele_mesa_problem *problem, stele_error *err)
{
    const stele_options *options = task->options;
    stele_lbfgs_limits limits = {.iterations = options->iterations,
                                 .tolerance = options->tolerance};
    if (options->max_seconds > 0) limits.deadline = task->started + options->max_seconds;
    stele_mesa_result *result = &task->findings->synthesis.result;
    stele_status status =
        stele_mesa_run(result, task->pixels, task->network.vgg, problem, &limits, task->watch, err);
    if (!status && strcmp(result->optimizer.stop_reason, "max_seconds") == 0)
        stele_findings_warn(task->findings, STELE_WARN_STOPPED_EARLY,
                            "max_seconds ended the work after %d steps; iterations=%d repeats it",
                            result->optimizer.iterations, result->optimizer.iterations);
    return status;
}

static stele_status settle_colours(stele_task *task, stele_error *err)
{
    if (!task->survey.colourless)
        return stele_hues_restrain(task->pixels, task->picture, &task->survey.lighting,
                                   task->damage, err);
    stele_pixels_make_grey(task->pixels, task->damage->area);
    return STELE_OK;
}

static void record_network(stele_task *task)
{
    const stele_network *network = &task->network;
    stele_synthesis *synthesis = &task->findings->synthesis;
    synthesis->backbone = network->backbone->name;
    g_strlcpy(synthesis->sha256, network->backbone->sha256, sizeof synthesis->sha256);
    g_strlcpy(synthesis->revision, network->backbone->revision, sizeof synthesis->revision);
    synthesis->device = *network->device;
    synthesis->type = network->type;

    stele_error unused;
    stele_options_set(task->options, "backbone", synthesis->backbone, &unused);
    stele_options_set(task->options, "device", synthesis->device.kind, &unused);
    if (network->type == STELE_F32) task->options->precision = STELE_PRECISION_FP32;
}

stele_status stele_task_texture(stele_task *task, stele_error *err)
{
    bool unlit = task->options->method != STELE_METHOD_MESA_PAPER;
    stele_view view = {task->picture, &task->survey.lighting, .unlit = unlit};
    stele_targets targets = {0};
    float *offset = unlit ? unlighting_offset(task) : NULL;
    if (unlit && !offset) return stele_fail_memory(err);
    record_network(task);

    stele_status status =
        stele_targets_measure(&targets, task, taps_needed(&task->options->layer_weights), err);
    stele_mesa_problem problem = {
        .canvas = stele_view_canvas(&view),
        .damage = task->damage,
        .offset = offset,
        .targets = targets.grams,
        .target_count = targets.count,
        .over_damage = unlit,
        .relative = unlit,
        .mean_of_targets = task->options->exemplar_rule == STELE_RULE_MEAN,
    };
    if (!status) status = weigh_layers(problem.layer_weights, task, &targets, err);
    if (!status) status = start_pixels(task, unlit, err);
    if (!status) status = optimize(task, &problem, err);
    if (!status && unlit) status = settle_colours(task, err);
    stele_targets_release(&targets);
    free(offset);
    return status;
}
