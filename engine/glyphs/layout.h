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
} stele_known_letter;

/* A line of writing. Lengths are in its field's pixels. */
typedef struct {
    int field;
    const stele_known_letter *letters; /* From left to right. With none, the rest means nothing. */
    int count;
    float height;
    float stretch;       /* Its letters' widths, over what this hand gives them at that height. */
    float level, slope;  /* Its middle is near y = level + slope x. */
    float gap, word_gap; /* Between boxes. */
} stele_written_line;

/* The usual box of one letter of the alphabet, in line heights. */
typedef struct {
    uint32_t letter;
    float width, height;
    float bearings[2]; /* What it adds to the gaps on its left and its right. */
} stele_letter_metrics;

typedef struct {
    stele_written_line *lines; /* One for each of the reading's lines, then rows of other labels. */
    int line_count;
    stele_known_letter *letters;
    int letter_count;
    stele_letter_metrics *metrics;
    int metrics_count;
    float width, gap, gap_spread; /* Over all letters, in line heights. */
} stele_text_layout;

/* The caller releases it. */
stele_text_layout stele_layout_measure(const stele_glyph_task *task);

void stele_layout_release(stele_text_layout *layout);

/* The width that a letter would have in that line. */
float stele_layout_width(const stele_text_layout *layout, const stele_written_line *line,
                         uint32_t letter);

/* The gap that would be between two letters of one word in that line. */
float stele_layout_gap(const stele_text_layout *layout, const stele_written_line *line,
                       uint32_t left, uint32_t right);

/* Whether a box is of a size that one of its letters might have. */
bool stele_line_admits(const stele_written_line *line, stele_box box);

/* The y of a line's middle, which follows its nearer letters. */
float stele_line_middle(const stele_written_line *line, float x);

#endif
