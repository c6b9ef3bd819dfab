/* Dynamic programming over position and heading, in which a path may begin and end anywhere. */
#include "engine/detect/trails.h"

#include <string.h>

#include "kernels/vectorised.h"

enum { BREADTH = 4 }; /* A trail takes this many pixels on each side from any other. */

typedef struct {
    int x, y, heading;
    float score; /* Of the best path that ends so. */
} state;

typedef struct {
    stele_plane *scores;
    float slopes[STELE_HEADINGS], turn;
} lattice;

/* Whole pixels sideways on coming into a row, which add up to the heading's slope. */
static int shift_into(const lattice *l, int y, int heading)
{
    float slope = l->slopes[heading];
    return (int)(floorf((float)y * slope) - floorf((float)(y - 1) * slope));
}

static float toll(const lattice *l, int from, int to)
{
    return from == to ? 0 : l->turn;
}

STELE_VECTORISED static void score_row(const lattice *l, int y, int heading, float *best)
{
    int width = l->scores->width, shift = shift_into(l, y, heading);
    int first = MAX(shift, 0), end = MIN(width + shift, width);
    memset(best, 0, (size_t)width * sizeof *best);
    for (int h = MAX(heading - 1, 0); y > 0 && h <= MIN(heading + 1, STELE_HEADINGS - 1); h++) {
        const float *before = stele_plane_row(&l->scores[h], y - 1);
        float cost = toll(l, h, heading);
#pragma omp simd
        for (int x = first; x < end; x++) {
            float score = before[x - shift] - cost, other = best[x];
            best[x] = MAX(score, other);
        }
    }
    float *row = stele_plane_row(&l->scores[heading], y), length = hypotf(1, l->slopes[heading]);
#pragma omp simd
    for (int x = 0; x < width; x++)
        row[x] = best[x] + length * row[x];
}

/* Its score is 0 where the path begins. */
static state step_back(const lattice *l, state from)
{
    state best = {from.x - shift_into(l, from.y, from.heading), from.y - 1, from.heading, 0};
    if (best.y < 0 || best.x < 0 || best.x >= l->scores->width) return best;
    for (int h = MAX(from.heading - 1, 0); h <= MIN(from.heading + 1, STELE_HEADINGS - 1); h++) {
        float score = stele_plane_row(&l->scores[h], best.y)[best.x] - toll(l, h, from.heading);
        if (score > best.score) best.heading = h, best.score = score;
    }
    return best;
}

static int by_score(const void *a, const void *b)
{
    float first = ((const state *)a)->score, second = ((const state *)b)->score;
    return (first < second) - (first > second);
}

/* Lists the pixels of a row at which a path that earns over `least` outdoes its neighbours. */
static void list_ends(GArray *ends, const lattice *l, int y, float least, float *best)
{
    int width = l->scores->width;
    memset(best, 0, (size_t)width * sizeof *best);
    for (int h = 0; h < STELE_HEADINGS; h++) {
        const float *row = stele_plane_row(&l->scores[h], y);
#pragma omp simd
        for (int x = 0; x < width; x++) {
            float score = row[x], other = best[x];
            best[x] = MAX(score, other);
        }
    }
    for (int x = 1; x + 1 < width; x++) {
        if (best[x] <= least || best[x] < best[x - 1] || best[x] <= best[x + 1]) continue;
        state end = {x, y, 0, best[x]};
        while (stele_plane_row(&l->scores[end.heading], y)[x] < end.score)
            end.heading++;
        g_array_append_val(ends, end);
    }
}

/* Follows a path back to its start, or to a pixel that is taken, and returns the state before that.
 * `steps` is by row. */
static state follow(stele_trail_step *steps, const lattice *l, state at, const stele_plane *taken)
{
    while (at.score > 0 && stele_plane_row(taken, at.y)[at.x] == 0) {
        state before = step_back(l, at);
        steps[at.y] = (stele_trail_step){at.x, at.score - before.score};
        at = before;
    }
    return at;
}

static stele_trail *take(stele_plane *taken, const stele_trail_step *steps, int top, int count)
{
    stele_trail *trail = g_malloc(sizeof *trail + (size_t)count * sizeof *steps);
    trail->top = top;
    trail->count = count;
    for (int y = top; y < top + count; y++) {
        trail->steps[y - top] = steps[y];
        for (int x = steps[y].x - BREADTH; x <= steps[y].x + BREADTH; x++)
            stele_plane_row(taken, y)[CLAMP(x, 0, taken->width - 1)] = 1;
    }
    return trail;
}

GPtrArray *stele_trails_find(stele_plane gains[STELE_HEADINGS], float turn, float least)
{
    lattice l = {.scores = gains, .turn = turn};
    g_auto(stele_plane) taken = stele_shape_blank(gains);
    for (int h = 0; h < STELE_HEADINGS; h++) {
        if (!STELE_NEEDS(&taken, &gains[h])) return NULL;
        l.slopes[h] = tanf(stele_heading_angle(h));
    }
    g_autofree float *best = g_new(float, gains->width);
    g_autoptr(GArray) ends = g_array_new(false, false, sizeof(state));
    for (int y = 0; y < gains->height; y++) {
        for (int h = 0; h < STELE_HEADINGS; h++)
            score_row(&l, y, h, best);
        list_ends(ends, &l, y, least, best);
    }
    g_array_sort(ends, by_score);

    GPtrArray *trails = g_ptr_array_new_with_free_func(g_free);
    g_autofree stele_trail_step *steps = g_new0(stele_trail_step, gains->height);
    for (unsigned i = 0; i < ends->len; i++) {
        state end = g_array_index(ends, state, i), before = follow(steps, &l, end, &taken);
        if (end.score - before.score > least)
            g_ptr_array_add(trails, take(&taken, steps, before.y + 1, end.y - before.y));
    }
    return trails;
}
