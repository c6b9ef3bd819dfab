#include "engine/nn/selfcheck.h"

#include <math.h>
#include <stdlib.h>

#include "engine/nn/layers.h"

/* A GPU runs the first step, records the second, and replays the third. */
enum { STEPS = 3, SIDE = 12 };

stele_node *stele_trial_loss(stele_graph *graph, stele_parameters *parameters)
{
    stele_parameters *p = parameters;
    stele_node *picture = stele_nn_parameter(graph, p, (stele_shape){2, SIDE, SIDE, 3}, "picture");
    stele_node *hole = stele_nn_input(graph, (stele_shape){2, SIDE, SIDE, 1});

    stele_conv down = {40, .stride = 2, .padding = STELE_PAD_REFLECT, .no_bias = true};
    stele_node *x = stele_nn_conv(p, stele_nn_jitter(picture, 0.1f), down, "down");
    x = stele_nn_gate(stele_nn_batch_norm(p, x, STELE_LINEAR, "norm"), STELE_ELU);
    stele_node *attended = stele_nn_attention(stele_nn_scale(x, 0.1f, 0), hole);
    x = stele_nn_conv(p, stele_nn_concat(x, attended),
                      (stele_conv){16, .dilation = 2, .spectral = true, .then = STELE_TANH},
                      "wide");
    /* Of the picture, where rounding to bf16 cannot change a window's winner. */
    stele_node *pooled = stele_nn_mean(stele_nn_max_pool(picture, 3, 2));

    stele_conv up = {3, .kernel = 2, .stride = 2, .transposed = true, .then = STELE_SIGMOID};
    stele_node *made = stele_nn_multiply(stele_nn_conv(p, x, up, "up"),
                                         stele_nn_bilinear(stele_nn_slice(x, 5, 1), SIDE, SIDE));
    return stele_nn_add(stele_nn_mse(made, picture, NULL), 0.1f, pooled);
}

typedef struct {
    float loss;
    stele_array *gradients;
} answer;

static stele_status ask(answer *out, stele_backend *backend, stele_type type, stele_error *err)
{
    stele_parameters *parameters = NULL;
    stele_graph *graph = NULL;
    stele_status status = stele_parameters_open(&parameters, backend, 1, NULL, err);
    if (!status) status = stele_graph_open(&graph, backend, type, parameters, err);
    if (!status) status = stele_graph_finish(graph, stele_trial_loss(graph, parameters), err);
    for (int step = 0; !status && step < STEPS; step++)
        status = stele_graph_train(graph, STELE_ADAM(0.001f), &out->loss, err);
    if (!status)
        status = stele_parameters_list(&out->gradients, parameters, STELE_LIST_GRADIENTS, err);
    stele_graph_close(graph);
    stele_parameters_close(parameters);
    if (status != STELE_ERR_MODEL) return status;
    stele_fail(err, STELE_ERR_DEVICE, NULL,
               "the device fails its self-check of training: the loss is not finite");
    return STELE_ERR_DEVICE;
}

static stele_status compare(const answer *got, const answer *want, double tolerance,
                            stele_error *err)
{
    const char *name = "the loss";
    double off = fabs(got->loss / want->loss - 1.0);
    for (int a = 0; off < tolerance && want->gradients[a].values; a++) {
        const stele_array *wanted = &want->gradients[a];
        double error = 0, size = 0;
        for (size_t i = 0; i < stele_array_count(wanted); i++) {
            error += pow(got->gradients[a].values[i] - wanted->values[i], 2);
            size += pow(wanted->values[i], 2);
        }
        name = wanted->name;
        off = sqrt(error / size);
    }
    if (off < tolerance) return STELE_OK;
    return stele_fail(err, STELE_ERR_DEVICE, NULL,
                      "the device fails its self-check of training: %s is off by %.1f%%", name,
                      100 * off);
}

stele_status stele_training_selfcheck(stele_backend *backend, stele_backend *trusted,
                                      stele_error *err)
{
    answer want = {0};
    stele_status status = ask(&want, trusted, STELE_F32, err);
    stele_type fastest = stele_backend_device(backend)->fastest;
    for (stele_type type = STELE_F32; !status && type <= fastest; type++) {
        answer got = {0};
        status = ask(&got, backend, type, err);
        if (!status) status = compare(&got, &want, type == STELE_F32 ? 0.01 : 0.15, err);
        free(got.gradients);
    }
    free(want.gradients);
    return status;
}
