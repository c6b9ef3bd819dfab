#include "engine/learned/predict.h"

enum { TILE = 256, TILE_MARGIN = 32 };

/* A plate's colours are mostly within four of 0. */
static const float picture_gain = 1 / 8.0F;

/* DeepFillv2 works on colours this much more vivid, so that its errors are grey ones. */
static const float vividness = 5;

static stele_node *as_grey(stele_node *x, int channel)
{
    stele_node *one = stele_nn_slice(x, channel, 1);
    return stele_nn_concat(one, stele_nn_concat(one, one));
}

static stele_node *saturate(stele_node *colour, float gain)
{
    return stele_nn_add(stele_nn_scale(colour, gain, 0), 1 - gain, as_grey(colour, 1));
}

stele_node *stele_as_picture(stele_node *colour)
{
    return stele_nn_scale(colour, picture_gain, 0.5F);
}

static stele_node *as_colour(stele_node *vivid)
{
    return saturate(stele_nn_scale(vivid, 1 / picture_gain, -0.5F / picture_gain), 1 / vividness);
}

stele_deepfill_nodes stele_predict_stages(const stele_learner *learner, stele_node *inputs)
{
    stele_node *vivid = saturate(stele_nn_slice(inputs, STELE_PLATE_COLOUR, 3), vividness);
    stele_deepfill_nodes made =
        stele_deepfill(learner->parameters, stele_as_picture(vivid),
                       stele_nn_slice(inputs, STELE_PLATE_LOST, 1), learner->size);
    return (stele_deepfill_nodes){as_colour(made.coarse), as_colour(made.refined),
                                  as_colour(made.filled)};
}

stele_node *stele_with_grain(stele_node *colour, stele_node *inputs)
{
    return stele_nn_add(colour, 1, as_grey(inputs, STELE_PLATE_GRAIN));
}

stele_node *stele_predict(const stele_learner *learner, stele_node *inputs)
{
    if (learner->critic)
        return stele_with_grain(stele_predict_stages(learner, inputs).filled, inputs);
    stele_node *colour = stele_nn_slice(inputs, STELE_PLATE_COLOUR, 3);
    stele_node *damage = stele_nn_add(stele_nn_slice(inputs, STELE_PLATE_LOST, 1), 1,
                                      stele_nn_slice(inputs, STELE_PLATE_WORN, 1));
    stele_node *made = learner->recipe->network(learner->parameters, inputs, 3, learner->size);
    stele_node *change = learner->recipe->gives_change ? made : stele_nn_add(made, -1, colour);
    return stele_nn_add(colour, 1, stele_nn_multiply(change, damage));
}

stele_status stele_predict_plate(stele_plane colour[3], const stele_learner *learner,
                                 const stele_plate *plate, const stele_watch *watch,
                                 stele_error *err)
{
    stele_tiles tiles = stele_plate_tiles(plate, TILE, TILE_MARGIN);
    g_autofree stele_box *cores = tiles.cores;
    stele_graph *graph = NULL;
    if (!cores) return STELE_OK;
    if (stele_graph_open(&graph, learner->backend, learner->type, NULL, err)) return err->status;
    stele_node *inputs =
        stele_nn_input(graph, (stele_shape){1, tiles.height, tiles.width, STELE_PLATE_INPUTS});
    stele_node *made = stele_predict(learner, inputs);
    stele_status status = stele_graph_finish(graph, NULL, err);
    float *values = g_malloc(sizeof *values * tiles.width * tiles.height * STELE_PLATE_INPUTS);
    for (int i = 0; !status && i < tiles.count; i++) {
        stele_planes_cut(values, plate->planes, STELE_PLATE_INPUTS, stele_tile_box(&tiles, i));
        stele_node_write(inputs, values);
        status = stele_watch_tell(watch, (stele_progress){"mending", i, tiles.count}, err);
        if (!status) status = stele_graph_run(graph, err);
        if (!status) status = stele_node_read(values, made, err);
        if (!status) stele_tile_paste(colour, cores[i], stele_tile_box(&tiles, i), values);
    }
    g_free(values);
    stele_graph_close(graph);
    return status;
}
