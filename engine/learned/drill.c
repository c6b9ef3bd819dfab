#include "engine/learned/drill.h"

#include "engine/learned/contest.h"
#include "engine/learned/mended.h"

enum {
    BATCH = 8,
    GAN_BATCH = 4,
    SIDE = STELE_PATCH_SIDE,
    TILE = 256,
    TILE_MARGIN = 32,
    PERCEPTUAL_BLOCKS = 1
};

static const float perceptual_weight = 2, adversarial_weight = 0.5F;

struct stele_drill {
    const stele_pupil *pupil;
    stele_checkpoint *vgg_file;
    stele_parameters *vgg;
    stele_graph *graph;
    stele_node *inputs, *truth, *known, *made, *loss;
    stele_contest *contest;
    stele_lesson_batch batch;
};

/* Sets drill->made too. */
static stele_node *distance(stele_drill *drill)
{
    const stele_pupil *pupil = drill->pupil;
    stele_node *truth = drill->truth, *known = drill->known;
    if (pupil->critic) {
        stele_deepfill_nodes made = stele_mended_stages(pupil, drill->inputs);
        drill->made = made.filled;
        return stele_nn_add(stele_nn_l1(made.coarse, truth, known), 1,
                            stele_nn_l1(made.refined, truth, known));
    }
    drill->made = stele_mended(pupil, drill->inputs);
    return pupil->recipe->loss == STELE_LOSS_SQUARES ? stele_nn_mse(drill->made, truth, known)
                                                     : stele_nn_l1(drill->made, truth, known);
}

static stele_node *loss_of(stele_drill *drill, const stele_backbone *backbone)
{
    stele_node *loss = distance(drill);
    if (!drill->vgg) return loss;
    stele_network_size form = {backbone->weights.conv[0][0].outputs,
                               backbone->weights.depth[STELE_VGG_BLOCKS - 1]};
    stele_node *made = stele_mended_as_picture(stele_nn_multiply(drill->made, drill->known)),
               *truth = stele_mended_as_picture(stele_nn_multiply(drill->truth, drill->known));
    return stele_nn_add(loss, perceptual_weight,
                        stele_perceptual_loss(drill->vgg, form, PERCEPTUAL_BLOCKS, made, truth));
}

static stele_status open_vgg(stele_drill *drill, const stele_backbone *backbone, stele_error *err)
{
    g_autofree char *path = stele_model_path(backbone->name);
    if (stele_checkpoint_load(&drill->vgg_file, NULL, path, err)) return err->status;
    stele_array_source source = stele_checkpoint_source(drill->vgg_file);
    return stele_parameters_open(&drill->vgg, drill->pupil->backend, 0, &source, err);
}

static stele_status finish_with_critic(stele_drill *drill, stele_error *err)
{
    stele_node *whole = stele_node_keep(stele_mended_with_grain(drill->made, drill->inputs));
    stele_node *praise = stele_nn_mean(stele_contest_scores(drill->pupil, whole, drill->inputs));
    if (stele_graph_finish(drill->graph, stele_nn_add(drill->loss, -adversarial_weight, praise),
                           err))
        return err->status;
    return stele_contest_open(&drill->contest, drill->pupil, whole, err);
}

static stele_status build(stele_drill *drill, const stele_backbone *backbone, bool teach,
                          stele_error *err)
{
    const stele_pupil *pupil = drill->pupil;
    if ((pupil->recipe->loss == STELE_LOSS_PERCEPTUAL && open_vgg(drill, backbone, err)) ||
        stele_graph_open(&drill->graph, pupil->backend, pupil->type,
                         teach ? pupil->parameters : NULL, err))
        return err->status;
    int count = drill->batch.count;
    drill->inputs =
        stele_nn_input(drill->graph, (stele_shape){count, SIDE, SIDE, STELE_PLATE_INPUTS});
    drill->truth = stele_nn_input(drill->graph, (stele_shape){count, SIDE, SIDE, 3});
    drill->known = stele_nn_input(drill->graph, (stele_shape){count, SIDE, SIDE, 1});
    drill->loss = stele_node_keep(loss_of(drill, backbone));
    if (teach && pupil->critic) return finish_with_critic(drill, err);
    return stele_graph_finish(drill->graph, teach ? drill->loss : NULL, err);
}

stele_status stele_drill_open(stele_drill **out, const stele_pupil *pupil,
                              const stele_backbone *backbone, bool teach, stele_error *err)
{
    int count = pupil->critic ? GAN_BATCH : BATCH;
    size_t pixels = (size_t)count * SIDE * SIDE;
    *out = g_new(stele_drill, 1);
    **out = (stele_drill){.pupil = pupil,
                          .batch = {count, g_new(float, pixels *STELE_PLATE_INPUTS),
                                    g_new(float, pixels * 3), g_new(float, pixels)}};
    stele_status status = build(*out, backbone, teach, err);
    if (status) g_clear_pointer(out, stele_drill_close);
    return status;
}

void stele_drill_close(stele_drill *drill)
{
    if (!drill) return;
    stele_contest_close(drill->contest);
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
    stele_adam adam = stele_pupil_adam(drill->pupil);
    stele_status status = learn ? stele_graph_train(drill->graph, adam, loss, err)
                                : stele_graph_run(drill->graph, err);
    if (!status && learn && drill->contest)
        status = stele_contest_step(drill->contest, &drill->batch, adam, err);
    return status ? status : stele_node_read(loss, drill->loss, err);
}

stele_status stele_pupil_mend(stele_plane colour[3], const stele_pupil *pupil,
                              const stele_plate *plate, const stele_watch *watch, stele_error *err)
{
    stele_tiles tiles = stele_plate_tiles(plate, TILE, TILE_MARGIN);
    g_autofree stele_box *cores = tiles.cores;
    stele_graph *graph = NULL;
    if (!cores) return STELE_OK;
    if (stele_graph_open(&graph, pupil->backend, pupil->type, NULL, err)) return err->status;
    stele_node *inputs =
        stele_nn_input(graph, (stele_shape){1, tiles.height, tiles.width, STELE_PLATE_INPUTS});
    stele_node *made = stele_mended(pupil, inputs);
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
