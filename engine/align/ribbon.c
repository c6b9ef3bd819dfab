#include "engine/align/ribbon.h"

#include <glib.h>
#include <math.h>

#include "engine/align/match.h"
#include "kernels/integers.h"

enum {
    DRIFT = 2,     /* Cells that a letter may stand above or below its line. */
    OVERHANG = 12, /* Columns past each side of the page. */
    NARROWEST = 4, /* The rung to which narrower writing is widened. */
};
static const float CHANCE = 0.28F;       /* The match that a wrong letter finds. */
static const float NARROW_CHANCE = 0.2F; /* And this more, over its columns. */
/* Under the damage: the same, the most that is believed, and how far. A hole has edges too. */
static const float HIDDEN_CHANCE = 0.12F, BEST_TRACE = 0.35F, TRACE_WEIGHT = 0.5F;
static const float EDGE_COLUMNS = 2; /* A stencil's margins are evidence too. */
/* Taken from a match, for each cell or rung squared. */
static const float DRIFT_COST = 0.012F;
static const float RUNG_COST = 0.012F;
/* As that, for a narrow letter under the damage: or any number of them would fit there. */
static const float SQUEEZE_COST = 0.05F;

static float sag_at(const stele_ribbon *ribbon, float x)
{
    float knot = stele_clampf(x / ribbon->knot_step, 0, STELE_KNOTS - 1);
    const float *sags = ribbon->track.sags + stele_min((int)knot, STELE_KNOTS - 2);
    return sags[0] + (knot - (sags - ribbon->track.sags)) * (sags[1] - sags[0]);
}

stele_point stele_ribbon_leave(const stele_ribbon *ribbon, stele_point place)
{
    const stele_track *track = &ribbon->track;
    float step = track->height / STELE_RIBBON_LETTER / sqrtf(1 + track->slope * track->slope);
    float down = place.y - 0.5F * STELE_RIBBON_ROWS;
    float along = (place.x + ribbon->start) / ribbon->zoom - track->slant * down;
    float x = track->x + step * (along - track->slope * down);
    return (stele_point){x, track->y + step * (down + track->slope * along) + sag_at(ribbon, x)};
}

stele_point stele_ribbon_enter(const stele_ribbon *ribbon, stele_point pixel)
{
    const stele_track *track = &ribbon->track;
    float step = track->height / STELE_RIBBON_LETTER * sqrtf(1 + track->slope * track->slope);
    float x = (pixel.x - track->x) / step;
    float y = (pixel.y - sag_at(ribbon, pixel.x) - track->y) / step;
    float down = y - track->slope * x;
    return (stele_point){(x + track->slope * y + track->slant * down) * ribbon->zoom -
                             ribbon->start,
                         down + 0.5F * STELE_RIBBON_ROWS};
}

/* At about the page's own scale, so that nothing is skipped; 0 off the page. */
static stele_plane cut_plane(const stele_ribbon *ribbon, const stele_plane *plane)
{
    float pixels = fmaxf(ribbon->track.height / STELE_RIBBON_LETTER, STELE_CELL);
    stele_plane out =
        stele_plane_new((int)(ribbon->columns * pixels), (int)(STELE_RIBBON_ROWS * pixels));
    for (int x = 0; out.values && x < out.width; x++) {
        float column = (x + 0.5F) * ribbon->columns / out.width;
        stele_point from = stele_ribbon_leave(ribbon, (stele_point){column, 0});
        stele_point to = stele_ribbon_leave(ribbon, (stele_point){column, STELE_RIBBON_ROWS});
        for (int y = 0; y < out.height; y++) {
            float share = (y + 0.5F) / out.height;
            stele_point at = {from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
            if (at.x < 0 || at.y < 0 || at.x > plane->width || at.y > plane->height) continue;
            stele_plane_row(&out, y)[x] = stele_plane_sample(plane, at.x - 0.5F, at.y - 0.5F);
        }
    }
    return out;
}

static stele_plane sum_hidden(const stele_ribbon *ribbon, const stele_page *page)
{
    stele_plane cells = cut_plane(ribbon, &page->damage);
    stele_plane_replace(&cells, stele_plane_resize(&cells, ribbon->columns, STELE_RIBBON_ROWS));
    stele_plane hidden = cells.values ? stele_plane_new(ribbon->columns + 1, 1) : cells;
    int top = (STELE_RIBBON_ROWS - STELE_RIBBON_LETTER) / 2;
    for (int x = 0; hidden.values && x < ribbon->columns; x++) {
        float sum = 0;
        for (int y = top; y < top + STELE_RIBBON_LETTER; y++)
            sum += stele_plane_row(&cells, y)[x];
        hidden.values[x + 1] = hidden.values[x] + sum / STELE_RIBBON_LETTER;
    }
    stele_plane_release(&cells);
    return hidden;
}

bool stele_ribbon_cut(stele_ribbon *out, const stele_page *page, stele_track track)
{
    track.rung = stele_min(stele_max(track.rung, 0), STELE_RUNGS - 1 - STELE_RIBBON_RUNGS / 2);
    int rung = stele_max(track.rung, NARROWEST);
    float zoom = stele_rung_stretch(rung) / stele_rung_stretch(track.rung);
    float cells = zoom * STELE_RIBBON_LETTER / track.height * hypotf(1, track.slope);
    *out = (stele_ribbon){.track = track,
                          .rung = rung,
                          .zoom = zoom,
                          .knot_step = page->grey.width / (STELE_KNOTS - 1.0F),
                          .start = -track.x * cells - OVERHANG,
                          .columns = (int)(page->grey.width * cells) + 2 * OVERHANG};
    stele_plane grey = cut_plane(out, &page->grey), trust = cut_plane(out, &page->trust);
    out->grooves =
        stele_page_grooves(&grey, &trust, out->columns, STELE_RIBBON_ROWS, STELE_RIBBON_LETTER);
    out->hidden = sum_hidden(out, page);
    out->gains = stele_plane_new(out->columns, STELE_SKELETONS * STELE_RIBBON_RUNGS);
    out->writing = stele_plane_new(out->columns + 1, 1);
    stele_plane_release(&trust);
    stele_plane_release(&grey);
    return out->grooves.values && out->hidden.values && out->gains.values && out->writing.values;
}

/* A letter gains by how well it matches beyond chance, for each column that it takes; what the
 * damage hides is not held against it. */
static void score_letter(stele_ribbon *ribbon, const stele_slide *slide, stele_plane *matches,
                         const stele_plane *drawing, int skeleton, int rung)
{
    int advance = stele_stencil_advance(drawing), places = ribbon->columns - drawing->width + 1;
    float *gains = stele_ribbon_gains(ribbon, skeleton, rung);
    ribbon->advances[skeleton][rung] = advance;
    for (int x = 0; x < ribbon->columns; x++)
        gains[x] = -INFINITY;
    gains += STELE_STENCIL_MARGIN;
    stele_slide_match(matches, slide, drawing);
    for (int drift = -DRIFT; drift <= DRIFT; drift++) {
        const float *row = stele_plane_row(matches, drift + DRIFT);
        float cost = DRIFT_COST * drift * drift;
#pragma omp simd
        for (int x = 0; x < places; x++)
            gains[x] = row[x] - cost > gains[x] ? row[x] - cost : gains[x];
    }
    int off = rung - STELE_RIBBON_RUNGS / 2;
    for (int x = 0; x < places; x++) {
        int left = x + STELE_STENCIL_MARGIN;
        float shown = 1 - stele_ribbon_sum(&ribbon->hidden, left, left + advance) / advance;
        float on_surface = gains[x] - CHANCE - NARROW_CHANCE / advance - RUNG_COST * off * off;
        float trace = (gains[x] < BEST_TRACE ? gains[x] : BEST_TRACE) - HIDDEN_CHANCE;
        float in_damage = TRACE_WEIGHT * trace - (off < 0 ? SQUEEZE_COST : RUNG_COST) * off * off;
        gains[x] = (advance + EDGE_COLUMNS) * (shown * on_surface + (1 - shown) * in_damage);
    }
}

stele_free_step *stele_ribbon_read(const stele_ribbon *ribbon, int left, int right, uint32_t barred)
{
    stele_free_step *best = g_new0(stele_free_step, right - left + 1);
    bool allowed[STELE_SKELETONS];
    for (int i = 0; i < STELE_SKELETONS; i++)
        allowed[i] = stele_skeleton_find(barred, i) != i;
    for (int x = 1; x <= right - left; x++) {
        best[x] = (stele_free_step){best[x - 1].total, 1, -1};
        for (int i = 0; i < STELE_SKELETONS; i++)
            for (int rung = 0; allowed[i] && rung < STELE_RIBBON_RUNGS; rung++) {
                int advance = ribbon->advances[i][rung];
                if (advance == 0 || advance > x) continue;
                float total = best[x - advance].total +
                              stele_ribbon_gains(ribbon, i, rung)[left + x - advance];
                if (total > best[x].total) best[x] = (stele_free_step){total, advance, i};
            }
    }
    return best;
}

/* Spreads the gain of each freely chosen letter over the columns that show. */
static void measure_writing(stele_ribbon *ribbon)
{
    g_autofree stele_free_step *best = stele_ribbon_read(ribbon, 0, ribbon->columns, 0);
    float *writing = ribbon->writing.values;
    for (int x = ribbon->columns; x > 0; x -= best[x].advance)
        for (int i = 0; i < best[x].advance; i++)
            writing[x - i] = (best[x].total - best[x - best[x].advance].total) / best[x].advance;
    for (int x = 1; x <= ribbon->columns; x++)
        writing[x] =
            writing[x - 1] + writing[x] * (1 - stele_ribbon_sum(&ribbon->hidden, x - 1, x));
}

bool stele_ribbon_score(stele_ribbon *ribbon, const stele_stencils *stencils)
{
    int rows = stele_stencil_rows(stencils), top = (STELE_RIBBON_ROWS - rows) / 2 - DRIFT;
    stele_plane matches = stele_plane_new(ribbon->columns, 2 * DRIFT + 1);
    stele_slide slide;
    bool ok =
        stele_slide_begin(&slide, &ribbon->grooves, rows, top, matches.height) && matches.values;
    for (int i = 0; ok && i < STELE_SKELETONS; i++)
        for (int rung = 0; rung < STELE_RIBBON_RUNGS; rung++) {
            const stele_plane *drawing = &stencils->drawings[i][stele_ribbon_rung(ribbon, rung)];
            if (drawing->values) score_letter(ribbon, &slide, &matches, drawing, i, rung);
        }
    stele_slide_release(&slide);
    stele_plane_release(&matches);
    if (ok) measure_writing(ribbon);
    return ok;
}

void stele_ribbon_release(stele_ribbon *ribbon)
{
    stele_plane_release(&ribbon->writing);
    stele_plane_release(&ribbon->gains);
    stele_plane_release(&ribbon->hidden);
    stele_plane_release(&ribbon->grooves);
}
