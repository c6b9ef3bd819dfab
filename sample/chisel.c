#include "sample/chisel.h"

#include <glib.h>

enum { STEPS = 6, MOST_KNOTS = STEPS * STELE_MOST_POINTS };

/* In letter heights. */
static const float thick_half = 0.08f, thin_half = 0.045f;
static const float serif_reach = 0.125f, serif_bracket = 0.05f, letter_gap = 0.17f;

typedef struct {
    point at;
    float half_width;
} knot;

/* Where a serif cuts its stroke off: level for a stem, upright for an arm. */
typedef struct {
    point at, inward;
} stop;

static knot knot_at(const stroke *path, float position, float size)
{
    point behind = stele_curve_at(&path->curve, position - 0.1f),
          ahead = stele_curve_at(&path->curve, position + 0.1f);
    float brush = sinf(atan2f(ahead.y - behind.y, ahead.x - behind.x) + 0.3f);
    float weight = path->weight == SWELL ? 1.1f * brush * brush : path->weight == THICK ? 1.f : 0.f;
    return (knot){stele_curve_at(&path->curve, position),
                  size * (thin_half + weight * (thick_half - thin_half))};
}

static stop stop_at(point end, point next)
{
    float across = next.x - end.x, down = next.y - end.y;
    if (fabsf(down) > fabsf(across)) return (stop){end, {0, copysignf(1, down)}};
    return (stop){end, {copysignf(0.98f, across), copysignf(0.2f, across)}};
}

/* The walls are at 45 degrees, so depth is the distance in from the groove's edge. */
static float groove_depth(point pixel, const knot *knots, int count)
{
    float deepest = -INFINITY;
    for (const knot *from = knots, *to = knots + 1; to < knots + count; from++, to++) {
        point run = {to->at.x - from->at.x, to->at.y - from->at.y};
        point off = {pixel.x - from->at.x, pixel.y - from->at.y};
        float t = (off.x * run.x + off.y * run.y) / (run.x * run.x + run.y * run.y);
        t = CLAMP(t, 0, 1);
        off = (point){off.x - t * run.x, off.y - t * run.y};
        float half_width = from->half_width + t * (to->half_width - from->half_width);
        deepest = MAX(deepest, half_width - sqrtf(off.x * off.x + off.y * off.y));
    }
    return deepest;
}

/* The groove flares towards the stop, and ends there in a third wall. */
static float with_serif(float depth, point pixel, stop end, float size)
{
    point off = {pixel.x - end.at.x, pixel.y - end.at.y};
    if (hypotf(off.x, off.y) > 0.3f * size) return depth;
    float inside = off.x * end.inward.x + off.y * end.inward.y;
    float reach = serif_reach * (end.inward.x == 0 ? 1 : 0.7f) * size;
    return fminf(inside, depth + reach * expf(-fmaxf(inside, 0) / (serif_bracket * size)));
}

void cut_stroke(stele_plane *depth, const stroke *path, float size)
{
    knot knots[MOST_KNOTS] = {0};
    int count = STEPS * (path->curve.count - 1) + 1, last = path->curve.count - 1;
    point least = {INFINITY, INFINITY}, most = {0, 0};
    for (int i = 0; i < count; i++) {
        knots[i] = knot_at(path, (float)i / STEPS, size);
        least = (point){fminf(least.x, knots[i].at.x), fminf(least.y, knots[i].at.y)};
        most = (point){fmaxf(most.x, knots[i].at.x), fmaxf(most.y, knots[i].at.y)};
    }
    stop first = stop_at(path->curve.points[0], path->curve.points[1]);
    stop final = stop_at(path->curve.points[last], path->curve.points[last - 1]);

    int margin = (int)(0.25f * size);
    int left = MAX((int)least.x - margin, 0), right = MIN((int)most.x + margin, depth->width);
    int top = MAX((int)least.y - margin, 0), bottom = MIN((int)most.y + margin, depth->height);
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++) {
            point pixel = {(float)x, (float)y};
            float cut = groove_depth(pixel, knots, count);
            if (path->serifs & FIRST) cut = with_serif(cut, pixel, first, size);
            if (path->serifs & LAST) cut = with_serif(cut, pixel, final, size);
            stele_plane_row(depth, y)[x] = fmaxf(stele_plane_row(depth, y)[x], cut);
        }
}

static void cut_letter(stele_plane *depth, const glyph *letter, point corner, point size,
                       stele_random *random)
{
    float lean = 0.018f * stele_random_normal(random);
    corner.y += 0.014f * size.y * stele_random_normal(random);
    size.y *= 1 + 0.018f * stele_random_normal(random);
    for (int i = 0; i < STELE_MOST_STROKES && letter->strokes[i].curve.count; i++) {
        stroke path = letter->strokes[i];
        for (point *at = path.curve.points; at < path.curve.points + path.curve.count; at++) {
            at->x += lean * (0.5f - at->y) + 0.006f * stele_random_normal(random);
            at->y += 0.005f * stele_random_normal(random);
            *at = (point){corner.x + size.x * at->x, corner.y + size.y * at->y};
        }
        cut_stroke(depth, &path, size.y * (1 + 0.06f * stele_random_normal(random)));
    }
}

/* For g_free(). Bytes past ASCII are the dots under worn letters. */
static char *as_carved(const char *leiden)
{
    GString *carved = g_string_new(NULL);
    for (int brackets = 0; *leiden; leiden++) {
        brackets += (*leiden == '(') - (*leiden == ')');
        char capital = g_ascii_toupper(*leiden);
        if (!brackets && (capital == ' ' || g_ascii_isupper(capital)))
            g_string_append_c(carved, capital == 'U' ? 'V' : capital);
    }
    return g_string_free(carved, FALSE);
}

void cut_line(stele_plane *depth, const char *leiden, line_place place, stele_random *random)
{
    char *carved = as_carved(leiden);
    float length = -letter_gap;
    for (const char *capital = carved; *capital; capital++)
        length += glyph_for(*capital).width + letter_gap;

    /* A mason narrows his letters to fit a long line. */
    point size = {fminf(1.05f * place.height, place.most_width / length), place.height};
    float offset = -0.5f * length * size.x;
    for (const char *capital = carved; *capital; capital++) {
        glyph letter = glyph_for(*capital);
        float slip = 0.015f * size.x * stele_random_normal(random);
        point corner = {place.middle.x + offset + slip, place.middle.y + place.slope * offset};
        cut_letter(depth, &letter, corner, size, random);
        offset += (letter.width + letter_gap) * size.x;
    }
    g_free(carved);
}
