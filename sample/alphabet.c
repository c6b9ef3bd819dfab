#include "sample/alphabet.h"

#include <assert.h>

/* How each stroke of a letter's skeleton is cut. The sample needs no other letters. */
static const struct {
    float width;
    struct {
        stroke_weight weight;
        int serifs;
    } cuts[STELE_MOST_STROKES];
} finishes['Z' + 1] = {
    ['A'] = {.76F, {{THIN, LAST}, {THICK, LAST}, {THIN, BARE}}},
    ['B'] = {.58F, {{THICK, BOTH}, {SWELL, BARE}, {SWELL, BARE}}},
    ['C'] = {.76F, {{SWELL, BOTH}}},
    ['D'] = {.82F, {{THICK, BOTH}, {SWELL, BARE}}},
    ['E'] = {.52F, {{THICK, BOTH}, {THIN, LAST}, {THIN, LAST}, {THIN, LAST}}},
    ['F'] = {.5F, {{THICK, BOTH}, {THIN, LAST}, {THIN, LAST}}},
    ['G'] = {.82F, {{SWELL, FIRST}, {THICK, FIRST}}},
    ['I'] = {.28F, {{THICK, BOTH}}},
    ['L'] = {.5F, {{THICK, BOTH}, {THIN, LAST}}},
    ['M'] = {1.06F, {{THIN, LAST}, {THICK, BARE}, {THIN, BARE}, {THICK, LAST}}},
    ['N'] = {.82F, {{THIN, BOTH}, {THICK, BARE}, {THIN, FIRST}}},
    ['O'] = {.9F, {{SWELL, BARE}, {SWELL, BARE}}},
    ['R'] = {.68F, {{THICK, BOTH}, {SWELL, BARE}, {THICK, LAST}}},
    ['S'] = {.5F, {{SWELL, BOTH}}},
    ['T'] = {.66F, {{THICK, LAST}, {THIN, BOTH}}},
    ['V'] = {.76F, {{THICK, FIRST}, {THIN, FIRST}}},
    ['X'] = {.68F, {{THICK, BOTH}, {THIN, BOTH}}},
};

glyph glyph_for(char capital)
{
    if (capital == ' ') return (glyph){.26F, {{THIN, FIRST, {2, {{.13F, .42F}, {.14F, .56F}}}}}};
    assert(capital >= 'A' && capital <= 'Z' && finishes[(int)capital].width > 0);
    const stele_skeleton *skeleton = &stele_skeletons[stele_skeleton_find(capital, 0)];
    glyph letter = {.width = finishes[(int)capital].width};
    for (int i = 0; i < STELE_MOST_STROKES; i++)
        letter.strokes[i] = (stroke){finishes[(int)capital].cuts[i].weight,
                                     finishes[(int)capital].cuts[i].serifs, skeleton->strokes[i]};
    return letter;
}
