#include "engine/align/stencils.h"

#include <math.h>

#include "kernels/integers.h"

enum { STEPS = 3 /* Straight pieces between two of a curve's points. */, BORDER = 2 * STELE_CELL };
static const float NARROWEST = 0.36F;
/* In letter heights. */
static const float PEN = 0.045F;
static const float INSET = 0.03F, STEM_ROOM = 0.15F, STROKE_ROOM = 0.1F, SPACING = 0.08F;
static const float FAINTEST = 0.1F; /* Of a drawing's strongest value. */

void stele_repertoire_add(stele_repertoire *repertoire, stele_script script)
{
    for (int i = 0; i < STELE_SKELETONS; i++)
        for (const char32_t *letter = stele_skeletons[i].letters; *letter; letter++)
            repertoire->skeletons[i] |= stele_letter_script(*letter) == script;
}

float stele_rung_stretch(float rung)
{
    return NARROWEST * powf(STELE_RUNG_RATIO, rung);
}

static void draw_piece(stele_plane *ink, stele_point from, stele_point to, float pen)
{
    float reach = 3 * pen, dx = to.x - from.x, dy = to.y - from.y;
    int right = stele_min((int)(fmaxf(from.x, to.x) + reach) + 1, ink->width);
    int bottom = stele_min((int)(fmaxf(from.y, to.y) + reach) + 1, ink->height);
    for (int y = stele_max((int)(fminf(from.y, to.y) - reach), 0); y < bottom; y++)
        for (int x = stele_max((int)(fminf(from.x, to.x) - reach), 0); x < right; x++) {
            float t = ((x - from.x) * dx + (y - from.y) * dy) / (dx * dx + dy * dy);
            t = stele_clampf(t, 0, 1);
            float off_x = x - from.x - t * dx, off_y = y - from.y - t * dy;
            float value = expf(-(off_x * off_x + off_y * off_y) / (2 * pen * pen));
            float *pixel = &stele_plane_row(ink, y)[x];
            if (value > *pixel) *pixel = value;
        }
}

/* The skeleton's point `centre` goes to the middle of the plane. */
static void draw_curve(stele_plane *ink, const stele_curve *curve, stele_point centre,
                       stele_point scale, float pen)
{
    stele_point last = {0};
    for (int i = 0; curve->count && i <= STEPS * (curve->count - 1); i++) {
        stele_point at = stele_curve_at(curve, (float)i / STEPS);
        at = (stele_point){(at.x - centre.x) * scale.x + 0.5F * (ink->width - 1),
                           (at.y - centre.y) * scale.y + 0.5F * (ink->height - 1)};
        if (i > 0) draw_piece(ink, last, at, pen);
        last = at;
    }
}

static stele_plane draw_stencil(const stele_skeleton *skeleton, float stretch, int height)
{
    stele_point least, most;
    stele_skeleton_bounds(skeleton, &least, &most);
    /* A narrow hand also sets its letters closer. */
    float advance = stretch * (fmaxf(most.x - least.x, STEM_ROOM) + SPACING) + STROKE_ROOM;
    int width = stele_max((int)lroundf(advance * height), 2) + 2 * STELE_STENCIL_MARGIN;
    int rows = height + 2 * STELE_STENCIL_MARGIN;
    stele_plane drawing = stele_plane_new(width, rows * STELE_DIRECTIONS);
    stele_plane ink =
        stele_plane_new(width * STELE_CELL + 2 * BORDER, rows * STELE_CELL + 2 * BORDER);
    float pixels = height * STELE_CELL;
    for (int i = 0; ink.values && i < STELE_MOST_STROKES; i++)
        draw_curve(&ink, &skeleton->strokes[i], (stele_point){(least.x + most.x) / 2, 0.5F},
                   (stele_point){stretch * pixels, (1 - 2 * INSET) * pixels}, PEN * pixels);

    stele_plane grooves = stele_grooves_trace(&ink, NULL);
    if (!grooves.values) stele_plane_release(&drawing);
    if (drawing.values) {
        stele_pose middle = {0.5F * grooves.width, 0.5F * stele_grooves_rows(&grooves), 1, 1, 0};
        stele_grooves_sample(&drawing, &grooves, middle);
        stele_stencil_trim(&drawing);
    }
    stele_plane_release(&grooves);
    stele_plane_release(&ink);
    return drawing;
}

void stele_stencil_trim(stele_plane *drawing)
{
    float most = 0;
    for (size_t i = 0; i < stele_plane_area(drawing); i++)
        if (drawing->values[i] > most) most = drawing->values[i];
    for (size_t i = 0; i < stele_plane_area(drawing); i++)
        if (drawing->values[i] < FAINTEST * most) drawing->values[i] = 0;
}

bool stele_stencils_draw(stele_stencils *out, const stele_repertoire *repertoire, int height)
{
    *out = (stele_stencils){.height = height};
    for (int i = 0; i < STELE_SKELETONS; i++)
        for (int rung = 0; repertoire->skeletons[i] && rung < STELE_RUNGS; rung++) {
            out->drawings[i][rung] =
                draw_stencil(&stele_skeletons[i], stele_rung_stretch(rung), height);
            if (!out->drawings[i][rung].values) return false;
        }
    return true;
}

void stele_stencils_release(stele_stencils *stencils)
{
    for (int i = 0; i < STELE_SKELETONS; i++)
        for (int rung = 0; rung < STELE_RUNGS; rung++)
            stele_plane_release(&stencils->drawings[i][rung]);
}
