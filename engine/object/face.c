/* The area with the most writing is face. So is whatever joins it and is written or has its colour,
 * and so is what these surround, unless it is a hole. */
#include "engine/object/face.h"

#include <math.h>
#include <stdlib.h>

#include "engine/image/mean.h"
#include "engine/object/areas.h"
#include "engine/object/holes.h"

/* The most contrast between parts of one surface; across damage, which may hide a gradual change;
 * and between a surface and a stain. */
static const float like_contrast = 0.12F, parted_contrast = 0.3F, stain_contrast = 0.6F;
/* In square letter heights: the largest blot that may be a letter, and the least infill. */
static const float largest_blot = 0.5F, least_infill = 4;
/* Cell for cell beside the main area, a written one has this much writing, and a bare one has
 * less than this in writing and marks together. */
static const float least_writing = 0.25F, least_marks = 0.72F;
/* Marks that stand in no line count this much, for writing that runs in columns. */
static const float loose_marks = 0.01F;
static const float least_warmth = 0.15F; /* Of papyrus, leather or wood: red less blue. */

typedef struct {
    float cells;
    float outline, by_face, by_damage; /* Lengths: all of it, and what borders on those. */
    /* Means over the part. The contrast is with the face nearby. */
    float writing, marks, contrast;
    stele_colour colour;
    bool at_frame, is_face;
} tally;

/* Some parts of the ground, with what each holds. */
typedef struct {
    stele_parts parts;
    tally *tallies;
} division;

typedef struct {
    stele_ground ground;
    division areas;
    tally main;
    stele_plane face;      /* So far. */
    stele_plane colour[3]; /* The face's, carried on from its nearest part. */
} search;

static float contrast_at(const search *s, int cell)
{
    return stele_colour_contrast(stele_colour_at(s->ground.colour, cell),
                                 stele_colour_at(s->colour, cell));
}

static void count_cell(tally *part, const search *s, int x, int y)
{
    const stele_ground *ground = &s->ground;
    int width = ground->seen.width, at = y * width + x;
    stele_colour colour = stele_colour_at(ground->colour, at);
    float share = 1 / ++part->cells, marks = ground->marks.values[at];
    part->marks += share * (marks - part->marks);
    part->writing += share * (ground->writing.values[at] + loose_marks * marks - part->writing);
    part->colour.red += share * (colour.red - part->colour.red);
    part->colour.green += share * (colour.green - part->colour.green);
    part->colour.blue += share * (colour.blue - part->colour.blue);
    if (s->colour[0].values) part->contrast += share * (contrast_at(s, at) - part->contrast);
    part->is_face |= s->face.values[at] > 0;
}

static void count_outline(const division *d, const search *s, int x, int y)
{
    static const int steps[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    int width = s->face.width, own = d->parts.of[y * width + x];
    tally *part = &d->tallies[own];
    for (int i = 0; i < 4; i++) {
        int next_x = x + steps[i][0], next_y = y + steps[i][1], next = next_y * width + next_x;
        if (next_x < 0 || next_y < 0 || next_x == width || next_y == s->face.height) {
            part->outline++;
            part->at_frame = true;
        } else if (d->parts.of[next] != own) {
            part->outline++;
            part->by_damage += 1 - s->ground.seen.values[next];
            part->by_face += s->ground.seen.values[next] * s->face.values[next];
        }
    }
}

static void count(division *d, const search *s)
{
    g_free(d->tallies);
    d->tallies = g_new0(tally, d->parts.count);
    const int *part = d->parts.of;
    for (int y = 0; y < s->face.height; y++)
        for (int x = 0; x < s->face.width; x++, part++) {
            if (!*part) continue;
            count_cell(&d->tallies[*part], s, x, y);
            count_outline(d, s, x, y);
        }
}

/* Into the connected parts of `cells`, which it releases. Always release *out. */
static bool divide(division *out, const search *s, stele_plane cells)
{
    *out = (division){0};
    bool ok = stele_parts_find(&out->parts, &cells);
    if (ok) count(out, s);
    stele_plane_release(&cells);
    return ok;
}

static void division_release(division *d)
{
    free(d->parts.of);
    g_free(d->tallies);
}

static void admit(search *s, const division *d)
{
    for (size_t i = 0; i < stele_plane_area(&s->face); i++)
        if (d->tallies[d->parts.of[i]].is_face) s->face.values[i] = 1;
}

/* The mean of one channel of the face's ground, within about `reach` letter heights. */
static stele_plane face_colour(const search *s, int channel, float reach)
{
    stele_plane weight = stele_plane_copy(&s->face);
    for (size_t i = 0; weight.values && i < stele_plane_area(&weight); i++)
        weight.values[i] *= s->ground.seen.values[i];
    stele_plane_replace(&weight, stele_mean_where(&s->ground.colour[channel], &weight,
                                                  reach * s->ground.letter_height));
    return weight;
}

static bool measure_face(search *s)
{
    for (int c = 0; c < 3; c++) {
        stele_plane_replace(&s->colour[c], face_colour(s, c, 0.5F));
        if (!s->colour[c].values) return false;
    }
    return true;
}

static float square_letters(const search *s, const tally *part)
{
    return part->cells / (s->ground.letter_height * s->ground.letter_height);
}

static bool is_written(const search *s, const tally *area)
{
    /* The more unlike it looks, the more proof it needs. */
    return area->writing > fmaxf(least_writing, area->contrast) * s->main.writing;
}

/* The main area, and any other fragment like it. false if nothing is written. */
static bool seed(search *s)
{
    division *d = &s->areas;
    count(d, s);
    for (const tally *area = d->tallies; area < d->tallies + d->parts.count; area++)
        if (area->writing * sqrtf(area->cells) > s->main.writing * sqrtf(s->main.cells))
            s->main = *area;
    for (tally *area = d->tallies; area < d->tallies + d->parts.count; area++)
        area->is_face = is_written(s, area) &&
                        stele_colour_contrast(area->colour, s->main.colour) < like_contrast;
    admit(s, d);
    return s->main.writing > 0;
}

static bool may_join(const search *s, const tally *area)
{
    if (area->is_face) return true;
    bool large = square_letters(s, area) > least_infill;
    bool parted = area->by_damage > s->ground.letter_height;
    if (area->marks / s->main.marks + area->writing / s->main.writing < least_marks)
        return area->contrast < like_contrast && !(large && parted);
    bool embraced = !large && area->by_face + area->by_damage > area->outline / 3;
    return (is_written(s, area) && square_letters(s, area) > 2 * largest_blot) ||
           area->contrast < (parted || embraced ? parted_contrast : like_contrast);
}

static bool spread(search *s)
{
    if (!measure_face(s)) return false;
    count(&s->areas, s);
    /* Lines count even where their area is mostly something else. */
    stele_plane open = stele_plane_blur(&s->ground.writing, s->ground.letter_height / 3);
    for (int i = 0; open.values && i < (int)stele_plane_area(&open); i++) {
        int area = s->areas.parts.of[i];
        open.values[i] =
            !area || may_join(s, &s->areas.tallies[area]) ||
            (open.values[i] > s->main.writing / 2 && contrast_at(s, i) < parted_contrast);
    }
    division d;
    bool ok = divide(&d, s, open);
    if (ok) admit(s, &d);
    division_release(&d);
    return ok;
}

/* The face spread through the damage, and so over any sliver of backdrop at its rim. */
static void trim(search *s)
{
    for (int i = 0; i < (int)stele_plane_area(&s->face); i++)
        if (s->ground.seen.values[i] == 0 && contrast_at(s, i) > stain_contrast)
            s->face.values[i] = 0;
}

static bool close_gaps(search *s)
{
    if (!measure_face(s)) return false;
    stele_plane rest = stele_plane_copy(&s->face);
    for (size_t i = 0; rest.values && i < stele_plane_area(&rest); i++)
        rest.values[i] = s->ground.seen.values[i] > rest.values[i];
    division d;
    bool ok = divide(&d, s, rest);
    for (int i = 1; ok && i < d.parts.count; i++) {
        tally *part = &d.tallies[i];
        bool surrounded = !part->at_frame && part->by_face > part->by_damage;
        part->is_face = surrounded && square_letters(s, part) < largest_blot;
        part->is_face |= !part->at_frame && part->contrast < stain_contrast;
    }
    if (ok) admit(s, &d);
    division_release(&d);
    trim(s);
    return ok;
}

/* The face on the overview's own grid, less its holes. */
static stele_plane enlarge(const search *s, const stele_overview *overview, float letter_height)
{
    stele_plane face = stele_plane_resize(&s->face, overview->share.width, overview->share.height);
    for (size_t i = 0; face.values && i < stele_plane_area(&face); i++)
        face.values[i] = face.values[i] > 0.5F;
    /* On grey stone the lit side of a cut is as white as any hole. */
    if (s->main.colour.red - s->main.colour.blue < least_warmth) return face;
    stele_plane green = face_colour(s, 1, 2);
    for (size_t i = 0; green.values && i < stele_plane_area(&green); i++)
        green.values[i] = stele_ground_value(green.values[i]);
    if (face.values &&
        !stele_holes_cut(&face, overview, &green, letter_height / (float)overview->factor))
        stele_plane_release(&face);
    stele_plane_release(&green);
    return face;
}

/* Adds the damage, and everything if no face was found. */
static void complete(stele_plane *face, const stele_plane *share)
{
    bool found = false;
    for (size_t i = 0; face->values && !found && i < stele_plane_area(face); i++)
        found = face->values[i] > 0 && share->values[i] > 0;
    for (size_t i = 0; face->values && i < stele_plane_area(face); i++)
        if (!found || share->values[i] == 0) face->values[i] = 1;
}

stele_plane stele_face_find(const stele_overview *overview, float letter_height)
{
    search s = {0};
    stele_plane face = {0};
    if (stele_ground_find(&s.ground, overview, letter_height) &&
        stele_areas_find(&s.areas.parts, &s.ground))
        s.face = stele_plane_new(s.ground.seen.width, s.ground.seen.height);
    if (s.face.values && !seed(&s))
        face = stele_plane_new(overview->share.width, overview->share.height);
    else if (s.face.values && spread(&s) && close_gaps(&s))
        face = enlarge(&s, overview, letter_height);
    complete(&face, &overview->share);

    stele_ground_release(&s.ground);
    division_release(&s.areas);
    stele_plane_release(&s.face);
    for (int c = 0; c < 3; c++)
        stele_plane_release(&s.colour[c]);
    return face;
}
