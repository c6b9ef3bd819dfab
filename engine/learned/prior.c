#include "engine/learned/prior.h"

#include <stdlib.h>

#include "engine/learned/steps.h"
#include "engine/random.h"

enum { TILE = 512, TILE_MARGIN = 16, MOST_HALVINGS = 8, CODE_CHANNELS = 16, DENOISING_SKIP = 4 };

/* The network's picture runs from 0 to 1, which stands for this much colour either side of 0. */
static const float colour_reach = 5;
/* The published jitter, 1/30, equals the code's own spread, and takes thousands of steps. */
static const float code_height = 0.1F, jitter = 0.01F;

typedef struct {
    stele_learner learner;
    stele_graph *graph;
    stele_node *made, *loss;
    size_t count; /* Of the next two. */
    float *latest, *average;
} fitting;

/* The picture is the mean of the later steps', which smooths what the jitter stirs. */
static stele_status step(float *loss, void *context, bool learn, stele_error *err)
{
    const float memory = 12;
    fitting *fit = context;
    float share = memory / (memory + (float)stele_parameters_steps(fit->learner.parameters));
    stele_status status =
        learn ? stele_graph_train(fit->graph, stele_learner_adam(&fit->learner), loss, err)
              : stele_graph_run(fit->graph, err);
    if (!status) status = stele_node_read(loss, fit->loss, err);
    if (!status) status = stele_node_read(fit->latest, fit->made, err);
    for (size_t i = 0; !status && i < fit->count; i++)
        fit->average[i] += share * (fit->latest[i] - fit->average[i]);
    return status;
}

static stele_status build(fitting *fit, const stele_plate *plate, stele_box box, stele_error *err)
{
    stele_learner *learner = &fit->learner;
    bool denoises = learner->recipe->denoises;
    if (stele_parameters_open(&learner->parameters, learner->backend, learner->seed, NULL, err) ||
        stele_graph_open(&fit->graph, learner->backend, learner->type, learner->parameters, err))
        return err->status;
    stele_node *code =
        stele_nn_input(fit->graph, (stele_shape){1, box.height, box.width, CODE_CHANNELS});
    stele_node *seen =
        stele_nn_input(fit->graph, (stele_shape){1, box.height, box.width, STELE_PLATE_TRUTH});
    stele_node *counted = stele_nn_slice(seen, STELE_PLATE_KNOWN, 1);
    if (denoises) counted = stele_nn_add(counted, 1, stele_nn_slice(seen, STELE_PLATE_WORN, 1));
    stele_node *picture = stele_dip(learner->parameters, stele_nn_jitter(code, jitter),
                                    learner->size, denoises ? DENOISING_SKIP : 0);
    fit->made = stele_node_keep(stele_nn_scale(picture, 2 * colour_reach, -colour_reach));
    fit->loss = stele_nn_mse(fit->made, stele_nn_slice(seen, STELE_PLATE_COLOUR, 3), counted);
    if (stele_graph_finish(fit->graph, fit->loss, err)) return err->status;

    size_t area = (size_t)box.width * box.height;
    g_autofree float *values = g_try_malloc_n(area, sizeof(float[CODE_CHANNELS]));
    if (!values) return stele_fail_memory(err);
    stele_random random = {learner->seed};
    for (size_t i = 0; i < area * CODE_CHANNELS; i++)
        values[i] = code_height * stele_random_uniform(&random);
    stele_node_write(code, values);
    stele_planes_cut(values, plate->planes, STELE_PLATE_TRUTH, box);
    stele_node_write(seen, values);
    return STELE_OK;
}

stele_status stele_prior_mend(stele_plane colour[3], stele_lbfgs_result *result,
                              const stele_learner *learner, const stele_plate *plate,
                              stele_lbfgs_limits limits, const stele_watch *watch, stele_error *err)
{
    /* The coarsest scale should have two pixels each way, as far as a tile's size allows. */
    int margin = MAX(TILE_MARGIN, 1 << MIN(learner->size.depth, MOST_HALVINGS));
    stele_tiles tiles = stele_plate_tiles(plate, TILE, margin);
    size_t count = 3 * (size_t)tiles.width * tiles.height;
    float *latest = g_try_new(float, count), *average = g_try_new0(float, count);
    if (limits.deadline > 0)
        limits.deadline = stele_now() + (limits.deadline - stele_now()) / tiles.count;

    stele_status status = !count || (latest && average) ? STELE_OK : stele_fail_memory(err);
    for (int i = 0; !status && i < tiles.count; i++) {
        fitting fit = {.learner = *learner, .count = count, .latest = latest, .average = average};
        stele_lbfgs_result later = {0};
        fit.learner.parameters = NULL;
        status = build(&fit, plate, stele_tile_box(&tiles, i), err);
        if (!status) status = stele_steps_run(i ? &later : result, step, &fit, &limits, watch, err);
        if (!status) stele_tile_paste(colour, tiles.cores[i], stele_tile_box(&tiles, i), average);
        /* All take as many steps as the first had time for, so that the count repeats the job. */
        limits = (stele_lbfgs_limits){.iterations = result->iterations};
        result->seconds += later.seconds;
        free(later.losses);
        stele_graph_close(fit.graph);
        stele_parameters_close(fit.learner.parameters);
    }
    g_free(average);
    g_free(latest);
    g_free(tiles.cores);
    return status;
}
