/* Cells merge into areas, which all grow at about one pace. A border is judged by its mean
 * contrast, so a short stretch where stone and backdrop look alike does not join them. */
#include "engine/object/areas.h"

#include <math.h>
#include <stdlib.h>

/* A border stays if its mean contrast is above this, and this many times the usual among letters.
 */
static const float least_edge = 0.07F, edge_over_usual = 2;
/* An area of this many square letter heights needs twice that; a smaller one, more. */
static const float small_area = 0.5F;

typedef struct {
    int parent;   /* Itself, for the cell that stands for an area; the rest is then the area's. */
    int cells;    /* 0 where unseen. */
    float sum[3]; /* Of their colours. */
    int partner;  /* The neighbour that it would join in this round, or itself. */
    float cost;
} area;

typedef struct {
    int a, b;
    float length, contrast; /* The latter is summed along it. */
} border;

typedef struct {
    area *areas; /* One for each cell. */
    int count;
    border *borders;
    size_t border_count;
    float edge, small_cells; /* The limits above, for this ground. */
} graph;

static int root(area *areas, int at)
{
    while (areas[at].parent != at)
        at = areas[at].parent = areas[areas[at].parent].parent;
    return at;
}

static float edge_at(const stele_ground *ground, int x, int y)
{
    int width = ground->seen.width, at = y * width + x;
    int left = at - (x > 0), right = at + (x + 1 < width);
    int above = at - width * (y > 0), below = at + width * (y + 1 < ground->seen.height);
    return hypotf(stele_colour_contrast(stele_colour_at(ground->colour, left),
                                        stele_colour_at(ground->colour, right)),
                  stele_colour_contrast(stele_colour_at(ground->colour, above),
                                        stele_colour_at(ground->colour, below)));
}

static void start(graph *g, const stele_ground *ground)
{
    int width = ground->seen.width;
    double edges = 0, writing = 1e-9;
    for (int at = 0; at < g->count; at++) {
        area *cell = &g->areas[at];
        *cell = (area){.parent = at, .cells = ground->seen.values[at] > 0};
        if (!cell->cells) continue;
        for (int c = 0; c < 3; c++)
            cell->sum[c] = ground->colour[c].values[at];
        cell->cost = edge_at(ground, at % width, at / width);
        edges += ground->writing.values[at] * logf(cell->cost + least_edge / 10);
        writing += ground->writing.values[at];
        int before[] = {at % width ? at - 1 : -1, at - width};
        for (int i = 0; i < 2; i++)
            if (before[i] >= 0 && g->areas[before[i]].cells)
                g->borders[g->border_count++] =
                    (border){before[i], at, 1, fmaxf(cell->cost, g->areas[before[i]].cost)};
    }
    g->edge = fmaxf(least_edge, writing > 1e-9 ? edge_over_usual * (float)exp(edges / writing) : 0);
    g->small_cells = small_area * ground->letter_height * ground->letter_height;
}

static stele_colour mean_colour(const area *a)
{
    return (stele_colour){a->sum[0] / a->cells, a->sum[1] / a->cells, a->sum[2] / a->cells};
}

/* Each area of at most `most` cells chooses its likest neighbour, if their border is weak. */
static void choose_partners(graph *g, int most)
{
    for (int i = 0; i < g->count; i++) {
        g->areas[i].partner = i;
        g->areas[i].cost = INFINITY;
    }
    for (const border *b = g->borders; b < g->borders + g->border_count; b++) {
        area *sides[] = {&g->areas[b->a], &g->areas[b->b]};
        float edge = b->contrast / b->length;
        float cost = edge + stele_colour_contrast(mean_colour(sides[0]), mean_colour(sides[1]));
        for (int i = 0; i < 2; i++) {
            area *a = sides[i];
            if (a->cells > most || edge > g->edge * (1 + g->small_cells / a->cells)) continue;
            if (cost >= a->cost) continue;
            a->cost = cost;
            a->partner = i ? b->a : b->b;
        }
    }
}

static bool merge_partners(graph *g)
{
    bool any = false;
    for (int i = 0; i < g->count; i++) {
        if (g->areas[i].partner == i) continue;
        area *from = &g->areas[root(g->areas, i)];
        area *into = &g->areas[root(g->areas, g->areas[i].partner)];
        if (from == into) continue;
        from->parent = into->parent;
        into->cells += from->cells;
        for (int c = 0; c < 3; c++)
            into->sum[c] += from->sum[c];
        any = true;
    }
    return any;
}

static int compare_borders(const void *left, const void *right)
{
    const border *l = left, *r = right;
    return l->a != r->a ? l->a - r->a : l->b - r->b;
}

/* Leaves one border for each pair of areas that touch. */
static void join_borders(graph *g)
{
    size_t count = 0;
    for (size_t i = 0; i < g->border_count; i++) {
        border b = g->borders[i];
        int one = root(g->areas, b.a), other = root(g->areas, b.b);
        if (one != other)
            g->borders[count++] = (border){MIN(one, other), MAX(one, other), b.length, b.contrast};
    }
    qsort(g->borders, count, sizeof(border), compare_borders);
    g->border_count = 0;
    for (size_t i = 0; i < count; i++) {
        border *next = &g->borders[g->border_count];
        if (i && compare_borders(next - 1, &g->borders[i]) == 0) {
            next[-1].length += g->borders[i].length;
            next[-1].contrast += g->borders[i].contrast;
        } else {
            *next = g->borders[i];
            g->border_count++;
        }
    }
}

bool stele_areas_find(stele_parts *out, const stele_ground *ground)
{
    size_t cells = stele_plane_area(&ground->seen);
    graph g = {.areas = calloc(cells, sizeof(area)),
               .count = (int)cells,
               .borders = calloc(2 * cells, sizeof(border))};
    *out = (stele_parts){calloc(cells, sizeof(int)), 1};
    bool ok = g.areas && g.borders && out->of;
    if (ok) {
        start(&g, ground);
        for (int small = 1, merged = true; merged || small < g.count;) {
            choose_partners(&g, small);
            merged = merge_partners(&g);
            join_borders(&g);
            small = MIN(2 * small, g.count);
        }
        for (int i = 0; i < g.count; i++)
            if (g.areas[i].parent == i && g.areas[i].cells) out->of[i] = out->count++;
        for (int i = 0; i < g.count; i++)
            out->of[i] = out->of[root(g.areas, i)];
    }
    free(g.borders);
    free(g.areas);
    return ok;
}
