#include "engine/align/order.h"

#include <glib.h>
#include <math.h>

#include "engine/align/decoys.h"
#include "kernels/integers.h"

enum {
    SCOUTS = 3,     /* The ribbons on which every line of a long reading is tried. */
    FAVOURITES = 3, /* The passages on each ribbon that are held against decoys. */
    DECOYS = 6,
    MOST_SKIPPED = 4, /* Passages between two that are chosen. */
};
/* The rest are in the units of a path's score. */
static const float LUCK = 2.0F; /* The lead over decoys that the best of some wrong passages has. */
static const float SKIPPED_PASSAGE = 2;
/* For each letter height between two lines, past the most that is usual. */
static const float SKIPPED_HEIGHT = 1, WIDEST_LEADING = 2;
/* Any passage is worth a little on a ribbon with this much writing. */
static const float WRITTEN = 8, PRESENCE = 0.5F;

static float writing_on(const stele_ribbon *ribbon)
{
    return stele_ribbon_sum(&ribbon->writing, 0, ribbon->columns);
}

/* Fills scores[i] for the passages from `first` on. */
static stele_status try_passages(float *scores, const stele_order_task *task, int ribbon, int first,
                                 int count, stele_error *err)
{
    enum { BATCH = 256 };
    stele_status status = STELE_OK;
    for (int start = 0; !status && start < count; start += BATCH) {
        bool ok = true;
#pragma omp parallel for reduction(&& : ok)
        for (int i = start; i < stele_min(start + BATCH, count); i++) {
            scores[i] = stele_path_find(NULL, &task->ribbons[ribbon], task->passages[first + i]);
            ok = ok && !isnan(scores[i]);
        }
        status = stele_search_go_on(ok, task->watch, err);
    }
    return status;
}

/* The ribbon with the most writing, of those with less than `limit`. */
static int most_written(const stele_order_task *task, float limit)
{
    int best = -1;
    for (int i = 0; i < task->ribbon_count; i++) {
        float writing = writing_on(&task->ribbons[i]);
        if (writing < limit && (best < 0 || writing > writing_on(&task->ribbons[best]))) best = i;
    }
    return best;
}

/* Finds the `count` passages in a row among which the clearest ribbons all fit best. */
static stele_status scout(int *first, int count, const stele_order_task *task, stele_error *err)
{
    float *own = g_new0(float, task->passage_count);
    float *totals = g_new0(float, task->passage_count);
    int reach = count / 4, best = 0;
    stele_status status = STELE_OK;
    for (int n = 0, ribbon = most_written(task, INFINITY); !status && n < SCOUTS && ribbon >= 0;
         n++) {
        status = try_passages(own, task, ribbon, 0, task->passage_count, err);
        for (int i = 0; !status && i < task->passage_count; i++) {
            float most = 0;
            for (int j = stele_max(i - reach, 0);
                 j <= stele_min(i + reach, task->passage_count - 1); j++)
                most = fmaxf(most, own[j]);
            totals[i] += most;
        }
        ribbon = most_written(task, writing_on(&task->ribbons[ribbon]));
    }
    for (int i = 0; i < task->passage_count; i++)
        if (totals[i] > totals[best]) best = i;
    int last = best;
    while (last + 1 < task->passage_count && totals[last + 1] == totals[best])
        last++;
    *first = stele_max(stele_min((best + last - count) / 2, task->passage_count - count), 0);
    g_free(totals);
    g_free(own);
    return status;
}

/* The best chain of choices that ends with one passage on one ribbon. */
typedef struct {
    float total;
    int before; /* The one that it extends, or -1. */
} chain;

/* Turns the passages' scores into what each is worth on the ribbon. false when memory ran out. */
static bool weigh_passages(float *scores, const stele_order_task *task, int index, int first,
                           int count)
{
    const stele_ribbon *ribbon = &task->ribbons[index];
    int favourites[FAVOURITES], taken = stele_min(FAVOURITES, count);
    float leads[FAVOURITES];
    for (int n = 0; n < taken; n++) {
        int best = 0;
        for (int i = 0; i < count; i++)
            if (scores[i] > scores[best]) best = i;
        favourites[n] = best;
        leads[n] = scores[best];
        scores[best] = -INFINITY;
    }
#pragma omp parallel for
    for (int n = 0; n < taken; n++)
        if (leads[n] > LUCK)
            leads[n] -= stele_decoys_score(ribbon, task->passages[first + favourites[n]],
                                           task->text, DECOYS)
                            .mean;

    float least = writing_on(ribbon) > WRITTEN ? PRESENCE : -LUCK;
    /* Small letters have more columns to gain by. */
    float size = sqrtf(ribbon->track.height / STELE_PAGE_LETTER_HEIGHT);
    for (int i = 0; i < count; i++)
        scores[i] = least;
    for (int n = 0; n < taken; n++) {
        if (isnan(leads[n])) return false;
        scores[favourites[n]] = fmaxf(size * (leads[n] - LUCK), least);
    }
    return true;
}

static chain best_chain(const chain *chains, const stele_order_task *task, int count, int ribbon,
                        int passage)
{
    chain best = {0, -1};
    const stele_track *track = &task->ribbons[ribbon].track;
    for (int above = ribbon - 1; above >= 0; above--) {
        float apart = stele_tracks_apart(&task->ribbons[above].track, track);
        if (apart <= STELE_TRACKS_CLOSEST) continue;
        for (int skipped = 0; skipped <= MOST_SKIPPED && skipped < passage; skipped++) {
            int index = above * count + passage - 1 - skipped;
            float spare = fmaxf(apart - WIDEST_LEADING * (1 + skipped), 0);
            float total = chains[index].total - SKIPPED_HEIGHT * spare - SKIPPED_PASSAGE * skipped;
            if (total > best.total) best = (chain){total, index};
        }
    }
    return best;
}

stele_status stele_order_choose(int *chosen, const stele_order_task *task, stele_error *err)
{
    int count = stele_min(task->passage_count, 4 * task->ribbon_count), first = 0, best = 0;
    chain *chains = g_new0(chain, (size_t)count * task->ribbon_count);
    float *scores = g_new0(float, count);
    stele_status status = count < task->passage_count ? scout(&first, count, task, err) : STELE_OK;
    for (int ribbon = 0; !status && ribbon < task->ribbon_count; ribbon++) {
        chosen[ribbon] = -1;
        status = try_passages(scores, task, ribbon, first, count, err);
        if (!status && !weigh_passages(scores, task, ribbon, first, count))
            status = stele_fail_memory(err);
        for (int passage = 0; !status && passage < count; passage++) {
            int index = ribbon * count + passage;
            chains[index] = best_chain(chains, task, count, ribbon, passage);
            chains[index].total += scores[passage];
            if (chains[index].total > chains[best].total) best = index;
        }
    }
    for (int index = best; !status && index >= 0; index = chains[index].before)
        chosen[index / count] = first + index % count;
    g_free(scores);
    g_free(chains);
    return status;
}
