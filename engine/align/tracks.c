/* Every letter is tried at every place, height and width; a track runs where they match in a row.
 */
#include "engine/align/tracks.h"

#include <math.h>
#include <stdlib.h>

#include "engine/image/boxes.h"

enum {
    LETTER_CELLS = 8,
    HEIGHTS = 9,
    WIDTHS = 4,
    SLOPES = 15,    /* Each side of level. */
    OWN_SLOPES = 5, /* Half steps by which one line may differ from the rest. */
    PADDING = 4,    /* Cells around the page, so that letters at its edge can be tried. */
};
static const int RUNGS[WIDTHS] = {1, 4, 7, 9};
static const float HEIGHT_RATIO = 1.13F, SLOPE_STEP = 0.02F;
static const float CHANCE = 0.35F; /* The match that some letter finds on any rough surface. */
static const float RIVAL = 0.5F;
static const float FAINTEST = 0.04F; /* Of the best track's evidence. */

static float y_at(const stele_track *track, float x)
{
    return track->y + track->slope * (x - track->x);
}

float stele_tracks_apart(const stele_track *upper, const stele_track *lower)
{
    float x = (upper->x + lower->x) / 2;
    return 2 * (y_at(lower, x) - y_at(upper, x)) / (upper->height + lower->height);
}

/* How much like a letter each place is, for one height and width. */
typedef struct {
    stele_plane bins; /* A row for each bin of columns, about a letter wide. */
    int bin_width;    /* Cells. */
} likeness;

typedef struct {
    float height; /* Of the letters, in the page's pixels. */
    likeness widths[WIDTHS];
} trial;

static void note_matches(likeness *found, const float *matches, int count, int left, int y)
{
    for (int x = 0; x < count; x++) {
        if (matches[x] <= CHANCE) continue;
        float *best = &stele_plane_row(&found->bins, (x + left) / found->bin_width)[y];
        float excess = (matches[x] - CHANCE) * (matches[x] - CHANCE);
        if (excess > *best) *best = excess;
    }
}

/* The mean of the grooves that are not level, over two rows. */
static float uprights_in(const stele_plane *grooves, int y, int left, int right)
{
    float sum = 0;
    for (int row = stele_max(y, 0); row < stele_min(y + 2, stele_grooves_rows(grooves)); row++)
        for (int d = 0; d < STELE_DIRECTIONS; d++)
            for (int x = left; d != STELE_LEVEL && x < right; x++)
                sum += stele_plane_row(grooves, row * STELE_DIRECTIONS + d)[x];
    return sum;
}

/* Parts of tall letters match short ones well, but do not end where those would. */
static void weigh_by_band(likeness *found, const stele_plane *grooves, int y)
{
    for (int bin = 0; bin < found->bins.height; bin++) {
        float *value = &stele_plane_row(&found->bins, bin)[y];
        if (*value == 0) continue;
        int left = stele_max((bin - 1) * found->bin_width, 0), top = y + STELE_STENCIL_MARGIN;
        int right = stele_min((bin + 2) * found->bin_width, grooves->width);
        float inside = INFINITY;
        for (int row = top; row < top + LETTER_CELLS; row += 2)
            inside = fminf(inside, uprights_in(grooves, row, left, right));
        float outside = uprights_in(grooves, top - 2, left, right) +
                        uprights_in(grooves, top + LETTER_CELLS, left, right);
        *value *= powf(inside / (inside + outside / 2 + 1e-6F), 3);
    }
}

static bool try_row(trial *t, const stele_plane *grooves, const stele_stencils *stencils, int y)
{
    stele_slide slide;
    float *matches = malloc(grooves->width * sizeof *matches);
    bool ok = stele_slide_begin(&slide, grooves, y, stele_stencil_rows(stencils)) && matches;
    for (int w = 0; ok && w < WIDTHS; w++) {
        likeness *found = &t->widths[w];
        for (int i = 0; i < STELE_SKELETONS; i++) {
            const stele_plane *drawing = &stencils->drawings[i][RUNGS[w]];
            /* A bare stem is found everywhere, and says nothing of a line's height or width. */
            if (stele_stencil_advance(drawing) < 0.55F * found->bin_width) continue;
            stele_slide_compare(matches, &slide, drawing);
            note_matches(found, matches, grooves->width, drawing->width / 2, y);
        }
        weigh_by_band(found, grooves, y);
    }
    stele_plane_release(&slide.totals);
    free(matches);
    return ok;
}

static bool try_height(trial *t, const stele_page *page, const stele_stencils *stencils)
{
    float cell = t->height / LETTER_CELLS;
    int width = (int)ceilf(page->grey.width / cell) + 2 * PADDING;
    int rows = stele_max((int)ceilf(page->grey.height / cell), LETTER_CELLS) + 2 * PADDING;
    int places = rows - stele_stencil_rows(stencils) + 1, margin = (int)lroundf(PADDING * cell);
    stele_box box = {-margin, -margin, (int)lroundf(width * cell), (int)lroundf(rows * cell)};
    stele_plane grey = stele_plane_crop(&page->grey, box),
                trust = stele_plane_crop(&page->trust, box);
    stele_plane grooves = stele_page_grooves(&grey, &trust, width, rows, LETTER_CELLS);
    bool ok = grooves.values;
    for (int w = 0; w < WIDTHS; w++) {
        int bin_width = (int)lroundf(LETTER_CELLS * (0.75F * stele_rung_stretch(RUNGS[w]) + 0.15F));
        t->widths[w] = (likeness){stele_plane_new(places, width / bin_width + 1), bin_width};
        ok = ok && t->widths[w].bins.values;
    }
    if (ok) {
#pragma omp parallel for reduction(&& : ok)
        for (int y = 0; y < places; y++)
            ok = try_row(t, &grooves, stencils, y) && ok;
    }
    stele_plane_release(&grooves);
    stele_plane_release(&trust);
    stele_plane_release(&grey);
    return ok;
}

/* The track that passes through row y at the page's middle. */
static stele_track follow(const trial *t, int w, int y, float slope)
{
    const stele_plane *bins = &t->widths[w].bins;
    float bin_width = t->widths[w].bin_width, middle = 0.5F * (bins->height - 1);
    float total = 0, moment = 0;
    for (int bin = 0; bin < bins->height; bin++) {
        int row = (int)(y + slope * (bin - middle) * bin_width + 0.5F);
        if (row < 1 || row + 1 >= bins->width) continue;
        const float *at = stele_plane_row(bins, bin) + row;
        float value = at[0] + 0.5F * (at[-1] + at[1]);
        total += value;
        moment += value * bin;
    }
    float bin = total > 0 ? moment / total : 0, cell = t->height / LETTER_CELLS;
    float row = y + slope * (bin - middle) * bin_width + STELE_STENCIL_MARGIN + 0.5F * LETTER_CELLS;
    return (stele_track){.x = ((bin + 0.5F) * bin_width - PADDING) * cell,
                         .y = (row - PADDING) * cell,
                         .slope = slope,
                         .height = t->height,
                         .rung = RUNGS[w],
                         .evidence =
                             total * bin_width * powf(t->height / STELE_PAGE_LETTER_HEIGHT, 1)};
}

static int rows_of(const trial *t)
{
    return t->widths[0].bins.width;
}

/* The slope along which the evidence gathers into the fewest tracks. */
static float common_slope(const trial trials[HEIGHTS])
{
    float best = 0, sharpest = 0;
    for (int i = -SLOPES; i <= SLOPES; i++) {
        float sharpness = 0;
        for (const trial *t = trials; t < trials + HEIGHTS; t++)
            for (int w = 0; w < WIDTHS; w++)
                for (int y = 0; y < rows_of(t); y++) {
                    float evidence = follow(t, w, y, i * SLOPE_STEP).evidence;
                    sharpness += evidence * evidence * evidence;
                }
        if (sharpness > sharpest) sharpest = sharpness, best = i * SLOPE_STEP;
    }
    return best;
}

/* One for each row of each trial. */
static bool propose(stele_tracks *tracks, const trial trials[HEIGHTS])
{
    tracks->items = calloc((size_t)HEIGHTS * rows_of(&trials[0]), sizeof *tracks->items);
    if (!tracks->items) return false;
    float slope = common_slope(trials);
    for (const trial *t = trials; t < trials + HEIGHTS; t++)
        for (int y = 0; y < rows_of(t); y++) {
            stele_track *best = &tracks->items[tracks->count++];
            for (int w = 0; w < WIDTHS; w++)
                for (int i = -OWN_SLOPES; i <= OWN_SLOPES; i++) {
                    stele_track track = follow(t, w, y, slope + i * SLOPE_STEP / 2);
                    track.evidence *= 1 - 0.008F * i * i;
                    if (track.evidence > best->evidence) *best = track;
                }
        }
    return true;
}

static int by_evidence(const void *a, const void *b)
{
    float first = ((const stele_track *)a)->evidence, second = ((const stele_track *)b)->evidence;
    return (first < second) - (first > second);
}

/* A weaker track in the same place stays if its height is another, for the reading to choose. */
static bool outdoes(const stele_track *better, const stele_track *worse)
{
    if (fabsf(stele_tracks_apart(better, worse)) > STELE_TRACKS_CLOSEST) return false;
    return worse->evidence < RIVAL * better->evidence ||
           fabsf(logf(better->height / worse->height)) < 1.5F * logf(HEIGHT_RATIO);
}

/* Keeps the best of tracks that overlap, and puts them in order. */
static void thin_out(stele_tracks *tracks)
{
    stele_track *items = tracks->items;
    qsort(items, tracks->count, sizeof *items, by_evidence);
    float least = FAINTEST * items[0].evidence;
    int kept = 0;
    for (int i = 0; i < tracks->count && items[i].evidence > least; i++) {
        stele_track track = items[i];
        bool clear = true;
        for (int j = 0; clear && j < kept; j++)
            clear = !outdoes(&items[j], &track);
        if (!clear) continue;
        int at = kept++;
        for (; at > 0 && stele_tracks_apart(&items[at - 1], &track) < 0; at--)
            items[at] = items[at - 1];
        items[at] = track;
    }
    tracks->count = kept;
}

stele_status stele_tracks_find(stele_tracks *out, const stele_page *page,
                               const stele_repertoire *repertoire, const stele_watch *watch,
                               stele_error *err)
{
    *out = (stele_tracks){0};
    stele_stencils stencils;
    stele_status status = STELE_OK;
    if (!stele_stencils_draw(&stencils, repertoire, LETTER_CELLS)) status = stele_fail_memory(err);
    trial trials[HEIGHTS] = {0};
    for (int i = 0; !status && i < HEIGHTS; i++) {
        trials[i].height = STELE_PAGE_LETTER_HEIGHT * powf(HEIGHT_RATIO, i - 0.5F * (HEIGHTS - 1));
        status = try_height(&trials[i], page, &stencils)
                     ? stele_watch_tell(watch, (stele_progress){"aligning", 0, 0}, err)
                     : stele_fail_memory(err);
    }
    if (!status && !propose(out, trials)) status = stele_fail_memory(err);
    if (out->items) thin_out(out);
    for (int i = 0; i < HEIGHTS; i++)
        for (int w = 0; w < WIDTHS; w++)
            stele_plane_release(&trials[i].widths[w].bins);
    stele_stencils_release(&stencils);
    return status;
}
