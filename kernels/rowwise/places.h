/* Operations that move values about. Each gathers, so that no two rows write to one place. */
#ifndef STELE_KERNELS_ROWWISE_PLACES_H
#define STELE_KERNELS_ROWWISE_PLACES_H

#include "kernels/rowwise/lanes.h"

STELE_ROW void stele_row_copy(stele_rows_copy op, size_t row)
{
    const float *in = op.in + row * op.in_pitch + op.first;
    size_t at = row * op.out_pitch;
    int end = op.place + op.channels;
    STELE_PUT(op.out, at + op.place, c, op.channels, in[c]);
    if (op.spare_rest || op.out.add) return;
    STELE_PUT(op.out, at, c, op.place, 0);
    STELE_PUT(op.out, at + end, c, op.out_pitch - end, 0);
}

STELE_ROW void stele_row_resample(stele_rows_resample op, size_t row)
{
    int image = (int)row / op.out_positions, position = (int)row % op.out_positions;
    int first = op.starts[position], end = op.starts[position + 1];
    size_t at = row * op.channels;
    if (first == end) STELE_PUT(op.out, at, c, op.channels, 0);
    for (int t = first; t < end; t++) {
        stele_share term = op.terms[t];
        const float *in = op.in + ((size_t)image * op.in_positions + term.source) * op.channels;
        STELE_PUT(op.out, at, c, op.channels, term.weight * in[c]);
        op.out.add = true;
    }
}

/* The first of equals wins, as in PyTorch. */
STELE_ROW void stele_pool_window(stele_rows_max_pool op, int row)
{
    int x = row % op.pooled_width, line = row / op.pooled_width;
    int image = line / op.pooled_height, y = line % op.pooled_height;
    int corner = (image * op.height + y * op.stride) * op.width + x * op.stride;
    float *out = op.out.values + (size_t)row * op.channels;
    int *winners = op.winners + (size_t)row * op.channels;
    STELE_EACH (c, op.channels) {
        out[c] = op.in[(size_t)corner * op.channels + c];
        winners[c] = corner;
    }
    for (int tap = 1; tap < op.kernel * op.kernel; tap++) {
        int source = corner + tap / op.kernel * op.width + tap % op.kernel;
        const float *in = op.in + (size_t)source * op.channels;
        STELE_EACH (c, op.channels) {
            bool wins = in[c] > out[c];
            winners[c] = wins ? source : winners[c];
            out[c] = wins ? in[c] : out[c];
        }
    }
}

STELE_ROW void stele_unpool(stele_rows_max_pool op, int row)
{
    int x = row % op.width, image = row / op.width / op.height, y = row / op.width % op.height;
    size_t at = (size_t)row * op.channels;
    if (!op.out.add) STELE_PUT(op.out, at, c, op.channels, 0);
    for (int v = y / op.stride; v >= 0 && v * op.stride + op.kernel > y; v--)
        for (int u = x / op.stride; u >= 0 && u * op.stride + op.kernel > x; u--) {
            if (v >= op.pooled_height || u >= op.pooled_width) continue;
            size_t window = ((size_t)image * op.pooled_height + v) * op.pooled_width + u;
            const float *in = op.in + window * op.channels;
            const int *winners = op.winners + window * op.channels;
            STELE_EACH (c, op.channels)
                op.out.values[at + c] += winners[c] == row ? in[c] : 0;
        }
}

STELE_ROW void stele_row_max_pool(stele_rows_max_pool op, size_t row)
{
    if (op.backward)
        stele_unpool(op, (int)row);
    else
        stele_pool_window(op, (int)row);
}

/* The position that is `step`, 1 or -1, further on; outside the grid if there is none. */
STELE_ROW int stele_next_position(stele_rows_diagonal op, int position, int step)
{
    if (!op.down) return position + step;
    int area = op.height * op.width, next = position + step * op.width;
    if (next >= area) return next - area + 1 < op.width ? next - area + 1 : -1;
    return next >= 0 ? next : position > 0 ? next + area - 1 : -1;
}

STELE_ROW void stele_row_diagonal(stele_rows_diagonal op, size_t row)
{
    int area = op.height * op.width, position = (int)(row % area);
    float *out = op.out.values + row * area;
    STELE_PUT(op.out, row * area, c, area, op.in[row * area + c]);
    for (int step = -1; step <= 1; step += 2) {
        int other = stele_next_position(op, position, step);
        if (other < 0 || other >= area) continue;
        const float *in = op.in + (row - position + other) * area;
        STELE_EACH (c, area) {
            int next = stele_next_position(op, c, step);
            out[c] += next >= 0 && next < area ? in[next] : 0;
        }
    }
}

#endif
