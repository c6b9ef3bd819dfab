/* Operations that sum over positions: losses, biases' gradients and batch norm. */
#ifndef STELE_KERNELS_ROWWISE_SUMS_H
#define STELE_KERNELS_ROWWISE_SUMS_H

#include "kernels/rowwise/curves.h"

STELE_ROW void stele_row_penalty(stele_rows_penalty op, size_t row)
{
    size_t at = row * STELE_SPAN;
    int count = stele_span_length(op.count, row);
    const float *in = op.in + at;
    float plain = op.penalty == STELE_PENALTY_PLAIN, square = op.penalty == STELE_PENALTY_SQUARE;
    float absolute = op.penalty == STELE_PENALTY_ABSOLUTE, sum = 0;
    if (op.gradient) {
        float gain = *op.gradient / (float)op.count;
        STELE_PUT(op.out, at, i, count,
                  gain * (plain + absolute * ((in[i] > 0) - (in[i] < 0)) + square * 2 * in[i]));
        return;
    }
    STELE_REDUCE (+, sum, i, count)
        sum += (plain + square * in[i]) * in[i] + absolute * fabsf(in[i]);
    stele_put_one(op.out, row, stele_lanes_sum(sum));
}

STELE_ROW size_t stele_part_start(stele_partials sums, size_t part)
{
    return part * (sums.positions / sums.fold) / sums.parts * sums.fold * sums.channels;
}

STELE_ROW void stele_row_moments(stele_rows_moments op, size_t part)
{
    int channels = op.sums.fold * op.sums.channels;
    float *first = op.sums.first + part * channels, *second = op.sums.second + part * channels;
    STELE_EACH (c, channels)
        first[c] = second[c] = 0;
    size_t end = stele_part_start(op.sums, part + 1);
    for (size_t at = stele_part_start(op.sums, part); at < end; at += channels)
        STELE_EACH (c, channels) {
            float difference = op.in[at + c] - op.origin[c];
            first[c] += difference;
            second[c] += difference * difference;
        }
}

STELE_ROW void stele_row_slope(stele_rows_slope op, size_t part)
{
    int channels = op.sums.fold * op.sums.channels;
    float *first = op.sums.first + part * channels, *second = op.sums.second + part * channels;
    STELE_EACH (c, channels)
        first[c] = second[c] = 0;
    size_t end = stele_part_start(op.sums, part + 1);
    for (size_t at = stele_part_start(op.sums, part); at < end; at += channels) {
        float *gradient = op.gradient + at;
        stele_slope(gradient, op.activated + at, channels, op.activation);
        STELE_EACH (c, channels)
            first[c] += gradient[c];
        STELE_EACH (c, op.in ? channels : 0)
            second[c] += gradient[c] * (op.in[at + c] - op.means[c]);
    }
}

STELE_ROW float stele_parts_total(stele_partials sums, const float *which, size_t channel)
{
    float sum = 0;
    STELE_REDUCE (+, sum, part, sums.parts * sums.fold)
        sum += which[(size_t)part * sums.channels + channel];
    return stele_lanes_sum(sum);
}

STELE_ROW void stele_row_total(stele_rows_total op, size_t c)
{
    stele_put_one(op.out, c, op.gain * stele_parts_total(op.sums, op.sums.first, c));
}

STELE_ROW void stele_row_norm(stele_rows_norm op, size_t c)
{
    const float epsilon = 1e-5f, momentum = 0.1f;
    float count = (float)op.sums.positions;
    float mean = op.running_means[c], variance = op.running_variances[c];
    if (op.origin) {
        float shift = stele_parts_total(op.sums, op.sums.first, c) / count;
        mean = op.origin[c] + shift;
        variance = stele_parts_total(op.sums, op.sums.second, c) / count - shift * shift;
        if (variance < 0) variance = 0;
    }
    float inverse = 1 / sqrtf(variance + epsilon), gain = op.weights[c] * inverse;
    STELE_EACH (copy, op.sums.fold) {
        size_t at = copy * op.sums.channels + c;
        op.norm.means[at] = mean;
        op.norm.inverse_deviations[at] = inverse;
        op.norm.gains[at] = gain;
        op.norm.offsets[at] = op.biases[c] - mean * gain;
    }
    if (!op.update || !STELE_ONE_LANE) return;
    float unbiased = count > 1 ? variance * count / (count - 1) : variance;
    op.running_means[c] += momentum * (mean - op.running_means[c]);
    op.running_variances[c] += momentum * (unbiased - op.running_variances[c]);
}

STELE_ROW void stele_row_norm_slopes(stele_rows_norm_slopes op, size_t c)
{
    float inverse = op.norm.inverse_deviations[c];
    float bias_slope = stele_parts_total(op.sums, op.sums.first, c);
    float weight_slope = stele_parts_total(op.sums, op.sums.second, c) * inverse;
    stele_put_one(op.biases, c, bias_slope);
    stele_put_one(op.weights, c, weight_slope);
    float share = -op.norm.gains[c] / (float)op.sums.positions;
    float in_gain = share * weight_slope * inverse;
    STELE_EACH (copy, op.sums.fold) {
        op.in_gains[copy * op.sums.channels + c] = in_gain;
        op.offsets[copy * op.sums.channels + c] = share * bias_slope - in_gain * op.norm.means[c];
    }
}

STELE_ROW void stele_row_combine(stele_rows_combine op, size_t row)
{
    size_t at = row * STELE_SPAN;
    stele_target out = {op.out, false};
    for (int line = 0; line < op.lines; line++, out.add = true) {
        const float *in = op.matrix + (size_t)line * op.count + at;
        STELE_PUT(out, at, i, stele_span_length(op.count, row), op.gains[line] * in[i]);
    }
}

#endif
