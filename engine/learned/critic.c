#include "engine/learned/critic.h"

/* Three halvings leave a patch 6 x 6 scores, each for about a letter. */
enum { CRITIC_DEPTH = 3 };

/* A spectral norm lets nothing grow, and blank surface is faint beside a plate's contrast. */
static const float critic_gain = 2;

struct stele_critic_trainer {
    const stele_node *source;
    stele_graph *graph;
    stele_node *inputs, *truth, *made;
    float values[];
};

stele_node *stele_critic_scores(const stele_learner *learner, stele_node *colour,
                                stele_node *inputs)
{
    return stele_critic(learner->critic, stele_nn_scale(colour, critic_gain, 0.5F),
                        stele_nn_slice(inputs, STELE_PLATE_LOST, 1),
                        (stele_network_size){learner->size.width, CRITIC_DEPTH});
}

static stele_status build(stele_critic_trainer *critic, const stele_learner *learner,
                          stele_error *err)
{
    stele_shape shape = stele_node_shape(critic->source);
    if (stele_graph_open(&critic->graph, learner->backend, learner->type, learner->critic, err))
        return err->status;
    critic->truth = stele_nn_input(critic->graph, shape);
    critic->made = stele_nn_input(critic->graph, shape);
    shape.channels = STELE_PLATE_INPUTS;
    critic->inputs = stele_nn_input(critic->graph, shape);
    stele_node *real = stele_critic_scores(learner, critic->truth, critic->inputs),
               *made = stele_critic_scores(learner, critic->made, critic->inputs);
    return stele_graph_finish(
        critic->graph, stele_nn_add(stele_nn_hinge(real, 1), 1, stele_nn_hinge(made, -1)), err);
}

stele_status stele_critic_trainer_open(stele_critic_trainer **out, const stele_learner *learner,
                                       const stele_node *made, stele_error *err)
{
    stele_shape shape = stele_node_shape(made);
    *out = g_malloc0(sizeof **out +
                     sizeof(float) * shape.images * shape.height * shape.width * shape.channels);
    (*out)->source = made;
    stele_status status = build(*out, learner, err);
    if (status) g_clear_pointer(out, stele_critic_trainer_close);
    return status;
}

void stele_critic_trainer_close(stele_critic_trainer *critic)
{
    if (critic) stele_graph_close(critic->graph);
    g_free(critic);
}

stele_status stele_critic_trainer_step(stele_critic_trainer *critic, const stele_patch_batch *batch,
                                       stele_adam adam, stele_error *err)
{
    float loss = 0;
    if (stele_node_read(critic->values, critic->source, err)) return err->status;
    stele_node_write(critic->made, critic->values);
    stele_node_write(critic->inputs, batch->inputs);
    stele_node_write(critic->truth, batch->truth);
    return stele_graph_train(critic->graph, adam, &loss, err);
}
