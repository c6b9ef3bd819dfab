/* Layers that move positions about. All but max pooling are a sparse matrix, made from a rule for
 * one axis, and their gradient is its transpose. */
#include <math.h>
#include <stdlib.h>

#include "engine/nn/node.h"

enum { MOST_SHARES = 2 }; /* Along one axis. */

typedef struct {
    enum { NEAREST, BILINEAR, MIRROR, ZEROS, PATCHES } kind;
    int margin;
    int patch, stride; /* For PATCHES, which lists every window of that side in turn. */
} rule;

/* What makes position `at` of `to`, along an axis of `from`. Returns how many shares. */
static int shares_of(stele_share shares[MOST_SHARES], rule r, int at, int to, int from)
{
    int count = 0;
    switch (r.kind) {
    case NEAREST: shares[count++] = (stele_share){(int)((int64_t)at * from / to), 1}; break;
    case BILINEAR: {
        double place = fmax((at + 0.5) * from / to - 0.5, 0);
        int low = (int)place;
        float beyond = low + 1 < from ? (float)(place - low) : 0;
        shares[count++] = (stele_share){low, 1 - beyond};
        if (beyond > 0) shares[count++] = (stele_share){low + 1, beyond};
        break;
    }
    case MIRROR: {
        int period = stele_max(2 * from - 2, 1), source = abs(at - r.margin) % period;
        shares[count++] = (stele_share){source < from ? source : period - source, 1};
        break;
    }
    case ZEROS:
    case PATCHES: {
        int source = (r.patch ? at / r.patch * r.stride + at % r.patch : at) - r.margin;
        if (source >= 0 && source < from) shares[count++] = (stele_share){source, 1};
    }
    }
    return count;
}

/* On the host. */
typedef struct {
    int positions, *starts;
    stele_share *shares;
} matrix;

static bool matrix_open(matrix *m, int positions, size_t shares)
{
    *m = (matrix){positions, calloc((size_t)positions + 2, sizeof(int)),
                  calloc(shares + 1, sizeof(stele_share))};
    return m->starts && m->shares;
}

static bool build(matrix *m, rule r, stele_shape in, int height, int width)
{
    int most = r.kind == BILINEAR ? MOST_SHARES : 1, patch = stele_max(r.patch, 1);
    if (!matrix_open(m, height * width, (size_t)height * width * most * most)) return false;
    for (int position = 0, count = 0; position < m->positions; m->starts[++position] = count) {
        int window = position / (patch * patch), within = position % (patch * patch);
        int y = window / (width / patch) * patch + within / patch;
        int x = window % (width / patch) * patch + within % patch;
        stele_share down[MOST_SHARES], across[MOST_SHARES];
        int rows = shares_of(down, r, y, height, in.height);
        int columns = shares_of(across, r, x, width, in.width);
        for (int v = 0; v < rows; v++)
            for (int u = 0; u < columns; u++)
                m->shares[count++] = (stele_share){down[v].source * in.width + across[u].source,
                                                   down[v].weight * across[u].weight};
    }
    return true;
}

/* A counting sort, whose counts end up one place down, as the starts. */
static bool transpose(matrix *out, const matrix *m, int positions)
{
    int count = m->starts[m->positions];
    if (!matrix_open(out, positions, count)) return false;
    for (int i = 0; i < count; i++)
        out->starts[m->shares[i].source + 2]++;
    for (int position = 0; position < positions; position++)
        out->starts[position + 2] += out->starts[position + 1];
    for (int position = 0; position < m->positions; position++)
        for (int i = m->starts[position]; i < m->starts[position + 1]; i++)
            out->shares[out->starts[m->shares[i].source + 1]++] =
                (stele_share){position, m->shares[i].weight};
    return true;
}

static stele_rows_resample upload(stele_node *x, const matrix *m, int in_positions)
{
    stele_arena *arena = &x->graph->arena;
    return (stele_rows_resample){
        .channels = x->shape.channels,
        .in_positions = in_positions,
        .out_positions = m->positions,
        .starts = stele_arena_upload(arena, m->starts, (m->positions + 1) * sizeof(int)),
        .terms = stele_arena_upload(arena, m->shares, m->starts[m->positions] * sizeof *m->shares)};
}

static void resample_forward(stele_node *node)
{
    stele_rows_resample op = ((stele_rows_resample *)node->settings)[0];
    op.out = stele_node_out(node);
    op.in = node->in[0]->value;
    STELE_DO(node->backend, rowwise, STELE_ROWS_resample, stele_node_rows(node), &op);
}

static void resample_backward(stele_node *node)
{
    stele_rows_resample op = ((stele_rows_resample *)node->settings)[1];
    op.out = stele_node_target(node->in[0]);
    op.in = node->gradient;
    STELE_DO(node->backend, rowwise, STELE_ROWS_resample, stele_node_rows(node->in[0]), &op);
}

static stele_node *resample(stele_node *x, rule r, int height, int width)
{
    stele_graph *graph = x->graph;
    stele_shape shape = {x->shape.images, height, width, x->shape.channels};
    if (!stele_graph_fits(graph, shape)) return &graph->spare;
    if (r.patch) {
        shape.images *= height / r.patch * (width / r.patch);
        shape.height = shape.width = r.patch;
    }
    matrix there = {0}, back = {0};
    stele_rows_resample ops[2] = {0};
    int area = x->shape.height * x->shape.width;
    if (build(&there, r, x->shape, height, width) &&
        (!x->learns || transpose(&back, &there, area))) {
        ops[0] = upload(x, &there, area);
        if (x->learns) ops[1] = upload(x, &back, there.positions);
    } else {
        stele_fail_memory(&graph->failure);
    }
    free(there.starts), free(there.shares), free(back.starts), free(back.shares);
    stele_node like = {.kind = {resample_forward, resample_backward}, .shape = shape, .in = {x}};
    return stele_node_add(graph, like, ops, sizeof ops);
}

static int windows_in(int side, int kernel, int stride)
{
    return side < kernel ? 0 : (side - kernel) / stride + 1;
}

stele_node *stele_nn_nearest(stele_node *x, int height, int width)
{
    return resample(x, (rule){.kind = NEAREST}, height, width);
}

stele_node *stele_nn_bilinear(stele_node *x, int height, int width)
{
    return resample(x, (rule){.kind = BILINEAR}, height, width);
}

stele_node *stele_nn_pad(stele_node *x, int margin, stele_padding padding)
{
    if (!margin) return x;
    rule r = {padding == STELE_PAD_REFLECT ? MIRROR : ZEROS, .margin = margin};
    return resample(x, r, x->shape.height + 2 * margin, x->shape.width + 2 * margin);
}

stele_node *stele_node_patches(stele_node *x, int kernel, int stride, int margin)
{
    return resample(x, (rule){PATCHES, margin, kernel, stride},
                    kernel * windows_in(x->shape.height + 2 * margin, kernel, stride),
                    kernel * windows_in(x->shape.width + 2 * margin, kernel, stride));
}

static void max_pool_forward(stele_node *node)
{
    stele_rows_max_pool op = *(stele_rows_max_pool *)node->settings;
    op.out = stele_node_out(node);
    op.in = node->in[0]->value;
    if (!op.winners) op.winners = node->graph->workspace;
    STELE_DO(node->backend, rowwise, STELE_ROWS_max_pool, stele_node_rows(node), &op);
}

static void max_pool_backward(stele_node *node)
{
    stele_rows_max_pool op = *(stele_rows_max_pool *)node->settings;
    op.out = stele_node_target(node->in[0]);
    op.in = node->gradient;
    op.backward = true;
    STELE_DO(node->backend, rowwise, STELE_ROWS_max_pool, stele_node_rows(node->in[0]), &op);
}

stele_node *stele_nn_max_pool(stele_node *x, int kernel, int stride)
{
    stele_shape in = x->shape;
    stele_node like = {.kind = {max_pool_forward, max_pool_backward},
                       .shape = {in.images, windows_in(in.height, kernel, stride),
                                 windows_in(in.width, kernel, stride), in.channels},
                       .in = {x}};
    size_t size = stele_node_count(&like) * sizeof(int);
    if (!x->learns) stele_graph_reserve(x->graph, size);
    stele_rows_max_pool op = {.winners =
                                  x->learns ? stele_arena_memory(&x->graph->arena, size) : NULL,
                              .channels = in.channels,
                              .height = in.height,
                              .width = in.width,
                              .pooled_height = like.shape.height,
                              .pooled_width = like.shape.width,
                              .kernel = kernel,
                              .stride = stride};
    return stele_node_add(x->graph, like, &op, sizeof op);
}
