/* Which nodes share memory. Time counts the nodes forward, and goes on through them backward. */
#include <limits.h>
#include <stdlib.h>

#include "engine/nn/node.h"

typedef struct {
    float *memory;
    int count, busy_until;
} buffer;

typedef struct {
    stele_graph *graph;
    buffer *buffers;
    int buffer_count;
} pool;

static int backward_time(const stele_node *node)
{
    return 2 * node->graph->last->index + 1 - node->index;
}

/* The smallest that will do, and of those the last in use, which is likeliest to be in a cache. */
static float *take(pool *from, const stele_node *node, int start, int end)
{
    int count = stele_node_count(node);
    buffer *best = NULL;
    for (buffer *at = from->buffers; at < from->buffers + from->buffer_count; at++) {
        if (at->busy_until >= start || at->count < count || at->count / 8 > count) continue;
        if (!best || at->count < best->count ||
            (at->count == best->count && at->busy_until > best->busy_until))
            best = at;
    }
    if (!best) {
        best = &from->buffers[from->buffer_count++];
        *best = (buffer){stele_graph_floats(from->graph, count), count, 0};
    }
    best->busy_until = end;
    return best->memory;
}

/* false if the memory is not the pool's. */
static bool prolong(pool *from, const float *memory, int end)
{
    for (buffer *at = from->buffers; at < from->buffers + from->buffer_count; at++)
        if (at->memory == memory) {
            at->busy_until = end;
            return true;
        }
    return false;
}

static void place_gradients(pool *from, const stele_node *node)
{
    for (int i = STELE_NODE_INPUTS - 1; i >= 0; i--) {
        stele_node *in = node->in[i];
        if (!in || !in->learns || in->gradient) continue;
        if (i == 0 && node->kind.in_place && prolong(from, node->gradient, backward_time(in)))
            in->gradient = node->gradient;
        else
            in->gradient = take(from, in, backward_time(node), backward_time(in));
    }
}

static void find_last_reads(stele_graph *graph)
{
    for (stele_node *node = graph->first; node; node = node->after) {
        if (node->kept || !node->used)
            node->last_read = INT_MAX;
        else if (node->learns && node->kind.reads_value)
            node->last_read = backward_time(node);
        int time = node->learns && node->kind.reads_inputs ? backward_time(node) : node->index;
        for (int i = 0; i < STELE_NODE_INPUTS; i++)
            if (node->in[i]) node->in[i]->last_read = stele_max(node->in[i]->last_read, time);
    }
}

void stele_graph_place(stele_graph *graph)
{
    if (!graph->last) return;
    pool buffers = {graph, calloc(2 * ((size_t)graph->last->index + 1), sizeof(buffer)), 0};
    if (!buffers.buffers) {
        stele_fail_memory(&graph->failure);
        return;
    }
    find_last_reads(graph);
    for (stele_node *node = graph->first; node; node = node->after)
        if (node->kind.forward) node->value = take(&buffers, node, node->index, node->last_read);
    if (graph->loss && !graph->loss->gradient) graph->loss->gradient = stele_graph_floats(graph, 1);
    for (stele_node *node = graph->last; node; node = node->before)
        if (node->learns) place_gradients(&buffers, node);
    free(buffers.buffers);
}
