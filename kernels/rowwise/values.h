/* Operations on values that stay where they are. */
#ifndef STELE_KERNELS_ROWWISE_VALUES_H
#define STELE_KERNELS_ROWWISE_VALUES_H

#include "kernels/rowwise/curves.h"

STELE_ROW void stele_row_blend(stele_rows_blend op, size_t row)
{
    size_t at = row * STELE_SPAN;
    int count = stele_span_length(op.count, row);
    if (op.b)
        STELE_PUT(op.out, at, i, count,
                  op.a_gain * op.a[at + i] + op.b_gain * op.b[at + i] + op.offset);
    else
        STELE_PUT(op.out, at, i, count, op.a_gain * op.a[at + i] + op.offset);
    stele_activate(op.out.values + at, op.out.values + at, count, op.then);
}

STELE_ROW void stele_row_affine(stele_rows_affine op, size_t row)
{
    size_t at = row * op.channels;
    const float *a = op.a + at;
    if (op.b)
        STELE_PUT(op.out, at, c, op.channels,
                  op.a_gains[c] * a[c] + (op.b_gains[c] * op.b[at + c] + op.offsets[c]));
    else if (op.offsets)
        STELE_PUT(op.out, at, c, op.channels, op.a_gains[c] * a[c] + op.offsets[c]);
    else
        STELE_PUT(op.out, at, c, op.channels, op.a_gains[c] * a[c]);
    stele_activate(op.out.values + at, op.out.values + at, op.channels, op.then);
}

STELE_ROW void stele_row_multiply(stele_rows_multiply op, size_t row)
{
    size_t at = row * op.channels;
    if (op.spread)
        STELE_PUT(op.out, at, c, op.channels, op.a[at + c] * op.b[row]);
    else
        STELE_PUT(op.out, at, c, op.channels, op.a[at + c] * op.b[at + c]);
}

STELE_ROW void stele_row_dot(stele_rows_dot op, size_t row)
{
    const float *a = op.a + row * op.channels, *b = op.b + row * op.b_pitch;
    stele_put_one(op.out, row, stele_row_product(a, b, op.channels));
}

STELE_ROW void stele_row_gate(stele_rows_gate op, size_t row)
{
    int channels = op.channels;
    size_t at = row * channels;
    const float *in = op.in + 2 * at, *gates = in + channels;
    float *activated = op.activated + at;
    stele_activate(activated, in, channels, op.activation);
    if (!op.gradient) {
        STELE_PUT(op.out, at, c, channels, activated[c] * stele_sigmoid(gates[c]));
        return;
    }
    float *gradient = op.gradient + at, *out = op.out.values + 2 * at + channels;
    STELE_EACH (c, channels) {
        float open = stele_sigmoid(gates[c]);
        gradient[c] *= open;
        out[c] = (op.out.add ? out[c] : 0) + gradient[c] * activated[c] * (1 - open);
    }
    stele_slope(gradient, activated, channels, op.activation);
    STELE_PUT(op.out, 2 * at, c, channels, gradient[c]);
}

STELE_ROW void stele_row_unit(stele_rows_unit op, size_t row)
{
    size_t at = row * op.channels;
    const float *in = op.in + at;
    float length = sqrtf(stele_row_product(in, in, op.channels));
    float gain = 1 / (length < op.least ? op.least : length);
    if (!op.gradient) {
        STELE_PUT(op.out, at, c, op.channels, gain * in[c]);
        return;
    }
    const float *gradient = op.gradient + at;
    float along = stele_row_product(gradient, in, op.channels) * gain * gain;
    if (length < op.least) along = 0;
    STELE_PUT(op.out, at, c, op.channels, gain * (gradient[c] - along * in[c]));
}

STELE_ROW void stele_row_softmax(stele_rows_softmax op, size_t row)
{
    int channels = op.channels;
    size_t at = row * channels;
    const float *in = op.in + at, *open = op.open + row / channels * channels;
    if (op.gradient) {
        const float *gradient = op.gradient + at;
        float mean = stele_row_product(in, gradient, channels);
        STELE_PUT(op.out, at, c, channels, op.gain * in[c] * (open[c] * gradient[c] - mean));
        return;
    }
    float *out = op.out.values + at, most = -INFINITY, sum = 0;
    STELE_REDUCE (max, most, c, channels) {
        out[c] = op.gain * open[c] * in[c];
        most = out[c] > most ? out[c] : most;
    }
    most = stele_lanes_max(most);
    STELE_REDUCE (+, sum, c, channels) {
        out[c] = stele_exp(out[c] - most);
        sum += out[c];
    }
    float share = 1 / stele_lanes_sum(sum);
    STELE_EACH (c, channels)
        out[c] *= share * open[c];
}

STELE_ROW void stele_row_adam(stele_rows_adam op, size_t row)
{
    const float epsilon = 1e-8f;
    size_t at = row * STELE_SPAN;
    stele_step_orders orders = *op.orders;
    float *values = op.values + at, *mean = op.mean + at, *square = op.square + at;
    STELE_EACH (i, stele_span_length(op.count, row)) {
        float gradient = op.gradient[at + i];
        mean[i] = orders.beta1 * mean[i] + (1 - orders.beta1) * gradient;
        square[i] = orders.beta2 * square[i] + (1 - orders.beta2) * gradient * gradient;
        values[i] -= orders.rate * mean[i] / (sqrtf(square[i]) * orders.root_correction + epsilon);
    }
}

/* MurmurHash3's finaliser. */
STELE_ROW uint32_t stele_scramble(uint32_t bits)
{
    bits = (bits ^ bits >> 16) * 0x85EBCA6Bu;
    bits = (bits ^ bits >> 13) * 0xC2B2AE35u;
    return bits ^ bits >> 16;
}

/* The sum of four random bytes is close enough to normal. */
STELE_ROW void stele_row_jitter(stele_rows_jitter op, size_t row)
{
    const float mean = 510, deviation = 147.8f;
    size_t at = row * STELE_SPAN;
    uint32_t key = stele_scramble(stele_scramble(op.orders->noise + op.stream) + (uint32_t)row);
    STELE_EACH (i, stele_span_length(op.count, row)) {
        uint32_t bits = stele_scramble(key + (uint32_t)i * 0x9E3779B9u);
        int sum = (int)((bits & 255) + (bits >> 8 & 255) + (bits >> 16 & 255) + (bits >> 24));
        op.out[at + i] = op.in[at + i] + ((float)sum - mean) * (op.deviation / deviation);
    }
}

STELE_ROW void stele_row_spectral(stele_rows_spectral op, size_t row)
{
    size_t at = row * op.channels;
    float gain = 1 / *op.sigma, along = op.overlap ? *op.overlap * op.left[row] : 0;
    STELE_PUT(op.out, at, c, op.channels, gain * (op.in[at + c] - along * op.right[c]));
}

#endif
