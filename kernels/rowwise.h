/* Training's operations other than convolution. Each works on floats a row at a time, and no row
 * depends on another. These are their arguments; rowwise/ has their arithmetic, written once.
 *
 * A row is a position's channels unless it says otherwise. A long sum is cut into `parts` by size,
 * and those are added in order, so that threads cannot change it. */
#ifndef STELE_KERNELS_ROWWISE_H
#define STELE_KERNELS_ROWWISE_H

#include <stddef.h>
#include <stdint.h>

#include "kernels/activation.h"

typedef struct {
    float *values;
    bool add; /* To what is there. Not together with an activation. */
} stele_target;

/* Where there is a `count`, a row is a span of so many values. */
enum { STELE_SPAN = 256 };

/* a_gain * a + b_gain * b + offset. b may be NULL. */
typedef struct {
    stele_target out;
    int count;
    const float *a, *b;
    float a_gain, b_gain, offset;
    stele_activation then;
} stele_rows_blend;

/* The same with factors for each channel. b and offsets may be NULL. */
typedef struct {
    stele_target out;
    int channels;
    const float *a, *a_gains, *b, *b_gains, *offsets;
    stele_activation then;
} stele_rows_affine;

/* b has one value for each row if `spread`. */
typedef struct {
    stele_target out;
    int channels;
    const float *a, *b;
    bool spread;
} stele_rows_multiply;

/* One number for each row. b's rows are b_pitch apart, which may be 0. */
typedef struct {
    stele_target out;
    int channels;
    const float *a, *b;
    int b_pitch;
} stele_rows_dot;

/* `channels` values from `first` on, to `place` on; the rest of an output row becomes zeros, unless
 * it is spared. */
typedef struct {
    stele_target out;
    const float *in;
    int channels, in_pitch, first, out_pitch, place;
    bool spare_rest;
} stele_rows_copy;

/* in has twice the channels. With a gradient, out is in's gradient, and it spoils that given. */
typedef struct {
    stele_target out;
    int channels;
    const float *in;
    float *activated, *gradient;
    stele_activation activation;
} stele_rows_gate;

/* A row over its length. With a gradient, out is in's gradient. */
typedef struct {
    stele_target out;
    int channels;
    const float *in, *gradient;
    float least;
} stele_rows_unit;

/* open * softmax(gain * open * in), where `open` has a row for each image, of `channels` rows.
 * With a gradient, `in` is that result and out is the input's gradient. */
typedef struct {
    stele_target out;
    int channels;
    const float *in, *open, *gradient;
    float gain;
} stele_rows_softmax;

/* What changes from step to step of training. */
typedef struct {
    float beta1, beta2;
    float rate, root_correction; /* With Adam's corrections for its start. */
    uint32_t noise;
} stele_step_orders;

typedef struct {
    int count;
    float *values, *mean, *square;
    const float *gradient;
    const stele_step_orders *orders;
} stele_rows_adam;

typedef struct {
    float *out;
    int count;
    const float *in;
    float deviation;
    uint32_t stream;
    const stele_step_orders *orders;
} stele_rows_jitter;

/* A sparse matrix over each image's positions: terms starts[p] up to starts[p + 1] make p. */
typedef struct {
    int source;
    float weight;
} stele_share;

typedef struct {
    stele_target out;
    const float *in;
    int channels, in_positions, out_positions;
    const int *starts;
    const stele_share *terms;
} stele_rows_resample;

/* Backward, in is the pooled gradient, and rows are the unpooled positions. */
typedef struct {
    stele_target out;
    const float *in;
    int *winners; /* Shaped like the pooled tensor: the row that each value came from. */
    int channels, height, width, pooled_height, pooled_width, kernel, stride;
    bool backward;
} stele_rows_max_pool;

/* Of a square matrix for each image, over pairs of positions in a grid: adds to each entry those
 * for the pair before and the pair after, counting along the grid's rows or down its columns. */
typedef struct {
    stele_target out;
    const float *in;
    int height, width;
    bool down;
} stele_rows_diagonal;

typedef enum {
    STELE_PENALTY_PLAIN,
    STELE_PENALTY_ABSOLUTE,
    STELE_PENALTY_SQUARE,
} stele_penalty;

/* Each span's sum. With `gradient`, one number, out is in's gradient for the mean. */
typedef struct {
    stele_target out;
    int count;
    const float *in, *gradient;
    stele_penalty penalty;
} stele_rows_penalty;

/* Sums over positions, as [parts][fold][channels]. Positions are taken `fold` at a time, and so any
 * array with a number for each channel holds that many copies. */
typedef struct {
    int positions, channels, parts, fold;
    float *first, *second;
} stele_partials;

/* A row is a part. The sums are of the difference from the origin, and of its square. */
typedef struct {
    stele_partials sums;
    const float *in, *origin;
} stele_rows_moments;

/* A row is a part. Takes the gradient back through an activation, in place. The sums are of that,
 * and of that times in - means if `in` is given. */
typedef struct {
    stele_partials sums;
    float *gradient;
    const float *activated, *in, *means;
    stele_activation activation;
} stele_rows_slope;

/* A row is a channel: gain times its first sums. */
typedef struct {
    stele_target out;
    stele_partials sums;
    float gain;
} stele_rows_total;

/* A batch norm's numbers, for each channel. */
typedef struct {
    float *means, *inverse_deviations, *gains, *offsets;
} stele_batch_norm;

/* A row is a channel. Fills `norm` from moments about `origin`, or for NULL from the running ones.
 */
typedef struct {
    stele_batch_norm norm;
    stele_partials sums;
    const float *origin, *weights, *biases;
    float *running_means, *running_variances;
    bool update;
} stele_rows_norm;

/* A row is a channel. From the sums of `slope`: the parameters' gradients, and the factors with
 * which the input's is norm.gains * gradient + in_gains * in + offsets. */
typedef struct {
    stele_target weights, biases;
    stele_batch_norm norm;
    stele_partials sums;
    float *in_gains, *offsets;
} stele_rows_norm_slopes;

/* A row is a span of the matrix's `count` columns: the sum of its lines, each times its gain. */
typedef struct {
    float *out;
    int count, lines;
    const float *matrix, *gains;
} stele_rows_combine;

/* A row is an output of a filter: (in - overlap * left * transpose(right)) / sigma. Without the
 * overlap that is spectral norm, and with it the gradient. overlap and sigma are single numbers. */
typedef struct {
    stele_target out;
    int channels;
    const float *in, *sigma, *overlap, *left, *right;
} stele_rows_spectral;

/* clang-format off */
#define STELE_ROW_OPERATIONS(X)                                                                    \
    X(blend) X(affine) X(multiply) X(dot) X(copy) X(gate) X(unit) X(softmax) X(adam) X(jitter)     \
    X(resample) X(max_pool) X(diagonal) X(penalty) X(moments) X(slope) X(total) X(norm)            \
    X(norm_slopes) X(combine) X(spectral)
/* clang-format on */

#define STELE_ROW_ENUMERATOR(name) STELE_ROWS_##name,
typedef enum { STELE_ROW_OPERATIONS(STELE_ROW_ENUMERATOR) } stele_row_operation;

/* Runs an operation, given the fields of its arguments. */
#define STELE_ROWS(backend, name, rows, ...)                                                       \
    STELE_DO(backend, rowwise, STELE_ROWS_##name, rows, (&(stele_rows_##name){__VA_ARGS__}))

#endif
