/* How an object's writing is laid out, measured from the letters whose boxes are known. */
#ifndef STELE_ENGINE_GLYPHS_LAYOUT_H
#define STELE_ENGINE_GLYPHS_LAYOUT_H

#include "engine/glyphs/glyphs.h"

/* A letter whose box is known. */
typedef struct {
    uint32_t letter;
    const stele_sign *sign; /* NULL if the reading does not have it. */
    stele_box box;
    float quality;
    bool given;   /* By the user, rather than by a search. */
    bool spotted; /* As its label is. */
} stele_specimen;

/* A line of writing. Lengths are in its field's pixels. */
typedef struct {
    int field;
    const stele_specimen *specimens; /* From left to right. With none, the rest means nothing. */
    int count;
    float height;
    float stretch;       /* Its letters' widths, over what this hand gives them at that height. */
    float level, slope;  /* Its middle is near y = level + slope x. */
    float gap, word_gap; /* Between boxes. */
} stele_course;

/* A letter's usual box, in line heights. */
typedef struct {
    uint32_t letter;
    float width, height;
    float bearings[2]; /* What it adds to the gaps on its left and its right. */
} stele_norm;

typedef struct {
    stele_course *courses; /* One for each of the reading's lines, then rows of other labels. */
    int course_count;
    stele_specimen *specimens;
    int specimen_count;
    stele_norm *norms;
    int norm_count;
    float width, gap, gap_spread; /* Over all letters, in line heights. */
} stele_layout;

bool stele_box_is_letter_shaped(stele_box box);

/* Whether the alignment has a box for a sign that rests on more than its neighbours' boxes. */
bool stele_sign_is_anchor(const stele_glyph_task *task, int sign);

/* The caller releases it. */
stele_layout stele_layout_measure(const stele_glyph_task *task);

void stele_layout_release(stele_layout *layout);

/* The width that a letter would have in that line. */
float stele_layout_width(const stele_layout *layout, const stele_course *course, uint32_t letter);

/* The gap that would be between two letters of one word in that line. */
float stele_layout_gap(const stele_layout *layout, const stele_course *course, uint32_t left,
                       uint32_t right);

/* Whether a box is of a size that one of its letters might have. */
bool stele_course_admits(const stele_course *course, stele_box box);

/* The y of a line's middle, which follows its nearer letters. */
float stele_course_middle(const stele_course *course, float x);

#endif
