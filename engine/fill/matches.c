#include "engine/fill/matches.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/integers.h"
#include "kernels/pages.h"
#include "kernels/vectorised.h"

enum {
    WINDOW = STELE_WINDOW,
    HALF = WINDOW / 2,
    RADIUS = 5,   /* Of the disc that the rough search samples, in steps. */
    SAMPLES = 81, /* The points in that disc. */
    TAPER_STEPS = 6,
    RIM = 2,
    LINE = 16,  /* Floats in a cache line. */
    LANES = 32, /* Places compared at once, */
    GROUP = 5,  /* with so many queries: their sums then fill the vector registers. */
};

/* Letters of one hand differ in contrast by about this much. */
static const float least_gain = 0.7F, most_gain = 1.4F;

typedef struct {
    int x, y;
} offset;

static void list_offsets(offset *offsets, int step)
{
    for (int y = -RADIUS; y <= RADIUS; y++)
        for (int x = -RADIUS; x <= RADIUS; x++)
            if (x * x + y * y <= RADIUS * RADIUS) *offsets++ = (offset){x * step, y * step};
}

static float *samples_of(const stele_index *index, int place)
{
    return index->samples + (size_t)(place / LANES) * SAMPLES * LANES + place % LANES;
}

/* Samples the places from `first` up to `end`, which lie in one sketch. */
static bool sample_places(stele_index *index, int first, int end)
{
    const stele_hand *hand = index->hand;
    offset offsets[SAMPLES];
    list_offsets(offsets, index->step);
    stele_plane smooth = stele_plane_blur(&hand->sketches[hand->places[first].sketch].grey, 0.85F);
    if (!smooth.values) return false;
    ptrdiff_t apart[SAMPLES];
    for (int s = 0; s < SAMPLES; s++)
        apart[s] = (ptrdiff_t)offsets[s].y * smooth.width + offsets[s].x;
#pragma omp parallel for
    for (int i = first; i < end; i++) {
        const float *middle = stele_plane_row(&smooth, hand->places[i].y) + hand->places[i].x;
        float *samples = samples_of(index, i);
        for (int s = 0; s < SAMPLES; s++)
            samples[s * LANES] = middle[apart[s]];
    }
    stele_plane_release(&smooth);
    return true;
}

/* Lays the samples out as [block][sample][lane], with zeros in the last block's spare lanes. */
static bool sample_hand(stele_index *index)
{
    const stele_hand_place *places = index->hand->places;
    int count = index->hand->place_count, whole_blocks = count / LANES;
    size_t block_size = sizeof(float[SAMPLES][LANES]);
    index->samples = stele_pages_allocate((whole_blocks + 1) * block_size);
    if (!index->samples) return false;
    memset(samples_of(index, whole_blocks * LANES), 0, block_size);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && places[end].sketch == places[first].sketch)
            end++;
        if (!sample_places(index, first, end)) return false;
    }
    return true;
}

bool stele_index_build(stele_index *out, const stele_hand *hand, int step)
{
    *out = (stele_index){.hand = hand, .step = step};
    for (int y = 0; y < WINDOW; y++)
        for (int x = 0; x < WINDOW; x++) {
            float distance = hypotf(x - HALF, y - HALF) / (TAPER_STEPS * step);
            out->taper[y][x] = distance < 1 ? 0.5F + 0.5F * cosf((float)M_PI * distance) : 0;
        }
    return sample_hand(out);
}

void stele_index_release(stele_index *index)
{
    free(index->samples);
    index->samples = NULL;
}

void stele_query_cut(stele_query *out, const stele_plane *grey, const stele_plane *trust, int x,
                     int y)
{
    for (int row = 0; row < WINDOW; row++) {
        memcpy(out->grey[row], stele_plane_row(grey, y - HALF + row) + x - HALF, sizeof *out->grey);
        memcpy(out->trust[row], stele_plane_row(trust, y - HALF + row) + x - HALF,
               sizeof *out->trust);
    }
}

STELE_INLINED float gain_for(float product, float energy)
{
    float gain = product / (energy + 1e-6F);
    gain = gain < least_gain ? least_gain : gain;
    return gain > most_gain ? most_gain : gain;
}

/* The squared difference from a place, less the query's own energy. */
STELE_INLINED float cost_for(float product, float energy)
{
    float gain = gain_for(product, energy);
    return gain * (gain * energy - 2 * product);
}

typedef struct {
    float cost;
    int place;
} candidate;

/* A query at the rough search's points, and the best places so far as a heap, worst on top. */
typedef struct {
    float weight[SAMPLES], weighted[SAMPLES];
    candidate best[STELE_MOST_MATCHES];
} shortlist;

static void start_shortlist(shortlist *list, const stele_index *index, const stele_query *query)
{
    static const float smoothing[] = {0.3F, 0.4F, 0.3F};
    offset offsets[SAMPLES];
    list_offsets(offsets, index->step);
    for (int s = 0; s < SAMPLES; s++) {
        int x = HALF + offsets[s].x, y = HALF + offsets[s].y;
        list->weight[s] = list->weighted[s] = 0;
        for (int row = y - 1; row <= stele_min(y + 1, WINDOW - 1); row++)
            for (int column = x - 1; column <= stele_min(x + 1, WINDOW - 1); column++) {
                float weight = smoothing[row - y + 1] * smoothing[column - x + 1] *
                               query->trust[row][column] * index->taper[y][x];
                list->weight[s] += weight;
                list->weighted[s] += weight * query->grey[row][column];
            }
    }
    for (int i = 0; i < STELE_MOST_MATCHES; i++)
        list->best[i] = (candidate){INFINITY, 0};
}

static void replace_worst(shortlist *list, int size, float cost, int place)
{
    int at = 0;
    for (int child = 1; child < size; at = child, child = 2 * at + 1) {
        child += child + 1 < size && list->best[child + 1].cost > list->best[child].cost;
        if (list->best[child].cost <= cost) break;
        list->best[at] = list->best[child];
    }
    list->best[at] = (candidate){cost, place};
}

/* The costs of a block of places, whose samples are followed by those of `next`, for GROUP queries.
 */
STELE_INLINED void cost_block(float costs[GROUP][LANES], const shortlist *lists,
                              const float *samples, const float *next, int width)
{
    for (int left = 0; left < LANES; left += width) {
        float product[GROUP][LANES], energy[GROUP][LANES];
        for (int q = 0; q < GROUP; q++)
            for (int i = 0; i < width; i++)
                product[q][i] = energy[q][i] = 0;
        for (int s = 0; s < SAMPLES; s++) {
            const float *sample = samples + s * LANES + left;
            for (int i = 0; i < width; i += LINE) /* The index is too large to stay in a cache. */
                __builtin_prefetch(next + s * LANES + left + i);
#pragma GCC unroll 5
            for (int q = 0; q < GROUP; q++)
#pragma omp simd
                for (int i = 0; i < width; i++) {
                    product[q][i] += lists[q].weighted[s] * sample[i];
                    energy[q][i] += lists[q].weight[s] * (sample[i] * sample[i]);
                }
        }
#pragma GCC unroll 5
        for (int q = 0; q < GROUP; q++)
#pragma omp simd
            for (int i = 0; i < width; i++)
                costs[q][left + i] = cost_for(product[q][i], energy[q][i]);
    }
}

/* Offers the block of places from `first` to GROUP shortlists. */
STELE_INNER_PRODUCT static void compare_block(shortlist *lists, int size, const stele_index *index,
                                              int first)
{
    const float *samples = samples_of(index, first);
    const float *next =
        first + LANES < index->hand->place_count ? samples + SAMPLES * LANES : samples;
    float costs[GROUP][LANES];
    STELE_BY_WIDTH(LANES, LANES / 4, cost_block, costs, lists, samples, next);
    int lanes = stele_min(LANES, index->hand->place_count - first);
    for (int q = 0; q < GROUP; q++) {
        int better = 0;
#pragma omp simd reduction(| : better)
        for (int i = 0; i < LANES; i++)
            better |= costs[q][i] < lists[q].best[0].cost;
        for (int i = 0; better && i < lanes; i++)
            if (costs[q][i] < lists[q].best[0].cost)
                replace_worst(&lists[q], size, costs[q][i], first + i);
    }
}

/* A query at every pixel, with weights that sum to 1, between rims of rows that have none. */
typedef struct {
    alignas(64) float weight[WINDOW + 2 * RIM][WINDOW], weighted[WINDOW + 2 * RIM][WINDOW];
    int top, bottom; /* The window's rows that the taper leaves are from the one up to the other. */
    float energy;
} probe;

/* By halves, which are whole vectors. Spoils the row. */
STELE_INLINED float add_up(float row[WINDOW])
{
#pragma GCC unroll 5
    for (int half = HALF; half > 0; half /= 2)
#pragma omp simd
        for (int x = 0; x < half; x++)
            row[x] += row[half + x];
    return row[0];
}

STELE_VECTORISED static void start_probe(probe *out, const stele_index *index,
                                         const stele_query *query)
{
    int reach = TAPER_STEPS * index->step;
    *out =
        (probe){.top = stele_max(HALF - reach + 1, 0), .bottom = stele_min(HALF + reach, WINDOW)};
    float totals[WINDOW] = {0}, energies[WINDOW] = {0};
    for (int y = 0; y < WINDOW; y++)
        for (int x = 0; x < WINDOW; x++)
            totals[x] += query->trust[y][x] * index->taper[y][x];
    float total = add_up(totals) + 1e-6F;
    for (int y = 0; y < WINDOW; y++)
        for (int x = 0; x < WINDOW; x++) {
            float weight = query->trust[y][x] * index->taper[y][x] / total;
            out->weight[RIM + y][x] = weight;
            out->weighted[RIM + y][x] = weight * query->grey[y][x];
            energies[x] += weight * query->grey[y][x] * query->grey[y][x];
        }
    out->energy = add_up(energies);
}

typedef struct {
    float products[3][WINDOW], energies[3][WINDOW];
} column_sums;

/* Of three places, one above another, which read the same rows. `corner` is the middle one's. */
STELE_INLINED void sum_columns(column_sums *out, const probe *query, const float *corner,
                               ptrdiff_t stride, int width)
{
    for (int left = 0; left < WINDOW; left += width) {
        float products[3][WINDOW], energies[3][WINDOW];
        for (int i = 0; i < 3; i++)
            for (int x = 0; x < width; x++)
                products[i][x] = energies[i][x] = 0;
        for (int y = query->top - 1; y <= query->bottom; y++) {
            const float *row = corner + y * stride + left;
#pragma GCC unroll 3
            for (int i = 0; i < 3; i++)
#pragma omp simd
                for (int x = 0; x < width; x++) {
                    products[i][x] += query->weighted[RIM + y + 1 - i][left + x] * row[x];
                    energies[i][x] += query->weight[RIM + y + 1 - i][left + x] * (row[x] * row[x]);
                }
        }
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++)
#pragma omp simd
            for (int x = 0; x < width; x++) {
                out->products[i][left + x] = products[i][x];
                out->energies[i][left + x] = energies[i][x];
            }
    }
}

STELE_INNER_PRODUCT static void compare_column(stele_likeness *best, const probe *query,
                                               const stele_hand *hand, stele_hand_place middle)
{
    const stele_plane *grey = &hand->sketches[middle.sketch].grey;
    column_sums sums;
    STELE_BY_WIDTH(WINDOW, WINDOW / 2, sum_columns, &sums, query,
                   stele_plane_row(grey, middle.y - HALF) + middle.x - HALF, grey->width);
    for (int i = 0; i < 3; i++) {
        float product = add_up(sums.products[i]), energy = add_up(sums.energies[i]);
        float error = query->energy + cost_for(product, energy);
        if (error < best->error)
            *best = (stele_likeness){{middle.sketch, middle.x, middle.y - 1 + i},
                                     gain_for(product, energy),
                                     MAX(error, 0)};
    }
}

/* Places lie at every second pixel, so the best may be one of the eight around. */
static stele_likeness settle(const probe *query, const stele_hand *hand, stele_hand_place place)
{
    stele_likeness best = {place, 1, INFINITY};
    for (int x = place.x - 1; x <= place.x + 1; x++)
        compare_column(&best, query, hand, (stele_hand_place){place.sketch, x, place.y});
    return best;
}

static int by_error(const void *a, const void *b)
{
    const stele_likeness *one = a, *other = b;
    if (one->error != other->error) return one->error < other->error ? -1 : 1;
    return memcmp(&one->place, &other->place, sizeof one->place);
}

static void finish(stele_matches *out, const stele_index *index, const stele_query *query,
                   const shortlist *list, int size)
{
    probe exact;
    start_probe(&exact, index, query);
    for (int i = 0; i < size; i++)
        out->items[i] = settle(&exact, index->hand, index->hand->places[list->best[i].place]);
    qsort(out->items, (size_t)size, sizeof *out->items, by_error);
    out->energy = exact.energy;
    out->count = 0;
    /* Equal errors mean one place found twice, perhaps in an exemplar cut from the picture. */
    for (int i = 0; i < size; i++)
        if (i == 0 || out->items[i].error > out->items[out->count - 1].error)
            out->items[out->count++] = out->items[i];
}

void stele_matches_find(stele_matches *out, const stele_index *index, const stele_query *queries,
                        int count, int wanted)
{
    shortlist lists[STELE_QUERY_BATCH] = {0};
    int size = stele_min(wanted, index->hand->place_count);
    int padded = stele_ceil_div(count, GROUP) * GROUP;
    for (int q = 0; q < padded; q++)
        start_shortlist(&lists[q], index, &queries[stele_min(q, count - 1)]);
    for (int first = 0; first < index->hand->place_count; first += LANES)
        for (int q = 0; q < padded; q += GROUP)
            compare_block(&lists[q], size, index, first);
    for (int q = 0; q < count; q++)
        finish(&out[q], index, &queries[q], &lists[q], size);
}
