#include "engine/align/laying.h"

#include <glib.h>
#include <math.h>

#include "engine/align/match.h"
#include "engine/image/boxes.h"

enum {
    MOST_MOVES = 4, /* Of one size, in one direction. */
    /* Rows from a ribbon's middle: surely within its letters, and the furthest that they may go. */
    CORE = STELE_RIBBON_LETTER / 3,
    REACH = STELE_RIBBON_ROWS / 2 - 2,
};
/* What a match must gain to pay for a letter's leaving its step: for each cell squared. */
static const float STRAY_COST = 0.008F;
/* Times that for a change of height, since part of a letter may match better than all. */
static const float GROWTH_COST = 2;
static const float BEND_REACH = 1.5F;      /* Letter heights over which a line bends. */
static const float BEND_STIFFNESS = 0.02F; /* Holds a knot that is far from any letter. */
static const float FAIR_MATCH = 0.3F;      /* Under this, a letter says nothing of its line. */
static const float STROKE_REACH = 0.07F;   /* Letter heights from a skeleton to its outline. */

/* How far, in cells, a letter's edges are from where its step has them. */
enum { LEFT, RIGHT, TOP, BOTTOM, LEAN, EDGES };
typedef struct {
    float by[EDGES];
} shift;

static const shift MOVES[] = {
    {{[TOP] = 1, [BOTTOM] = 1}},
    {{[LEFT] = 1, [RIGHT] = 1}},
    {{[LEFT] = 1}},
    {{[RIGHT] = 1}},
    {{[TOP] = 1}},
    {{[BOTTOM] = 1}},
    {{[LEAN] = 1}},
};

typedef struct {
    const stele_plane *grooves, *drawing;
    stele_plane patch;
    float x;
} fitting;

static stele_pose pose_after(const fitting *f, shift s)
{
    return (stele_pose){
        .x = f->x + (s.by[LEFT] + s.by[RIGHT]) / 2,
        .y = (STELE_RIBBON_ROWS + s.by[TOP] + s.by[BOTTOM]) / 2,
        .step_x = 1 + (s.by[RIGHT] - s.by[LEFT]) / f->drawing->width,
        .step_y = 1 + (s.by[BOTTOM] - s.by[TOP]) / STELE_RIBBON_LETTER,
        .slant = s.by[LEAN] / STELE_RIBBON_LETTER,
    };
}

static float stray_cost(shift s)
{
    float squares = 0;
    for (int i = 0; i < EDGES; i++)
        squares += s.by[i] * s.by[i] * (i == LEFT || i == RIGHT ? 1 : 0.5F);
    float growth = s.by[BOTTOM] - s.by[TOP];
    return STRAY_COST * (squares + GROWTH_COST * growth * growth);
}

static float worth_of(fitting *f, shift s)
{
    stele_grooves_sample(&f->patch, f->grooves, pose_after(f, s));
    return stele_match_patch(f->drawing, &f->patch) - stray_cost(s);
}

/* Repeats a move while it helps, and says whether it did. */
static bool pursue(fitting *f, shift *best, float *worth, shift move, float size)
{
    for (int count = 0; count < MOST_MOVES; count++) {
        shift next = *best;
        for (int i = 0; i < EDGES; i++)
            next.by[i] += size * move.by[i];
        float value = worth_of(f, next);
        if (value <= *worth) return count > 0;
        *best = next;
        *worth = value;
    }
    return true;
}

static bool fit_letter(stele_spot *spot, const stele_ribbon *ribbon, const stele_step *step,
                       const stele_plane *drawing)
{
    fitting f = {&ribbon->grooves, drawing, stele_plane_new(drawing->width, drawing->height),
                 step->left + 0.5F * step->advance};
    if (!f.patch.values) return false;
    shift best = {{0}};
    float worth = worth_of(&f, best);
    for (int halves = 2; halves > 0; halves--)
        for (size_t i = 0; i < sizeof MOVES / sizeof *MOVES; i++)
            if (!pursue(&f, &best, &worth, MOVES[i], 0.5F * halves))
                pursue(&f, &best, &worth, MOVES[i], -0.5F * halves);
    *spot = (stele_spot){pose_after(&f, best), worth + stray_cost(best),
                         stele_ribbon_sum(&ribbon->hidden, step->left, step->left + step->advance) /
                             step->advance};
    stele_plane_release(&f.patch);
    return true;
}

bool stele_laying_fit(stele_laying *laying, const stele_stencils *stencils)
{
    laying->steps = g_new0(stele_step, laying->passage.count);
    laying->spots = g_new0(stele_spot, laying->passage.count);
    laying->score = stele_path_find(laying->steps, &laying->ribbon, laying->passage);
    bool ok = !isnan(laying->score);
    for (int i = 0; ok && i < laying->passage.count; i++) {
        const stele_step *step = &laying->steps[i];
        if (step->advance == 0) continue;
        ok = fit_letter(&laying->spots[i], &laying->ribbon, step,
                        &stencils->drawings[step->skeleton][step->rung]);
    }
    return ok;
}

static float weight_of(const stele_laying *laying, int sign)
{
    const stele_spot *spot = &laying->spots[sign];
    return fmaxf(spot->match - FAIR_MATCH, 0) * (1 - spot->hidden);
}

/* Moves each knot towards the letters near it. */
static void follow_letters(stele_track *track, const stele_laying *laying)
{
    const stele_ribbon *ribbon = &laying->ribbon;
    for (int knot = 0; knot < STELE_KNOTS; knot++) {
        float total = BEND_STIFFNESS, drop = 0;
        for (int i = 0; i < laying->passage.count; i++) {
            stele_pose pose = laying->spots[i].pose;
            float x = stele_ribbon_leave(ribbon, (stele_point){pose.x, pose.y}).x;
            float distance = (x - knot * ribbon->knot_step) / (BEND_REACH * track->height);
            float weight = weight_of(laying, i) / (1 + distance * distance * distance * distance);
            total += weight;
            drop += weight * (pose.y - 0.5F * STELE_RIBBON_ROWS);
        }
        track->sags[knot] += drop / total * track->height / STELE_RIBBON_LETTER;
    }
}

/* From the middle of a band to its edge. A row counts by how far it is from the band's floor. */
static float half_width(const float *middle, int direction, float inside)
{
    float least = inside, width = CORE;
    for (int i = CORE; i <= REACH; i++)
        least = fminf(least, middle[direction * i]);
    for (int i = CORE; i <= REACH && middle[direction * i] > least; i++)
        width += fminf((middle[direction * i] - least) / (inside - least + 1e-6F), 1);
    return width;
}

/* Where the letters' upright strokes end, in cells. A stencil would settle for part of a letter. */
static float band_height(const stele_laying *laying)
{
    const stele_plane *grooves = &laying->ribbon.grooves;
    float rows[STELE_RIBBON_ROWS] = {0}, inside = 0;
    for (int i = 0; i < laying->passage.count; i++) {
        const stele_step *step = &laying->steps[i];
        float weight = weight_of(laying, i);
        for (int y = 0; y < grooves->height; y++)
            for (int x = 0; y % STELE_DIRECTIONS != STELE_LEVEL && x < step->advance; x++)
                rows[y / STELE_DIRECTIONS] += weight * stele_plane_row(grooves, y)[step->left + x];
    }
    const float *middle = rows + STELE_RIBBON_ROWS / 2;
    for (int y = -CORE; y < CORE; y++)
        inside += middle[y] / (2 * CORE);
    return half_width(middle, 1, inside) + half_width(middle - 1, -1, inside);
}

stele_track stele_laying_track(const stele_laying *laying)
{
    stele_track track = laying->ribbon.track;
    float total = 0, rung = 0, slant = 0;
    for (int i = 0; i < laying->passage.count; i++) {
        float weight = weight_of(laying, i);
        total += weight;
        rung += weight * laying->steps[i].rung;
        slant += weight * laying->spots[i].pose.slant;
    }
    if (total < FAIR_MATCH) return track;
    follow_letters(&track, laying);
    float growth = band_height(laying) / STELE_RIBBON_LETTER;
    track.slant += slant / total / laying->ribbon.zoom;
    track.height *= growth;
    track.rung =
        (int)lroundf(rung / total - logf(growth * laying->ribbon.zoom) / logf(STELE_RUNG_RATIO));
    return track;
}

stele_box stele_laying_box(const stele_laying *laying, int sign, float scale)
{
    const stele_step *step = &laying->steps[sign];
    stele_pose pose = laying->spots[sign].pose;
    stele_point from, to;
    stele_skeleton_bounds(&stele_skeletons[step->skeleton], &from, &to);
    float stretch = stele_rung_stretch(step->rung) * pose.step_x;
    float half = STELE_RIBBON_LETTER * (stretch * (to.x - from.x) / 2 + STROKE_REACH);
    float tall = STELE_RIBBON_LETTER * pose.step_y, reach = STROKE_REACH / 2;
    const stele_ribbon *ribbon = &laying->ribbon;
    float left = stele_ribbon_leave(ribbon, (stele_point){pose.x - half, pose.y}).x;
    float right = stele_ribbon_leave(ribbon, (stele_point){pose.x + half, pose.y}).x;
    float above = pose.y + tall * (from.y - reach - 0.5F),
          below = pose.y + tall * (to.y + reach - 0.5F);
    float top = stele_ribbon_leave(ribbon, (stele_point){pose.x, above}).y;
    float bottom = stele_ribbon_leave(ribbon, (stele_point){pose.x, below}).y;
    return stele_box_around((left + right) / 2 / scale, (top + bottom) / 2 / scale,
                            (right - left) / scale, (bottom - top) / scale);
}

float stele_laying_shortfall(const stele_laying *laying, int left, int right)
{
    const stele_ribbon *ribbon = &laying->ribbon;
    if (right <= left) return 0;
    float shortfall = stele_ribbon_sum(&ribbon->writing, left, right);
    for (int i = 0; i < laying->passage.count; i++) {
        const stele_step *step = &laying->steps[i];
        int from = stele_max(step->left, left), to = stele_min(step->left + step->advance, right);
        if (to <= from) continue;
        float shown = to - from - stele_ribbon_sum(&ribbon->hidden, from, to);
        shortfall -= fmaxf(step->gain, 0) * shown / step->advance;
    }
    return shortfall;
}

float stele_laying_rival(const stele_laying *laying, int sign, int reach)
{
    const stele_step *step = &laying->steps[sign];
    int left = stele_max(step->left - reach, 0);
    int right = stele_min(step->left + step->advance + reach, laying->ribbon.columns);
    g_autofree stele_free_step *rivals =
        stele_ribbon_read(&laying->ribbon, left, right, laying->passage.signs[sign].letter);
    return rivals[right - left].total;
}

stele_usual stele_layings_usual(const stele_layings *layings)
{
    stele_usual sum = {1e-3F, 1e-3F};
    float count = 1e-3F;
    for (const stele_laying *l = layings->items; l < layings->items + layings->count; l++)
        for (int i = 0; i < l->passage.count; i++) {
            float shown = l->steps[i].gain > 0 ? 1 - l->spots[i].hidden : 0;
            sum.gain += shown * l->steps[i].gain;
            sum.match += shown * l->spots[i].match;
            count += shown;
        }
    return (stele_usual){sum.gain / count, sum.match / count};
}

void stele_laying_release(stele_laying *laying)
{
    stele_ribbon_release(&laying->ribbon);
    g_free(laying->steps);
    g_free(laying->spots);
    *laying = (stele_laying){0};
}

void stele_layings_release(stele_layings *layings)
{
    for (int i = 0; i < layings->count; i++)
        stele_laying_release(&layings->items[i]);
    g_free(layings->items);
    *layings = (stele_layings){0};
}
