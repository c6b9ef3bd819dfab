#include "engine/align/trials.h"

#include <math.h>

#include "engine/align/match.h"
#include "engine/image/boxes.h"

enum {
    RUNG = 5,    /* Of the stencils. */
    BIN = 6,     /* Columns: about a letter. */
    PADDING = 4, /* Cells around the page, so that letters at its edge can be tried. */
};
static const float CHANCE = 0.3F; /* The match that some letter finds on any rough surface. */

/* In the page's pixels. */
static stele_point cell_of(const stele_trial *trial)
{
    float height = trial->height / STELE_TRIAL_LETTER;
    return (stele_point){height * stele_rung_stretch(trial->rung) / stele_rung_stretch(RUNG),
                         height};
}

static stele_plane trace_page(const stele_trial *trial, const stele_page *page)
{
    stele_point cell = cell_of(trial);
    int width = (int)ceilf(page->grey.width / cell.x) + 2 * PADDING;
    int rows = stele_max((int)ceilf(page->grey.height / cell.y), STELE_TRIAL_LETTER) + 2 * PADDING;
    stele_box box = {-(int)lroundf(PADDING * cell.x), -(int)lroundf(PADDING * cell.y),
                     (int)lroundf(width * cell.x), (int)lroundf(rows * cell.y)};
    stele_plane grey = stele_plane_crop(&page->grey, box);
    stele_plane trust = stele_plane_crop(&page->trust, box);
    stele_plane grooves = stele_page_grooves(&grey, &trust, width, rows, STELE_TRIAL_LETTER);
    stele_plane_release(&trust);
    stele_plane_release(&grey);
    return grooves;
}

/* Keeps the best match of the letters whose middles fall in each bin. */
static void note_matches(stele_plane *likeness, const stele_plane *matches, int half_width)
{
    for (int y = 0; y < matches->height; y++) {
        const float *row = stele_plane_row(matches, y);
        for (int bin = 0; bin < likeness->height; bin++) {
            int left = bin * BIN - half_width, right = stele_min(left + BIN, matches->width);
            float best = stele_plane_row(likeness, bin)[y];
            for (int x = stele_max(left, 0); x < right; x++)
                best = row[x] > best ? row[x] : best;
            stele_plane_row(likeness, bin)[y] = best;
        }
    }
}

/* The sum of the grooves that are not level, over two rows and three bins. */
static float uprights_at(const stele_plane *grooves, int y, int bin)
{
    int left = stele_max((bin - 1) * BIN, 0), right = stele_min((bin + 2) * BIN, grooves->width);
    int end = stele_min((y + 2) * STELE_DIRECTIONS, grooves->height);
    float sum = 0;
    for (int row = stele_max(y, 0) * STELE_DIRECTIONS; row < end; row++)
        for (int x = left; row % STELE_DIRECTIONS != STELE_LEVEL && x < right; x++)
            sum += stele_plane_row(grooves, row)[x];
    return sum;
}

/* Parts of tall letters match short ones well, but their strokes do not end where those would. */
static float band_contrast(const stele_plane *grooves, int top, int bin)
{
    float inside = INFINITY;
    for (int y = top; y < top + STELE_TRIAL_LETTER; y += 2)
        inside = fminf(inside, uprights_at(grooves, y, bin));
    float outside =
        (uprights_at(grooves, top - 2, bin) + uprights_at(grooves, top + STELE_TRIAL_LETTER, bin)) /
        2;
    return fmaxf(inside - outside / 2, 0) / (inside + outside + 1e-6F);
}

static void weigh_matches(stele_plane *likeness, const stele_plane *grooves)
{
    for (int bin = 0; bin < likeness->height; bin++)
        for (int y = 0; y < likeness->width; y++) {
            float *value = &stele_plane_row(likeness, bin)[y], excess = *value - CHANCE;
            *value = excess > 0
                         ? excess * excess * band_contrast(grooves, y + STELE_STENCIL_MARGIN, bin)
                         : 0;
        }
}

bool stele_trial_run(stele_trial *trial, const stele_page *page, const stele_stencils *stencils)
{
    stele_plane grooves = trace_page(trial, page);
    if (!grooves.values) return false;
    int rows = stele_stencil_rows(stencils), tops = stele_grooves_rows(&grooves) - rows + 1;
    stele_plane matches = stele_plane_new(grooves.width, tops);
    trial->likeness = stele_plane_new(tops, stele_ceil_div(grooves.width, BIN));
    stele_slide slide;
    bool ok = stele_slide_begin(&slide, &grooves, rows, 0, tops) && matches.values &&
              trial->likeness.values;
    for (int i = 0; ok && i < STELE_SKELETONS; i++) {
        const stele_plane *drawing = &stencils->drawings[i][RUNG];
        /* A bare stem is found everywhere, and says nothing of a line's height or width. */
        if (stele_stencil_advance(drawing) <= BIN / 2) continue;
        stele_slide_match(&matches, &slide, drawing);
        note_matches(&trial->likeness, &matches, drawing->width / 2);
    }
    if (ok) weigh_matches(&trial->likeness, &grooves);
    stele_slide_release(&slide);
    stele_plane_release(&matches);
    stele_plane_release(&grooves);
    return ok;
}

stele_track stele_trial_follow(const stele_trial *trial, int row, float slope)
{
    const stele_plane *likeness = &trial->likeness;
    stele_point cell = cell_of(trial);
    float drop = slope * BIN * cell.x / cell.y, first = row - drop * (likeness->height - 1) / 2;
    float total = 0, moment = 0;
    for (int bin = 0; bin < likeness->height; bin++) {
        int y = (int)(first + drop * bin + 0.5F);
        if (y < 1 || y + 1 >= likeness->width) continue;
        const float *at = stele_plane_row(likeness, bin) + y;
        float value = at[0] + (at[-1] + at[1]) / 2;
        total += value;
        moment += value * bin;
    }
    float bin = total > 0 ? moment / total : 0;
    float y = first + drop * bin + STELE_STENCIL_MARGIN + 0.5F * STELE_TRIAL_LETTER;
    return (stele_track){.x = ((bin + 0.5F) * BIN - PADDING) * cell.x,
                         .y = (y - PADDING) * cell.y,
                         .slope = slope,
                         .height = trial->height,
                         .rung = trial->rung,
                         .evidence = total * sqrtf(cell.x * cell.y)};
}
