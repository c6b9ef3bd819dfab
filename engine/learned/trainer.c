#include "engine/learned/trainer.h"

#include "engine/learned/critic.h"
#include "engine/learned/predict.h"

enum { BATCH = 8, GAN_BATCH = 4, SIDE = STELE_PATCH_SIDE, PERCEPTUAL_BLOCKS = 1 };

static const float perceptual_weight = 2, adversarial_weight = 0.5F;

struct stele_trainer {
    const stele_learner *learner;
    stele_checkpoint *vgg_file;
    stele_parameters *vgg;
    stele_graph *graph;
    stele_node *inputs, *truth, *known, *made, *loss;
    stele_critic_trainer *critic;
    stele_patch_batch batch;
};

/* Sets trainer->made too. */
static stele_node *distance(stele_trainer *trainer)
{
    const stele_learner *learner = trainer->learner;
    stele_node *truth = trainer->truth, *known = trainer->known;
    if (learner->critic) {
        stele_deepfill_nodes made = stele_predict_stages(learner, trainer->inputs);
        trainer->made = made.filled;
        return stele_nn_add(stele_nn_l1(made.coarse, truth, known), 1,
                            stele_nn_l1(made.refined, truth, known));
    }
    trainer->made = stele_predict(learner, trainer->inputs);
    return learner->recipe->loss == STELE_LOSS_SQUARES ? stele_nn_mse(trainer->made, truth, known)
                                                       : stele_nn_l1(trainer->made, truth, known);
}

static stele_node *loss_of(stele_trainer *trainer, const stele_backbone *backbone)
{
    stele_node *loss = distance(trainer);
    if (!trainer->vgg) return loss;
    stele_network_size form = {backbone->weights.conv[0][0].outputs,
                               backbone->weights.depth[STELE_VGG_BLOCKS - 1]};
    stele_node *made = stele_as_picture(stele_nn_multiply(trainer->made, trainer->known)),
               *truth = stele_as_picture(stele_nn_multiply(trainer->truth, trainer->known));
    return stele_nn_add(loss, perceptual_weight,
                        stele_perceptual_loss(trainer->vgg, form, PERCEPTUAL_BLOCKS, made, truth));
}

static stele_status open_vgg(stele_trainer *trainer, const stele_backbone *backbone,
                             stele_error *err)
{
    g_autofree char *path = stele_model_path(backbone->name);
    if (stele_checkpoint_load(&trainer->vgg_file, NULL, path, err)) return err->status;
    stele_array_source source = stele_checkpoint_source(trainer->vgg_file);
    return stele_parameters_open(&trainer->vgg, trainer->learner->backend, 0, &source, err);
}

static stele_status finish_with_critic(stele_trainer *trainer, stele_error *err)
{
    stele_node *whole = stele_node_keep(stele_with_grain(trainer->made, trainer->inputs));
    stele_node *praise =
        stele_nn_mean(stele_critic_scores(trainer->learner, whole, trainer->inputs));
    if (stele_graph_finish(trainer->graph, stele_nn_add(trainer->loss, -adversarial_weight, praise),
                           err))
        return err->status;
    return stele_critic_trainer_open(&trainer->critic, trainer->learner, whole, err);
}

static stele_status build(stele_trainer *trainer, const stele_backbone *backbone, bool learns,
                          stele_error *err)
{
    const stele_learner *learner = trainer->learner;
    if ((learner->recipe->loss == STELE_LOSS_PERCEPTUAL && open_vgg(trainer, backbone, err)) ||
        stele_graph_open(&trainer->graph, learner->backend, learner->type,
                         learns ? learner->parameters : NULL, err))
        return err->status;
    int count = trainer->batch.count;
    trainer->inputs =
        stele_nn_input(trainer->graph, (stele_shape){count, SIDE, SIDE, STELE_PLATE_INPUTS});
    trainer->truth = stele_nn_input(trainer->graph, (stele_shape){count, SIDE, SIDE, 3});
    trainer->known = stele_nn_input(trainer->graph, (stele_shape){count, SIDE, SIDE, 1});
    trainer->loss = stele_node_keep(loss_of(trainer, backbone));
    if (learns && learner->critic) return finish_with_critic(trainer, err);
    return stele_graph_finish(trainer->graph, learns ? trainer->loss : NULL, err);
}

stele_status stele_trainer_open(stele_trainer **out, const stele_learner *learner,
                                const stele_backbone *backbone, bool learns, stele_error *err)
{
    int count = learner->critic ? GAN_BATCH : BATCH;
    size_t pixels = (size_t)count * SIDE * SIDE;
    *out = g_new(stele_trainer, 1);
    **out = (stele_trainer){.learner = learner,
                            .batch = {count, g_new(float, pixels *STELE_PLATE_INPUTS),
                                      g_new(float, pixels * 3), g_new(float, pixels)}};
    stele_status status = build(*out, backbone, learns, err);
    if (status) g_clear_pointer(out, stele_trainer_close);
    return status;
}

void stele_trainer_close(stele_trainer *trainer)
{
    if (!trainer) return;
    stele_critic_trainer_close(trainer->critic);
    stele_graph_close(trainer->graph);
    stele_parameters_close(trainer->vgg);
    stele_checkpoint_close(trainer->vgg_file);
    g_free(trainer->batch.inputs);
    g_free(trainer->batch.truth);
    g_free(trainer->batch.known);
    g_free(trainer);
}

stele_status stele_trainer_step(float *loss, stele_trainer *trainer, const stele_sampler *sampler,
                                int number, bool learn, stele_error *err)
{
    if (!stele_sampler_draw(&trainer->batch, sampler,
                            trainer->learner->seed << 32 | (uint64_t)number))
        return stele_fail_memory(err);
    stele_node_write(trainer->inputs, trainer->batch.inputs);
    stele_node_write(trainer->truth, trainer->batch.truth);
    stele_node_write(trainer->known, trainer->batch.known);
    stele_adam adam = stele_learner_adam(trainer->learner);
    stele_status status = learn ? stele_graph_train(trainer->graph, adam, loss, err)
                                : stele_graph_run(trainer->graph, err);
    if (!status && learn && trainer->critic)
        status = stele_critic_trainer_step(trainer->critic, &trainer->batch, adam, err);
    return status ? status : stele_node_read(loss, trainer->loss, err);
}
