#include "engine/learned/contest.h"

/* Three halvings leave a patch 6 x 6 scores, each for about a letter. */
enum { CRITIC_DEPTH = 3 };

/* A spectral norm lets nothing grow, and blank surface is faint beside a plate's contrast. */
static const float critic_gain = 2;

struct stele_contest {
    const stele_node *source;
    stele_graph *graph;
    stele_node *inputs, *truth, *made;
    float values[];
};

stele_node *stele_contest_scores(const stele_pupil *pupil, stele_node *colour, stele_node *inputs)
{
    return stele_critic(pupil->critic, stele_nn_scale(colour, critic_gain, 0.5F),
                        stele_nn_slice(inputs, STELE_PLATE_LOST, 1),
                        (stele_network_size){pupil->size.width, CRITIC_DEPTH});
}

static stele_status build(stele_contest *contest, const stele_pupil *pupil, stele_error *err)
{
    stele_shape shape = stele_node_shape(contest->source);
    if (stele_graph_open(&contest->graph, pupil->backend, pupil->type, pupil->critic, err))
        return err->status;
    contest->truth = stele_nn_input(contest->graph, shape);
    contest->made = stele_nn_input(contest->graph, shape);
    shape.channels = STELE_PLATE_INPUTS;
    contest->inputs = stele_nn_input(contest->graph, shape);
    stele_node *real = stele_contest_scores(pupil, contest->truth, contest->inputs),
               *made = stele_contest_scores(pupil, contest->made, contest->inputs);
    return stele_graph_finish(
        contest->graph, stele_nn_add(stele_nn_hinge(real, 1), 1, stele_nn_hinge(made, -1)), err);
}

stele_status stele_contest_open(stele_contest **out, const stele_pupil *pupil,
                                const stele_node *made, stele_error *err)
{
    stele_shape shape = stele_node_shape(made);
    *out = g_malloc0(sizeof **out +
                     sizeof(float) * shape.images * shape.height * shape.width * shape.channels);
    (*out)->source = made;
    stele_status status = build(*out, pupil, err);
    if (status) g_clear_pointer(out, stele_contest_close);
    return status;
}

void stele_contest_close(stele_contest *contest)
{
    if (contest) stele_graph_close(contest->graph);
    g_free(contest);
}

stele_status stele_contest_step(stele_contest *contest, const stele_lesson_batch *batch,
                                stele_adam adam, stele_error *err)
{
    float loss = 0;
    if (stele_node_read(contest->values, contest->source, err)) return err->status;
    stele_node_write(contest->made, contest->values);
    stele_node_write(contest->inputs, batch->inputs);
    stele_node_write(contest->truth, batch->truth);
    return stele_graph_train(contest->graph, adam, &loss, err);
}
