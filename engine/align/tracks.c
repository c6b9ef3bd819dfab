#include "engine/align/tracks.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "engine/align/trials.h"

enum {
    HEIGHTS = 9,
    WIDTHS = 4,
    TRIALS = HEIGHTS * WIDTHS,
    MOST_RIVALS = 3, /* Tracks in one place. */
    SLOPES = 15,     /* Each side of level. */
    OWN_SLOPES = 5,  /* Half steps by which one line may differ from the rest. */
};
static const int RUNGS[WIDTHS] = {1, 4, 7, 9};
static const float HEIGHT_RATIO = 1.13F, SLOPE_STEP = 0.02F;
static const float OWN_SLOPE_COST = 0.008F; /* Of the evidence, for each half step squared. */
/* Shares of another track's evidence that a track needs: of one in its place, and of the best. */
static const float RIVAL = 0.6F;
static const float FAINTEST = 0.03F;

static float y_at(const stele_track *track, float x)
{
    return track->y + track->slope * (x - track->x);
}

float stele_tracks_apart(const stele_track *upper, const stele_track *lower)
{
    float x = (upper->x + lower->x) / 2;
    return 2 * (y_at(lower, x) - y_at(upper, x)) / (upper->height + lower->height);
}

/* The slope, height and width at which the evidence gathers most sharply into tracks. */
static stele_track most_usual(const stele_trial trials[TRIALS])
{
    stele_track best = {0};
    for (const stele_trial *trial = trials; trial < trials + TRIALS; trial++)
        for (int i = -SLOPES; i <= SLOPES; i++) {
            stele_track usual = {
                .slope = i * SLOPE_STEP, .height = trial->height, .rung = trial->rung};
            for (int y = 0; y < stele_trial_rows(trial); y++) {
                float evidence = stele_trial_follow(trial, y, usual.slope).evidence;
                usual.evidence += evidence * evidence;
            }
            if (usual.evidence > best.evidence) best = usual;
        }
    return best;
}

/* The best track through each row of each trial. The first trial has the most rows. */
static void propose(stele_tracks *tracks, const stele_trial trials[TRIALS], float slope)
{
    tracks->items = g_new0(stele_track, (size_t)TRIALS * stele_trial_rows(&trials[0]));
    for (const stele_trial *trial = trials; trial < trials + TRIALS; trial++)
        for (int y = 0; y < stele_trial_rows(trial); y++) {
            stele_track *best = &tracks->items[tracks->count++];
            for (int i = -OWN_SLOPES; i <= OWN_SLOPES; i++) {
                stele_track track = stele_trial_follow(trial, y, slope + i * SLOPE_STEP / 2);
                track.evidence *= 1 - OWN_SLOPE_COST * i * i;
                if (track.evidence > best->evidence) *best = track;
            }
        }
}

static int by_evidence(const void *a, const void *b)
{
    float first = ((const stele_track *)a)->evidence, second = ((const stele_track *)b)->evidence;
    return (first < second) - (first > second);
}

static bool are_alike(const stele_track *a, const stele_track *b)
{
    return a->height == b->height && a->rung == b->rung;
}

/* Beside better tracks in its place, one stays for the reading to choose if its letters are of the
 * usual size, or if it is nearly as good and they are of quite another. */
static bool is_worth_keeping(const stele_track *track, const stele_track *better, int count,
                             const stele_track *usual)
{
    int rivals = 0;
    for (const stele_track *other = better; other < better + count; other++) {
        if (fabsf(stele_tracks_apart(other, track)) > STELE_TRACKS_CLOSEST) continue;
        bool similar = other->rung == track->rung &&
                       fabsf(logf(other->height / track->height)) < 1.5F * logf(HEIGHT_RATIO);
        if (are_alike(track, usual)
                ? are_alike(other, usual)
                : similar || ++rivals == MOST_RIVALS || track->evidence < RIVAL * other->evidence)
            return false;
    }
    return true;
}

/* Keeps the best of tracks that overlap, and puts them in order. */
static void thin_out(stele_tracks *tracks, const stele_track *usual)
{
    stele_track *items = tracks->items;
    qsort(items, tracks->count, sizeof *items, by_evidence);
    float least = FAINTEST * items[0].evidence;
    int kept = 0;
    for (int i = 0; i < tracks->count && items[i].evidence > least; i++) {
        stele_track track = items[i];
        if (!is_worth_keeping(&track, items, kept, usual)) continue;
        int at = kept++;
        for (; at > 0 && stele_tracks_apart(&items[at - 1], &track) < 0; at--)
            items[at] = items[at - 1];
        items[at] = track;
    }
    tracks->count = kept;
}

static bool try_height(stele_trial trials[WIDTHS], const stele_page *page,
                       const stele_stencils *stencils, float height)
{
    bool ok = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok)
    for (int i = 0; i < WIDTHS; i++) {
        trials[i] = (stele_trial){.height = height, .rung = RUNGS[i]};
        ok = stele_trial_run(&trials[i], page, stencils) && ok;
    }
    return ok;
}

stele_status stele_tracks_find(stele_tracks *out, const stele_page *page,
                               const stele_repertoire *repertoire, const stele_watch *watch,
                               stele_error *err)
{
    *out = (stele_tracks){0};
    stele_stencils stencils;
    stele_trial trials[TRIALS] = {0};
    stele_status status = stele_search_go_on(
        stele_stencils_draw(&stencils, repertoire, STELE_TRIAL_LETTER), watch, err);
    for (int i = 0; !status && i < HEIGHTS; i++) {
        float height = STELE_PAGE_LETTER_HEIGHT * powf(HEIGHT_RATIO, i - 0.5F * (HEIGHTS - 1));
        status = stele_search_go_on(try_height(trials + i * WIDTHS, page, &stencils, height), watch,
                                    err);
    }
    if (!status) {
        stele_track usual = most_usual(trials);
        propose(out, trials, usual.slope);
        thin_out(out, &usual);
    }
    for (int i = 0; i < TRIALS; i++)
        stele_plane_release(&trials[i].likeness);
    stele_stencils_release(&stencils);
    return status;
}
