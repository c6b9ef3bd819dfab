/* The area with the most writing is face. So is whatever joins it and is written or has its colour,
 * and so is what these surround, unless it is a hole. */
#include "engine/object/face.h"

#include <math.h>
#include <stdlib.h>

#include "engine/image/mean.h"
#include "engine/object/areas.h"
#include "engine/object/census.h"
#include "engine/object/holes.h"

/* The most contrast between parts of one surface; across damage, which may hide a gradual change;
 * and between a surface and a stain. */
static const float like_contrast = 0.12F, parted_contrast = 0.3F, stain_contrast = 0.6F;
/* In square letter heights: the largest blot that may be a letter, and the least infill. */
static const float largest_blot = 0.5F, least_infill = 4;
/* Cell for cell beside the main area, a written one has this much writing, and a bare one has
 * less than this in writing and marks together. */
static const float least_writing = 0.25F, least_marks = 0.72F;
static const float least_warmth = 0.15F; /* Of papyrus, leather or wood: red less blue. */

typedef struct {
    stele_ground ground;
    stele_parts areas;
    stele_census main; /* The area with the most writing. */
    stele_face_so_far face;
} search;

static void admit(search *s, const stele_parts *parts, const stele_census *counts)
{
    for (size_t i = 0; i < stele_plane_area(&s->face.cells); i++)
        if (counts[parts->of[i]].is_face) s->face.cells.values[i] = 1;
}

/* The mean of one channel of the face's ground, within about `reach` letter heights. */
static stele_plane face_colour(const search *s, int channel, float reach)
{
    stele_plane weight = stele_plane_copy(&s->face.cells);
    for (size_t i = 0; weight.values && i < stele_plane_area(&weight); i++)
        weight.values[i] *= s->ground.seen.values[i];
    stele_plane_replace(&weight, stele_mean_where(&s->ground.colour[channel], &weight,
                                                  reach * s->ground.letter_height));
    return weight;
}

static bool measure_face(search *s)
{
    for (int c = 0; c < 3; c++) {
        stele_plane_replace(&s->face.colour[c], face_colour(s, c, 0.5F));
        if (!s->face.colour[c].values) return false;
    }
    return true;
}

static float square_letters(const search *s, const stele_census *part)
{
    return part->cells / (s->ground.letter_height * s->ground.letter_height);
}

static bool is_written(const search *s, const stele_census *area)
{
    /* The more unlike it looks, the more proof it needs. */
    return area->writing > fmaxf(least_writing, area->contrast) * s->main.writing;
}

static bool is_bare(const search *s, const stele_census *area)
{
    return area->marks / s->main.marks + area->writing / s->main.writing < least_marks;
}

/* The main area, and any other fragment like it. false if nothing is written. */
static bool seed(search *s)
{
    g_autofree stele_census *areas = stele_census_take(&s->areas, &s->ground, &s->face);
    for (const stele_census *area = areas; area < areas + s->areas.count; area++)
        if (area->writing * sqrtf(area->cells) > s->main.writing * sqrtf(s->main.cells))
            s->main = *area;
    for (stele_census *area = areas; area < areas + s->areas.count; area++)
        area->is_face = is_written(s, area) &&
                        stele_colour_contrast(area->colour, s->main.colour) < like_contrast;
    admit(s, &s->areas, areas);
    return s->main.writing > 0;
}

/* A large bare area that damage parts from the writing is infill, however well its colour fits. */
static bool may_join(const search *s, const stele_census *area)
{
    if (area->is_face) return true;
    bool large = square_letters(s, area) > least_infill;
    bool parted = area->by_damage > s->ground.letter_height;
    if (is_bare(s, area)) return area->contrast < like_contrast && !(large && parted);
    bool embraced = !large && area->by_face + area->by_damage > area->outline / 3;
    return (is_written(s, area) && square_letters(s, area) > 2 * largest_blot) ||
           area->contrast < (parted || embraced ? parted_contrast : like_contrast);
}

/* Through the damage, and the areas that may join. */
static bool spread(search *s)
{
    g_autofree stele_census *areas = stele_census_take(&s->areas, &s->ground, &s->face);
    /* Lines count even where their area is mostly something else. */
    stele_plane open = stele_plane_blur(&s->ground.writing, s->ground.letter_height / 3);
    for (int i = 0; open.values && i < (int)stele_plane_area(&open); i++)
        open.values[i] = !s->areas.of[i] || may_join(s, &areas[s->areas.of[i]]) ||
                         (open.values[i] > s->main.writing / 2 &&
                          stele_face_contrast(&s->face, &s->ground, i) < parted_contrast);
    stele_parts joined;
    bool ok = stele_parts_find(&joined, &open);
    stele_plane_release(&open);
    if (!ok) return false;
    g_autofree stele_census *counts = stele_census_take(&joined, &s->ground, &s->face);
    admit(s, &joined, counts);
    free(joined.of);
    return true;
}

/* Damage that the face has not reached is on another stone, or another side, which is then to be
 * restored too. false if there is none. */
static bool follow_damage(search *s)
{
    bool any = false;
    g_autofree stele_census *areas = stele_census_take(&s->areas, &s->ground, &s->face);
    for (stele_census *area = areas + 1; area < areas + s->areas.count; area++) {
        area->is_face = area->by_stray_damage > s->ground.letter_height && !is_bare(s, area);
        any |= area->is_face;
    }
    admit(s, &s->areas, areas);
    return any;
}

static bool close_gaps(search *s)
{
    stele_plane rest = stele_plane_copy(&s->face.cells);
    for (size_t i = 0; rest.values && i < stele_plane_area(&rest); i++)
        rest.values[i] = s->ground.seen.values[i] > rest.values[i];
    stele_parts gaps;
    bool ok = stele_parts_find(&gaps, &rest);
    stele_plane_release(&rest);
    if (!ok) return false;
    g_autofree stele_census *counts = stele_census_take(&gaps, &s->ground, &s->face);
    for (stele_census *gap = counts + 1; gap < counts + gaps.count; gap++) {
        bool blot = gap->by_face > gap->by_damage && square_letters(s, gap) < largest_blot;
        gap->is_face = !gap->at_frame && (blot || gap->contrast < stain_contrast);
    }
    admit(s, &gaps, counts);
    free(gaps.of);
    return true;
}

/* Cells at the damage's rim are partly sound, and may show what is beside the face or a sliver of
 * backdrop. */
static bool settle_rim(search *s)
{
    stele_plane beside = stele_mean_where(&s->face.cells, &s->ground.seen, 1);
    if (!beside.values) return false;
    for (int i = 0; i < (int)stele_plane_area(&beside); i++)
        if (s->ground.seen.values[i] == 0)
            s->face.cells.values[i] = beside.values[i] > 0.5F &&
                                      stele_face_contrast(&s->face, &s->ground, i) < stain_contrast;
    stele_plane_release(&beside);
    return true;
}

static bool grow(search *s)
{
    if (!measure_face(s) || !spread(s)) return false;
    if (follow_damage(s) && !(measure_face(s) && spread(s))) return false;
    return measure_face(s) && close_gaps(s) && settle_rim(s);
}

/* The face on the overview's own grid, less its holes. */
static stele_plane enlarge(const search *s, const stele_overview *overview, float letter_height)
{
    const stele_plane *grid = &overview->share;
    stele_plane face =
        stele_plane_threshold(stele_plane_resize(&s->face.cells, grid->width, grid->height), 0.5F);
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
        stele_areas_find(&s.areas, &s.ground))
        s.face.cells = stele_plane_new(s.ground.seen.width, s.ground.seen.height);
    if (s.face.cells.values && !seed(&s))
        face = stele_plane_new(overview->share.width, overview->share.height);
    else if (s.face.cells.values && grow(&s))
        face = enlarge(&s, overview, letter_height);
    complete(&face, &overview->share);

    stele_ground_release(&s.ground);
    free(s.areas.of);
    stele_plane_release(&s.face.cells);
    for (int c = 0; c < 3; c++)
        stele_plane_release(&s.face.colour[c]);
    return face;
}
