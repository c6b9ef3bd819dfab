/* Dense convolutions of seeded shapes, against plain sums in double precision. */
#include <stdlib.h>

#include "engine/nn/arena.h"
#include "engine/random.h"
#include "kernels/element.h"
#include "tests/core/training.h"

enum { GOALS = STELE_FIND_FILTER + 1 };

/* By the goal that finds each. */
typedef struct {
    size_t counts[GOALS];
    float *values[GOALS];
    double *wanted[GOALS];
} tensors;

static stele_dense seeded_shape(int seed, stele_type type)
{
    static const int widths[] = {1, 3, 4, 16, 17, 32, 48, 70, 133};
    stele_random random = {(uint64_t)seed};
    stele_dense d = {.type = type};
    d.images = 1 + stele_random_below(&random, 2);
    d.inputs = widths[stele_random_below(&random, 9)];
    d.outputs = widths[stele_random_below(&random, d.inputs > 32 ? 6 : 9)];
    d.kernel = 1 + stele_random_below(&random, 5);
    d.stride = 1 + stele_random_below(&random, 3);
    d.dilation = 1 + stele_random_below(&random, 3);
    int reach = d.dilation * (d.kernel - 1), room = d.inputs * d.outputs > 500 ? 9 : 30;
    d.margin = stele_random_below(&random, reach + 1);
    int least = reach > 2 * d.margin ? reach - 2 * d.margin + 1 : 1;
    d.height = least + stele_random_below(&random, room);
    d.width = least + stele_random_below(&random, room);
    if (seed % 5 < 4) return d;
    /* The commonest kind of layer, at a size for which the CPU has a way of its own. */
    d.kernel = 3, d.stride = d.dilation = 1, d.margin = seed % 3;
    d.inputs = seed % 4 ? 32 : 70, d.outputs = seed % 4 == 1 ? 66 : 32 + seed % 3 * 2;
    d.height = 23 + stele_random_below(&random, 4), d.width = 24 / d.images;
    return d;
}

__attribute__((no_sanitize("address", "undefined"))) static void
add_tap(tensors *t, const stele_dense *d, size_t x_position, int tap, size_t y_position)
{
    for (int o = 0; o < d->outputs; o++)
        for (int i = 0; i < d->inputs; i++) {
            size_t y = y_position * d->outputs + o, x = x_position * d->inputs + i;
            size_t w = ((size_t)o * d->kernel * d->kernel + tap) * d->inputs + i;
            double at_y = t->values[STELE_FIND_Y][y], at_x = t->values[STELE_FIND_X][x];
            t->wanted[STELE_FIND_Y][y] += at_x * t->values[STELE_FIND_FILTER][w];
            t->wanted[STELE_FIND_X][x] += at_y * t->values[STELE_FIND_FILTER][w];
            t->wanted[STELE_FIND_FILTER][w] += at_x * at_y;
        }
}

/* The values are exact in bf16, so that only the sums are rounded. */
static tensors pose(const stele_dense *d, int seed)
{
    int height = stele_dense_side(d, d->height), width = stele_dense_side(d, d->width);
    tensors t = {.counts = {(size_t)d->images * height * width * d->outputs,
                            (size_t)d->images * d->height * d->width * d->inputs,
                            (size_t)d->outputs * d->kernel * d->kernel * d->inputs}};
    for (int goal = 0; goal < GOALS; goal++) {
        t.values[goal] = seeded_values(t.counts[goal], (uint64_t)seed * GOALS + goal);
        t.wanted[goal] = must_allocate(t.counts[goal], sizeof(double));
        for (size_t i = 0; d->type == STELE_BF16 && i < t.counts[goal]; i++)
            t.values[goal][i] = stele_from_bf16(stele_to_bf16(t.values[goal][i]));
    }
    for (int at = 0; at < d->images * height * width; at++)
        for (int tap = 0; tap < d->kernel * d->kernel; tap++) {
            int y = at / width % height * d->stride + tap / d->kernel * d->dilation - d->margin;
            int x = at % width * d->stride + tap % d->kernel * d->dilation - d->margin;
            if (y >= 0 && y < d->height && x >= 0 && x < d->width)
                add_tap(&t, d, ((size_t)(at / width / height) * d->height + y) * d->width + x, tap,
                        at);
        }
    return t;
}

static void release(tensors *t)
{
    for (int goal = 0; goal < GOALS; goal++)
        free(t->values[goal]), free(t->wanted[goal]);
}

static double error_of(stele_backend *backend, const stele_dense *d, const tensors *t, bool add)
{
    stele_arena arena = {.backend = backend};
    float *placed[GOALS];
    for (int goal = 0; goal < GOALS; goal++)
        placed[goal] = stele_arena_upload(&arena, t->values[goal], t->counts[goal] * sizeof(float));
    size_t workspace_size = 0, count = t->counts[d->goal];
    STELE_DO(backend, dense_plan, &workspace_size, d);
    stele_dense_data data = {placed[STELE_FIND_X], placed[STELE_FIND_FILTER], placed[STELE_FIND_Y],
                             add, .workspace = stele_arena_memory(&arena, workspace_size)};
    STELE_DO(backend, dense, d, &data);
    float *got = must_allocate(count, sizeof *got);
    STELE_DO(backend, download, got, placed[d->goal], count * sizeof *got);
    MUST(stele_backend_check(backend, &err));
    stele_arena_release(&arena);
    double error = 0, size = 1e-30;
    for (size_t i = 0; i < count; i++) {
        double wanted = t->wanted[d->goal][i] + (add ? t->values[d->goal][i] : 0);
        error += pow(got[i] - wanted, 2);
        size += pow(t->wanted[d->goal][i], 2);
    }
    free(got);
    return sqrt(error / size);
}

verdict check_dense(stele_backend *backend, int seed)
{
    stele_dense d = seeded_shape(seed, seed % 2 ? backend->device.fastest : STELE_F32);
    tensors t = pose(&d, seed);
    double errors[GOALS];
    for (d.goal = STELE_FIND_Y; d.goal <= STELE_FIND_FILTER; d.goal++)
        errors[d.goal] = error_of(backend, &d, &t, seed % 3 == 0);
    release(&t);
    /* cuDNN rounds its results to bf16 as well, and the CPU its mixes of lines. */
    double tolerance = d.type == STELE_BF16 ? 6e-3 : 1e-5;
    return judge(errors[0] < tolerance && errors[1] < tolerance && errors[2] < tolerance,
                 "%d x %d x %d to %d, kernel %d, stride %d, dilation %d, margin %d: errors of %.1e "
                 "in y, %.1e in x and %.1e in the filter",
                 d.height, d.width, d.inputs, d.outputs, d.kernel, d.stride, d.dilation, d.margin,
                 errors[0], errors[1], errors[2]);
}

/* Or a run that has diverged would go on with zeros. This NaN is the one that a GPU makes. */
verdict check_dense_nan(stele_backend *backend, int seed)
{
    stele_dense d = seeded_shape(seed, backend->device.fastest);
    tensors t = pose(&d, seed);
    memcpy(t.values[STELE_FIND_FILTER], &(uint32_t){0x7FFFFFFF}, sizeof(float));
    bool shows = isnan(error_of(backend, &d, &t, false));
    release(&t);
    return judge(shows, "the result is %s", shows ? "NaN" : "finite");
}
