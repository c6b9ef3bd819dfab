/* A field as the networks see it: in colour, at a sketch's scale, and at one contrast. So what is
 * learnt from one photograph carries over to another. */
#ifndef STELE_ENGINE_LEARNED_PLATE_H
#define STELE_ENGINE_LEARNED_PLATE_H

#include "engine/fill/fill.h"

/* A network's input is the first STELE_PLATE_INPUTS planes. Shares run from 0 to 1. */
enum {
    STELE_PLATE_COLOUR,                        /* Three planes, which are 0 where all is lost. */
    STELE_PLATE_LOST = STELE_PLATE_COLOUR + 3, /* The share that is damaged, and says nothing. */
    STELE_PLATE_WORN,                          /* The share that is damaged, but holds traces. */
    STELE_PLATE_GRAIN = STELE_PLATE_WORN,      /* For DeepFillv2: blank surface in the hole. */
    STELE_PLATE_INPUTS,
    STELE_PLATE_KNOWN = STELE_PLATE_INPUTS, /* The share that is face, and whose truth is known. */
    STELE_PLATE_TRUTH,                      /* Three planes; absent where that is the colour. */
    STELE_PLATE_PLANES = STELE_PLATE_TRUTH + 3,
};

typedef struct {
    stele_plane planes[STELE_PLATE_PLANES];
    float contrast;    /* A colour of 1, as the field's detail. */
    stele_plane blank; /* 1 on intact face that bears no mark. Absent until it is levelled. */
} stele_plate;

enum { STELE_PATCH_SIDE = 48 };

/* The middle of a patch. */
typedef struct {
    const stele_plate *plate;
    int x, y;
    float marks, blank; /* How strongly marked it is, and its blank share if that is known. */
} stele_patch_site;

typedef struct {
    stele_plate *items;
    int count;
} stele_plates;

/* `worn` has the field's size, and is 1 where its damage holds traces; NULL says that all of it
 * does. false when memory ran out. Always release it, with its set. */
bool stele_plate_make(stele_plate *out, const stele_field *field, const stele_plane *worn);

/* Makes it a pair to learn from. `truth` is the undamaged picture, in the frame and light of
 * `field`. If that has no mask, all of its face counts as worn. */
bool stele_plate_pair(stele_plate *plate, const stele_field *field, const stele_field *truth);

static inline bool stele_plate_is_pair(const stele_plate *plate)
{
    return plate->planes[STELE_PLATE_TRUTH].values;
}

/* The damaged share of the pixel at an index. */
static inline float stele_plate_damage(const stele_plate *plate, size_t at)
{
    return plate->planes[STELE_PLATE_LOST].values[at] + plate->planes[STELE_PLATE_WORN].values[at];
}

/* The bounds of the damage that lies in a box, which starts within the plate. */
stele_box stele_plate_damage_within(const stele_plate *plate, stele_box box);

/* Fills values as [y][x][count] from that many planes, with 0 past their edges. */
void stele_planes_cut(float *values, const stele_plane *planes, int count, stele_box box);

/* Boxes of one size, with sides that are multiples of 8, that cover a plate's damage. */
typedef struct {
    stele_box *cores; /* They do not overlap. For g_free. */
    int count, width, height;
} stele_tiles;

/* Each tile is its core, of at most `side`, and at least `margin` round it. */
stele_tiles stele_plate_tiles(const stele_plate *plate, int side, int margin);
stele_box stele_tile_box(const stele_tiles *tiles, int index);

/* Writes the core of a box, which `values` has whole as [y][x][3], into three planes. */
void stele_tile_paste(stele_plane colour[3], stele_box core, stele_box box, const float *values);

/* Sets the fill's detail, under the damage, from three planes of the plate's size. They are added
 * to its surface, if one has been laid. */
bool stele_plate_lay(stele_fill *fill, const stele_field *field, const stele_plate *plate,
                     const stele_plane colour[3]);

/* Accepts all zero, and leaves it so. */
void stele_plates_release(stele_plates *plates);

#endif
