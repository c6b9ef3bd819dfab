/* What the kernel table lacks for LPIPS: taking maxima, and folding an input for a large filter. */
#include "engine/metrics/trunk.h"

#include <glib.h>

#include "kernels/element.h"
#include "kernels/vectorised.h"

/* Even, so that the kernel's tiles of 2 x 2 lie as they would. */
enum { SHIFT = 2 };

static char *row_of(stele_tensor tensor, size_t row)
{
    return (char *)tensor.data + row * stele_row_size(tensor);
}

/* Sets rows[i] to where (x + i * stride, y) is held, or to -1. */
static void find_rows(int *rows, int count, const stele_region *from, int x, int y, int stride)
{
    size_t at = stele_region_seek(from, x, y);
    for (int i = 0; i < count; i++, x += stride) {
        while (at < from->run_count && from->runs[at].y == y && from->runs[at].x1 <= x)
            at++;
        bool held = at < from->run_count && from->runs[at].y == y && from->runs[at].x0 <= x;
        rows[i] = held ? (int)from->runs[at].first + x - from->runs[at].x0 : -1;
    }
}

/* After a ReLU nothing is negative, so the larger number has the larger bits. */
STELE_VECTORISED static void raise_to(void *restrict highest, const void *restrict values,
                                      int channels, stele_type type)
{
    if (type == STELE_BF16)
        for (int c = 0; c < channels; c++)
            ((uint16_t *)highest)[c] = MAX(((uint16_t *)highest)[c], ((const uint16_t *)values)[c]);
    else
        for (int c = 0; c < channels; c++)
            ((float *)highest)[c] = MAX(((float *)highest)[c], ((const float *)values)[c]);
}

static void copy_as(char *to, stele_type type, const char *values, stele_tensor in)
{
    if (type == in.type)
        memcpy(to, values, stele_row_size(in));
    else
        for (int c = 0; c < in.channels; c++)
            ((uint16_t *)to)[c] = stele_to_bf16(((const float *)values)[c]);
}

/* Each position of `onto` takes a square of inputs, from position * stride + start on. */
static void gather(const stele_trunk_stage *stage, stele_fold square, int start, stele_tensor in,
                   const stele_region *from, stele_tensor out, const stele_region *onto)
{
    size_t part = (size_t)in.channels * stele_type_size(out.type);
#pragma omp parallel for schedule(dynamic)
    for (size_t r = 0; r < onto->run_count; r++) {
        stele_run run = onto->runs[r];
        int count = run.x1 - run.x0;
        g_autofree int *rows = g_new(int, count);
        memset(row_of(out, run.first), 0, (size_t)count * stele_row_size(out));
        for (int place = 0; place < square.side * square.side; place++) {
            find_rows(rows, count, from,
                      run.x0 * stage->stride + start + place % square.side * square.spacing,
                      run.y * stage->stride + start + place / square.side * square.spacing,
                      stage->stride);
            for (int i = 0; i < count; i++) {
                if (rows[i] < 0) continue;
                char *to = row_of(out, run.first + (size_t)i);
                const char *values = row_of(in, (size_t)rows[i]);
                if (stage->filter)
                    copy_as(to + (size_t)place * part, out.type, values, in);
                else
                    raise_to(to, values, in.channels, in.type);
            }
        }
    }
}

/* The caller owns it. Folded positions begin at -1, and a region's at 0. */
static stele_region *shifted(const stele_region *region)
{
    stele_region *moved = stele_region_copy(region);
    for (size_t i = 0; moved && i < moved->run_count; i++)
        moved->runs[i].x0 += SHIFT, moved->runs[i].x1 += SHIFT, moved->runs[i].y += SHIFT;
    return moved;
}

static void convolve(const stele_trunk_stage *stage, stele_backend *backend, const stele_plan *plan,
                     stele_tensor in, stele_tensor out)
{
    stele_sink sink = {.out = out, .bias = stage->bias, .rectify = true};
    STELE_DO(backend, convolve, plan, in, &sink);
}

static void run_folded(const stele_trunk_stage *stage, stele_arena *arena, int pictures,
                       const stele_tensor *in, const stele_region *from, const stele_tensor *out,
                       const stele_region *onto)
{
    stele_fold fold = stele_stage_fold(stage);
    stele_region *moved = shifted(onto),
                 *read = stele_region_dilate(moved, 1, INT_MAX / 2, INT_MAX / 2);
    if (stele_backend_has(arena->backend, read)) {
        stele_tensor folded = stele_arena_tensor(arena, stage->type, read->area,
                                                 fold.side * fold.side * in->channels);
        stele_plan *plan =
            stele_arena_plan(arena, stage->filter, (stele_layout){.live = read}, moved);
        for (int i = 0; i < pictures && !arena->backend->fault; i++) {
            gather(stage, fold, (1 - SHIFT) * stage->stride - stage->pad, in[i], from, folded,
                   read);
            convolve(stage, arena->backend, plan, folded, out[i]);
        }
    }
    stele_region_free(read);
    stele_region_free(moved);
}

void stele_stage_run(const stele_trunk_stage *stage, stele_backend *backend, int pictures,
                     const stele_tensor *in, const stele_region *from, const stele_tensor *out,
                     const stele_region *onto)
{
    stele_arena arena = {.backend = backend};
    if (!stage->filter) {
        for (int i = 0; i < pictures; i++)
            gather(stage, (stele_fold){stage->kernel, 1}, 0, in[i], from, out[i], onto);
    } else if (stage->kernel > 3) {
        run_folded(stage, &arena, pictures, in, from, out, onto);
    } else {
        stele_plan *plan =
            stele_arena_plan(&arena, stage->filter, (stele_layout){.live = from}, onto);
        for (int i = 0; i < pictures; i++)
            convolve(stage, backend, plan, in[i], out[i]);
    }
    stele_arena_release(&arena);
}
