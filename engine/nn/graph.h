/* A network laid out for inputs of one size: built once from layers.h, then run or trained any
 * number of times without allocating. Results are the same for any number of threads.
 *
 *     stele_graph_open(&graph, backend, type, weights, err);
 *     stele_node *noisy = stele_nn_input(graph, shape), *clean = stele_nn_input(graph, shape);
 *     stele_node *loss = stele_nn_l1(stele_dncnn(weights, noisy, 3, size), clean, NULL);
 *     stele_graph_finish(graph, loss, err);
 *     for (...) {
 *         stele_node_write(noisy, ...), stele_node_write(clean, ...);
 *         stele_graph_train(graph, STELE_ADAM(1e-3f), &value, err);
 *     }
 */
#ifndef STELE_ENGINE_NN_GRAPH_H
#define STELE_ENGINE_NN_GRAPH_H

#include "engine/nn/parameters.h"

typedef struct stele_graph stele_graph;

/* Belongs to its graph. Its values are floats, as [images][height][width][channels]. */
typedef struct stele_node stele_node;

typedef struct {
    int images, height, width, channels;
} stele_shape;

/* Convolutions multiply in `type`, which is STELE_F32 or the device's `fastest`; all else is fp32.
 * `trained` is what this graph teaches, or NULL. Any other parameters in it are frozen, and their
 * batch norms use their running statistics: so a GAN is two graphs, one to teach each side.
 * On success the caller owns *out; on failure it is NULL. Use from one thread at a time. */
stele_status stele_graph_open(stele_graph **out, stele_backend *backend, stele_type type,
                              stele_parameters *trained, stele_error *err);

/* Accepts NULL. */
void stele_graph_close(stele_graph *graph);

/* Ends the building, reports its first failure, and allocates. `loss` is the single number that
 * training lowers, or NULL if nothing is trained. */
stele_status stele_graph_finish(stele_graph *graph, stele_node *loss, stele_error *err);

/* Computes every node. */
stele_status stele_graph_run(stele_graph *graph, stele_error *err);

typedef struct {
    float rate, beta1, beta2;
} stele_adam;

#define STELE_ADAM(rate) ((stele_adam){(rate), 0.9f, 0.999f})

/* Computes every node, the gradients, and one step of Adam. *loss and the nodes are as they were
 * before that step. A loss that is not finite is STELE_ERR_MODEL, "training diverged". */
stele_status stele_graph_train(stele_graph *graph, stele_adam adam, float *loss, stele_error *err);

stele_shape stele_node_shape(const stele_node *node);

/* Sets an input of a finished graph, until it is next set. Inputs start as zeros. */
void stele_node_write(stele_node *input, const float *values);

/* Nodes share memory, so only inputs, the nodes that no other uses, and kept ones can be read. */
stele_status stele_node_read(float *values, const stele_node *node, stele_error *err);

/* Call it while building. Returns the node. */
stele_node *stele_node_keep(stele_node *node);

#endif
