#include "engine/learned/drill.h"

enum { BATCH = 8, SIDE = STELE_LESSON_SIDE, TILE = 256, TILE_MARGIN = 32, PERCEPTUAL_BLOCKS = 1 };

/* A plate's colours are mostly within four of 0, and VGG's run from 0 to 1. */
static const float vgg_gain = 1 / 8.0F, perceptual_weight = 2;

struct stele_drill {
    const stele_pupil *pupil;
    stele_checkpoint *vgg_file;
    stele_parameters *vgg;
    stele_graph *graph;
    stele_node *inputs, *truth, *known, *loss;
    stele_lesson_batch batch;
};

/* Only the damage is the network's to change. */
static stele_node *mended(const stele_pupil *pupil, stele_node *inputs)
{
    stele_node *colour = stele_nn_slice(inputs, STELE_PLATE_COLOUR, 3);
    stele_node *damage = stele_nn_add(stele_nn_slice(inputs, STELE_PLATE_LOST, 1), 1,
                                      stele_nn_slice(inputs, STELE_PLATE_WORN, 1));
    stele_node *made = pupil->method->network(pupil->parameters, inputs, 3, pupil->size);
    stele_node *change = pupil->method->gives_change ? made : stele_nn_add(made, -1, colour);
    return stele_nn_add(colour, 1, stele_nn_multiply(change, damage));
}

static stele_node *for_vgg(stele_node *colour, stele_node *known)
{
    return stele_nn_scale(stele_nn_multiply(colour, known), vgg_gain, 0.5F);
}

static stele_node *loss_of(const stele_drill *drill, const stele_backbone *backbone)
{
    stele_node *made = mended(drill->pupil, drill->inputs), *truth = drill->truth,
               *known = drill->known;
    if (drill->pupil->method->loss == STELE_LOSS_SQUARES) return stele_nn_mse(made, truth, known);
    stele_node *distance = stele_nn_l1(made, truth, known);
    if (!drill->vgg) return distance;
    int depth = backbone->weights.depth[STELE_VGG_BLOCKS - 1];
    return stele_nn_add(distance, perceptual_weight,
                        stele_perceptual_loss(drill->vgg, depth, PERCEPTUAL_BLOCKS,
                                              for_vgg(made, known), for_vgg(truth, known)));
}

static stele_status open_vgg(stele_drill *drill, const stele_backbone *backbone, stele_error *err)
{
    g_autofree char *path = stele_model_path(backbone->name);
    if (stele_checkpoint_load(&drill->vgg_file, NULL, path, err)) return err->status;
    stele_array_source source = stele_checkpoint_source(drill->vgg_file);
    return stele_parameters_open(&drill->vgg, drill->pupil->backend, 0, &source, err);
}

static stele_status build(stele_drill *drill, const stele_backbone *backbone, bool teach,
                          stele_error *err)
{
    const stele_pupil *pupil = drill->pupil;
    if ((pupil->method->loss == STELE_LOSS_PERCEPTUAL && open_vgg(drill, backbone, err)) ||
        stele_graph_open(&drill->graph, pupil->backend, pupil->type,
                         teach ? pupil->parameters : NULL, err))
        return err->status;
    drill->inputs =
        stele_nn_input(drill->graph, (stele_shape){BATCH, SIDE, SIDE, STELE_PLATE_INPUTS});
    drill->truth = stele_nn_input(drill->graph, (stele_shape){BATCH, SIDE, SIDE, 3});
    drill->known = stele_nn_input(drill->graph, (stele_shape){BATCH, SIDE, SIDE, 1});
    drill->loss = loss_of(drill, backbone);
    return stele_graph_finish(drill->graph, teach ? drill->loss : NULL, err);
}

stele_status stele_drill_open(stele_drill **out, const stele_pupil *pupil,
                              const stele_backbone *backbone, bool teach, stele_error *err)
{
    size_t pixels = (size_t)BATCH * SIDE * SIDE;
    *out = g_new(stele_drill, 1);
    **out = (stele_drill){.pupil = pupil,
                          .batch = {BATCH, g_new(float, pixels *STELE_PLATE_INPUTS),
                                    g_new(float, pixels * 3), g_new(float, pixels)}};
    stele_status status = build(*out, backbone, teach, err);
    if (status) g_clear_pointer(out, stele_drill_close);
    return status;
}

void stele_drill_close(stele_drill *drill)
{
    if (!drill) return;
    stele_graph_close(drill->graph);
    stele_parameters_close(drill->vgg);
    stele_checkpoint_close(drill->vgg_file);
    g_free(drill->batch.inputs);
    g_free(drill->batch.truth);
    g_free(drill->batch.known);
    g_free(drill);
}

stele_status stele_drill_step(float *loss, stele_drill *drill, const stele_lessons *lessons,
                              int number, bool learn, stele_error *err)
{
    if (!stele_lessons_draw(&drill->batch, lessons, drill->pupil->seed << 32 | (uint64_t)number))
        return stele_fail_memory(err);
    stele_node_write(drill->inputs, drill->batch.inputs);
    stele_node_write(drill->truth, drill->batch.truth);
    stele_node_write(drill->known, drill->batch.known);
    if (learn) return stele_graph_train(drill->graph, stele_pupil_adam(drill->pupil), loss, err);
    return stele_graph_run(drill->graph, err) ? err->status
                                              : stele_node_read(loss, drill->loss, err);
}

stele_status stele_pupil_mend(stele_plane colour[3], const stele_pupil *pupil,
                              const stele_plate *plate, const stele_watch *watch, stele_error *err)
{
    stele_tiles tiles = stele_plate_tiles(plate, TILE, TILE_MARGIN);
    g_autofree stele_box *cores = tiles.cores;
    g_autofree float *values = g_new(float, (size_t)tiles.width *tiles.height *STELE_PLATE_INPUTS);
    stele_graph *graph = NULL;
    if (!cores) return STELE_OK;
    if (stele_graph_open(&graph, pupil->backend, pupil->type, NULL, err)) return err->status;
    stele_node *inputs =
        stele_nn_input(graph, (stele_shape){1, tiles.height, tiles.width, STELE_PLATE_INPUTS});
    stele_node *made = mended(pupil, inputs);
    stele_status status = stele_graph_finish(graph, NULL, err);
    for (int i = 0; !status && i < tiles.count; i++) {
        stele_planes_cut(values, plate->planes, STELE_PLATE_INPUTS, stele_tile_box(&tiles, i));
        stele_node_write(inputs, values);
        status = stele_watch_tell(watch, (stele_progress){"mending", i, tiles.count}, err);
        if (!status) status = stele_graph_run(graph, err);
        if (!status) status = stele_node_read(values, made, err);
        if (!status) stele_tile_paste(colour, &tiles, i, values);
    }
    stele_graph_close(graph);
    return status;
}
