#include "engine/fill/estimate.h"

#include <math.h>
#include <stdlib.h>

#include "kernels/integers.h"

enum { PATCH = STELE_PATCH, HALF = PATCH / 2, BATCH = STELE_QUERY_BATCH, CHUNK = 8 * BATCH };

typedef struct {
    int step;     /* The index's. */
    int stride;   /* Between windows. */
    float belief; /* How far the round before is trusted in matching. */
    float keep;
} pass;

typedef struct {
    int x, y;
} centre;

typedef struct {
    float grey[STELE_PATCH_AREA];
    float weight;
} patch;

typedef struct {
    const stele_remains *remains;
    stele_index index;
    stele_plane guide, trust; /* What is matched. */
    stele_plane sum, weight;  /* Of the patches so far. */
} estimate;

static bool any_wanted(const stele_plane *wanted, int x, int y, int reach)
{
    for (int row = y - reach; row <= y + reach; row++)
        for (int column = x - reach; column <= x + reach; column++)
            if (stele_plane_row(wanted, row)[column] > 0) return true;
    return false;
}

static GArray *list_centres(const stele_plane *wanted, int stride, int shift)
{
    GArray *centres = g_array_new(false, false, sizeof(centre));
    int first = STELE_WINDOW / 2, reach = 2;
    for (int y = first + shift; y <= wanted->height - first; y += stride)
        for (int x = first + shift; x <= wanted->width - first; x += stride)
            if (any_wanted(wanted, x, y, stele_max(reach, stride / 2)))
                g_array_append_vals(centres, &(centre){x, y}, 1);
    return centres;
}

static void estimate_batch(patch *patches, const estimate *state, const centre *centres, int count)
{
    struct {
        stele_query queries[BATCH];
        stele_matches matches[BATCH];
        stele_kriging kriging;
    } *room = g_aligned_alloc(1, sizeof *room, 64);
    for (int i = 0; i < count; i++)
        stele_query_cut(&room->queries[i], &state->guide, &state->trust, centres[i].x,
                        centres[i].y);
    stele_matches_find(room->matches, &state->index, room->queries, count, 96);
    for (int i = 0; i < count; i++) {
        const stele_matches *matches = &room->matches[i];
        stele_kriging_estimate(patches[i].grey, &room->kriging, state->index.hand, matches,
                               state->remains, centres[i].x, centres[i].y);
        patches[i].weight =
            matches->count ? powf((matches->energy + .01F) / (matches->items[0].error + .01F), 1)
                           : 1;
    }
    g_aligned_free(room);
}

static void add_patch(estimate *state, const patch *added, centre at)
{
    float taper[PATCH];
    for (int i = 0; i < PATCH; i++)
        taper[i] = powf(sinf((float)M_PI * (i + 0.5F) / PATCH), 2);
    for (int y = 0; y < PATCH; y++) {
        float *sum = stele_plane_row(&state->sum, at.y - HALF + y) + at.x - HALF;
        float *weights = stele_plane_row(&state->weight, at.y - HALF + y) + at.x - HALF;
        for (int x = 0; x < PATCH; x++) {
            float weight = added->weight * taper[y] * taper[x];
            sum[x] += weight * added->grey[y * PATCH + x];
            weights[x] += weight;
        }
    }
}

/* Patches are made in parallel and added in order, so threads do not change the sums. */
static stele_status add_patches(estimate *state, const GArray *list, const stele_watch *watch,
                                stele_error *err)
{
    patch *patches = g_new(patch, CHUNK);
    stele_status status = STELE_OK;
    for (int first = 0, total = (int)list->len; first < total; first += CHUNK) {
        status = stele_watch_tell(watch, (stele_progress){"mending", first, total}, err);
        if (status) break;
        const centre *centres = &g_array_index(list, centre, first);
        int count = stele_min(CHUNK, total - first);
#pragma omp parallel for schedule(dynamic)
        for (int i = 0; i < count; i += BATCH)
            estimate_batch(patches + i, state, centres + i, stele_min(BATCH, count - i));
        for (int i = 0; i < count; i++)
            add_patch(state, &patches[i], centres[i]);
    }
    g_free(patches);
    return status;
}

static stele_status run_round(estimate *state, const stele_hand *hand, const stele_plane *wanted,
                              pass how, int shift, const stele_watch *watch, stele_error *err)
{
    const float *doubt = state->remains->doubt.values;
    for (size_t i = 0; i < stele_plane_area(wanted); i++) {
        float trust = 1 / (1 + doubt[i] / 2);
        state->trust.values[i] = wanted->values[i] > 0 ? trust + how.belief * (1 - trust) : trust;
        state->sum.values[i] *= how.keep;
        state->weight.values[i] *= how.keep;
    }
    GArray *centres = list_centres(wanted, how.stride, shift);
    stele_status status = stele_index_build(&state->index, hand, how.step)
                              ? add_patches(state, centres, watch, err)
                              : stele_fail_memory(err);
    stele_index_release(&state->index);
    g_array_unref(centres);
    for (size_t i = 0; i < stele_plane_area(wanted); i++)
        if (state->weight.values[i] > 0 && doubt[i] > 0)
            state->guide.values[i] = state->sum.values[i] / state->weight.values[i];
    return status;
}

stele_status stele_estimate_strokes(stele_plane *out, const stele_hand *hand,
                                    const stele_remains *remains, const stele_plane *wanted,
                                    stele_care care, const stele_watch *watch, stele_error *err)
{
    const pass rounds[] = {{3, 6, 0, 0}, {2, 5, .3, 1}, {3, 5, .3, 1}};
    estimate state = {.remains = remains,
                      .guide = stele_plane_copy(&remains->grey),
                      .trust = stele_plane_new(wanted->width, wanted->height),
                      .sum = stele_plane_new(wanted->width, wanted->height),
                      .weight = stele_plane_new(wanted->width, wanted->height)};
    bool ok = state.guide.values && state.trust.values && state.sum.values && state.weight.values;
    stele_status status = ok ? STELE_OK : stele_fail_memory(err);
    for (int i = 0; !status && i < (care == STELE_GLANCE ? 1 : 2); i++)
        status = run_round(&state, hand, wanted, rounds[i], i, watch, err);
    *out = state.guide;
    stele_plane_release(&state.trust);
    stele_plane_release(&state.sum);
    stele_plane_release(&state.weight);
    return status;
}
