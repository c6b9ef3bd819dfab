/* Every layer's gradient by finite differences, and its values where they can be worked by hand. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/nn/node.h"
#include "tests/core/training.h"

/* `other` has x's shape and is trained too. `hole` has one channel and is not. */
typedef struct {
    stele_parameters *p;
    stele_node *x, *other, *hole;
} operands;

#define CONV(...) stele_nn_conv(o.p, o.x, (stele_conv){__VA_ARGS__}, "conv")

/* clang-format off */
#define LAYERS(X)                                                                                  \
    X(conv, CONV(5, .then = STELE_LEAKY_RELU))                                                     \
    X(strided, CONV(18, .kernel = 5, .stride = 2, .then = STELE_TANH))                             \
    X(dilated, CONV(3, .dilation = 2, .no_bias = true))                                            \
    X(reflected, CONV(3, .stride = 2, .padding = STELE_PAD_REFLECT))                               \
    X(transposed, CONV(3, .kernel = 2, .stride = 2, .transposed = true, .then = STELE_ELU))        \
    X(spectral, CONV(3, .kernel = 1, .spectral = true))                                            \
    X(batch_norm, stele_nn_batch_norm(o.p, o.x, STELE_SIGMOID, "norm"))                            \
    X(relu, stele_nn_activate(o.x, STELE_RELU))                                                    \
    X(leaky_relu, stele_nn_activate(o.x, STELE_LEAKY_RELU))                                        \
    X(elu, stele_nn_activate(o.x, STELE_ELU))                                                      \
    X(sigmoid, stele_nn_activate(o.x, STELE_SIGMOID))                                              \
    X(tanh, stele_nn_activate(o.x, STELE_TANH))                                                    \
    X(gate, stele_nn_gate(o.x, STELE_ELU))                                                         \
    X(add, stele_nn_add(stele_nn_scale(o.x, 3, 1), -2, o.other))                                   \
    X(scale_channels, stele_nn_scale_channels(o.x, (float[]){1, -2, 3, 4}, (float[]){4, 3, 2, 1})) \
    X(multiply, stele_nn_multiply(o.x, o.other))                                                   \
    X(spread, stele_nn_multiply(o.x, stele_nn_slice(o.other, 2, 1)))                               \
    X(concat, stele_nn_concat(o.x, o.other))                                                       \
    X(unit, stele_node_unit(o.x, o.x->shape.channels, 0.8f))                                       \
    X(jitter, stele_nn_jitter(o.x, 0.5f))                                                          \
    X(nearest, stele_nn_nearest(o.x, 11, 5))                                                       \
    X(bilinear, stele_nn_bilinear(o.x, 12, 15))                                                    \
    X(zeros, stele_nn_pad(o.x, 1, STELE_PAD_ZEROS))                                                \
    X(mirror, stele_nn_pad(o.x, 2, STELE_PAD_REFLECT))                                             \
    X(max_pool, stele_nn_max_pool(o.x, 3, 2))                                                      \
    X(attention, stele_nn_attention(stele_nn_scale(o.x, 0.2f, 0), o.hole))                         \
    X(mean, stele_nn_mean(o.x))                                                                    \
    X(mse, stele_nn_mse(o.x, o.other, o.hole))                                                     \
    X(l1, stele_nn_l1(o.x, o.other, NULL))                                                         \
    X(hinge, stele_nn_hinge(stele_nn_scale(o.x, 2, 0), -1))
/* clang-format on */

#define DEFINE(name, expression)                                                                   \
    static stele_node *name##_layer(operands o)                                                    \
    {                                                                                              \
        return expression;                                                                         \
    }
LAYERS(DEFINE)

#define ROW(name, expression) {#name, name##_layer},
static const struct {
    const char *name;
    stele_node *(*build)(operands);
} layers[] = {LAYERS(ROW)};

static_assert(sizeof layers / sizeof *layers == LAYER_CASES, "a case for each");

static operands operands_of(lesson l, stele_shape shape)
{
    operands o = {.p = l.parameters};
    o.x = stele_nn_parameter(l.graph, o.p, shape, "x");
    o.other = stele_nn_parameter(l.graph, o.p, shape, "other");
    shape.channels = 1;
    o.hole = stele_nn_input(l.graph, shape);
    return o;
}

/* The loss, in double, after so many steps that learn nothing but a spectral norm's estimate. The
 * layer is used twice, so that it must both set and add to its inputs' gradients. */
static double measure(lesson l, int layer, int steps)
{
    operands o = operands_of(l, (stele_shape){2, 6, 8, 4});
    stele_node *once = layers[layer].build(o);
    stele_node *y = stele_node_keep(stele_nn_add(once, 0.5f, layers[layer].build(o)));
    stele_node *weights = stele_nn_input(l.graph, stele_node_shape(y));
    MUST(stele_graph_finish(l.graph, stele_nn_mean(stele_nn_multiply(y, weights)), &err));
    stele_node_write(o.hole, (float[2 * 6 * 8]){[0] = 1, [1] = 1, [9] = 1, [86] = 1});
    node_seed(weights, 1);
    for (int step = 0; step < steps; step++)
        lesson_step(l, 0);
    float *values = node_values(y), *gains = node_values(weights);
    double sum = 0;
    for (size_t i = 0; i < node_count(y); i++)
        sum += (double)values[i] * gains[i];
    free(values), free(gains);
    return sum / (double)node_count(y);
}

/* How far the slope along a seeded direction is from the gradient's, as a share of its length. */
static double slope_error(stele_backend *backend, int layer, stele_array *state,
                          const stele_array *gradient, float step)
{
    stele_array *moved = state;
    while (strcmp(moved->name, gradient->name) != 0)
        moved++;
    size_t count = stele_array_count(gradient);
    float *direction = seeded_values(count, 2), *start = moved->values;
    moved->values = must_allocate(count, sizeof(float));
    double slope = 0, length = 1e-30;
    for (int sign = -1; sign <= 1; sign += 2) {
        for (size_t i = 0; i < count; i++)
            moved->values[i] = start[i] + sign * step * direction[i];
        lesson l = lesson_open(backend, STELE_F32, 0, state);
        slope += sign * measure(l, layer, 1) / (2 * step);
        lesson_close(l);
    }
    for (size_t i = 0; i < count; i++) {
        slope -= (double)gradient->values[i] * direction[i];
        length += pow(gradient->values[i], 2);
    }
    free(direction), free(moved->values);
    moved->values = start;
    return fabs(slope) / sqrt(length);
}

verdict check_layer_gradient(stele_backend *backend, int seed)
{
    lesson l = lesson_open(backend, STELE_F32, 0, NULL);
    measure(l, seed, layers[seed].build == spectral_layer ? 50 : 1);
    stele_array *state = lesson_list(l, STELE_LIST_STATE);
    stele_array *gradients = lesson_list(l, STELE_LIST_GRADIENTS);
    lesson_close(l);
    verdict result = judge(true, "%s", layers[seed].name);
    for (const stele_array *gradient = gradients; gradient->values; gradient++) {
        /* A long step may cross a kink, and a short one drown in rounding. */
        double error = slope_error(backend, seed, state, gradient, 5e-3f);
        if (!(error < 5e-3)) error = slope_error(backend, seed, state, gradient, 2e-4f);
        if (!(error < 5e-3))
            result = judge(false, "%s: the gradient of %s is off by %.1e", layers[seed].name,
                           gradient->name, error);
    }
    free(state), free(gradients);
    return result;
}

/* Of this picture, with two channels, the hole at its last position and `other` all ones:
 *   (-2, 1) ( 0, 2) (1, -1)
 *   ( 3, 4) (-1, 0) (2,  5)
 *   ( 1, 1) ( 0, 0) (4, -3) */
static const struct {
    stele_node *(*build)(operands);
    int place;
    float value;
} by_hand[VALUE_CASES] = {
    {relu_layer, 0, 0},
    {leaky_relu_layer, 0, -0.4f},
    {elu_layer, 0, -0.8646647f},
    {sigmoid_layer, 6, 0.9525741f},
    {tanh_layer, 0, -0.9640276f},
    {gate_layer, 3, 3 * 0.9820138f},
    {unit_layer, 7, 0.8f},
    {batch_norm_layer, 6, 0.7646471f}, /* The first channel's mean is 8/9, its variance 260/81. */
    {mirror_layer, 2 * (7 * 1 + 0) + 1, 5}, /* From row 1, column 2. */
    {bilinear_layer, 2 * (15 * 2 + 3), -1.1250f},
    {max_pool_layer, 1, 5},
    {mse_layer, 0, 25 / 18.f},
    {l1_layer, 0, 29 / 18.f},
    {hinge_layer, 0, 62 / 18.f},
};

verdict check_layer_values(stele_backend *backend, int seed)
{
    lesson l = lesson_open(backend, STELE_F32, 0, NULL);
    operands o = operands_of(l, (stele_shape){1, 3, 3, 2});
    stele_node *x = o.x;
    o.other = stele_nn_scale(x, 0, 1);
    stele_node *y = by_hand[seed].build(o);
    MUST(stele_graph_finish(l.graph, NULL, &err));
    stele_node_write(x, (float[]){-2, 1, 0, 2, 1, -1, 3, 4, -1, 0, 2, 5, 1, 1, 0, 0, 4, -3});
    stele_node_write(o.hole, (float[9]){[8] = 1});
    MUST(stele_graph_run(l.graph, &err));
    float *values = node_values(y), got = values[by_hand[seed].place];
    free(values);
    lesson_close(l);
    return judge(fabsf(got - by_hand[seed].value) < 2e-6f, "%.7f for %.7f", got,
                 by_hand[seed].value);
}
