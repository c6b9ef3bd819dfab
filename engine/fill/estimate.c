#include "engine/fill/estimate.h"

#include <math.h>
#include <omp.h>

#include "engine/fill/kriging.h"
#include "engine/image/window.h"
#include "kernels/integers.h"

enum { PATCH = STELE_PATCH, HALF = PATCH / 2, BATCH = STELE_QUERY_BATCH, CHUNK = 16 * BATCH };

typedef struct {
    int x, y;
} centre;

typedef struct {
    float grey[STELE_PATCH_AREA];
    float weight;
} patch;

/* One thread's. */
typedef struct {
    stele_query queries[BATCH];
    stele_matches matches[BATCH];
    stele_kriging kriging;
} workroom;

typedef struct {
    const stele_remains *remains;
    stele_index index;
    stele_round round;
    stele_plane guide, trust; /* What is matched. */
    stele_plane sum, weight;  /* Of the patches so far. */
} estimate;

/* Windows whose middles hold enough of what is wanted. NULL when memory ran out. */
static GArray *list_centres(const stele_plane *wanted, stele_round how, int shift)
{
    stele_plane share = stele_window_mean(wanted, how.stride / 2, how.stride / 2);
    if (!share.values) return NULL;
    GArray *centres = g_array_new(false, false, sizeof(centre));
    int first = STELE_WINDOW / 2;
    for (int y = first + shift; y <= wanted->height - first; y += how.stride)
        for (int x = first + shift; x <= wanted->width - first; x += how.stride)
            if (stele_plane_row(&share, y)[x] > how.least)
                g_array_append_vals(centres, &(centre){x, y}, 1);
    stele_plane_release(&share);
    return centres;
}

static void estimate_batch(patch *patches, workroom *room, const estimate *state,
                           const centre *centres, int count)
{
    for (int i = 0; i < count; i++)
        stele_query_cut(&room->queries[i], &state->guide, &state->trust, centres[i].x,
                        centres[i].y);
    stele_matches_find(room->matches, &state->index, room->queries, count, state->round.matches);
    for (int i = 0; i < count; i++) {
        const stele_matches *matches = &room->matches[i];
        stele_kriging_estimate(patches[i].grey, &room->kriging, state->index.hand, matches,
                               state->round.choosy, state->remains, centres[i].x, centres[i].y);
        /* How many times better than a blank the best match is. */
        float error = matches->count ? matches->items[0].error : matches->energy;
        patches[i].weight = (matches->energy + 0.01F) / (error + 0.01F);
    }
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
    int threads = stele_min(omp_get_max_threads(), CHUNK / BATCH);
    workroom *rooms = g_aligned_alloc((size_t)threads, sizeof *rooms, 64);
    patch *patches = g_new(patch, CHUNK);
    stele_status status = STELE_OK;
    for (int first = 0, total = (int)list->len; first < total; first += CHUNK) {
        status = stele_watch_tell(watch, (stele_progress){"mending", first, total}, err);
        if (status) break;
        const centre *centres = &g_array_index(list, centre, first);
        int count = stele_min(CHUNK, total - first);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
        for (int i = 0; i < count; i += BATCH)
            estimate_batch(patches + i, &rooms[omp_get_thread_num()], state, centres + i,
                           stele_min(BATCH, count - i));
        for (int i = 0; i < count; i++)
            add_patch(state, &patches[i], centres[i]);
    }
    g_free(patches);
    g_aligned_free(rooms);
    return status;
}

static stele_status run_round(estimate *state, const stele_hand *hand, const stele_plane *wanted,
                              stele_round how, int shift, const stele_watch *watch,
                              stele_error *err)
{
    const float *doubt = state->remains->doubt.values;
    for (size_t i = 0; i < stele_plane_area(wanted); i++) {
        /* Halved where the error has twice the variance of the hand. */
        float trust = 1 / (1 + doubt[i] / 2);
        state->trust.values[i] =
            state->weight.values[i] > 0 ? trust + how.belief * (1 - trust) : trust;
        state->sum.values[i] *= how.earlier;
        state->weight.values[i] *= how.earlier;
    }
    state->round = how;
    GArray *centres = list_centres(wanted, how, shift);
    if (!centres) return stele_fail_memory(err);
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
                                    const stele_round *rounds, int count, const stele_watch *watch,
                                    stele_error *err)
{
    estimate state = {.remains = remains,
                      .guide = stele_plane_copy(&remains->grey),
                      .trust = stele_plane_new(wanted->width, wanted->height),
                      .sum = stele_plane_new(wanted->width, wanted->height),
                      .weight = stele_plane_new(wanted->width, wanted->height)};
    bool ok = state.guide.values && state.trust.values && state.sum.values && state.weight.values;
    stele_status status = ok ? STELE_OK : stele_fail_memory(err);
    for (int i = 0; !status && i < count; i++)
        status = run_round(&state, hand, wanted, rounds[i], i, watch, err);
    *out = state.guide;
    stele_plane_release(&state.trust);
    stele_plane_release(&state.sum);
    stele_plane_release(&state.weight);
    return status;
}
