#include "sample/alphabet.h"

#include <assert.h>

// clang-format off
#define CUT(weight, serifs, ...) \
    {weight, serifs, sizeof((point[]){__VA_ARGS__}) / sizeof(point), {__VA_ARGS__}}
#define STEM CUT(THICK, BOTH, {.1, 0}, {.1, 1})

static const glyph alphabet['Z' + 1] = {
    [' '] = {.26, {CUT(THIN, FIRST, {.13, .42}, {.14, .56})}},
    ['A'] = {.76, {CUT(THIN, LAST, {.39, .02}, {.03, 1}),
                   CUT(THICK, LAST, {.38, .03}, {.73, 1}),
                   CUT(THIN, BARE, {.19, .6}, {.57, .6})}},
    ['B'] = {.58, {STEM,
                   CUT(SWELL, BARE, {.05, .03}, {.28, .035}, {.43, .13}, {.44, .3}, {.31, .43},
                       {.12, .46}),
                   CUT(SWELL, BARE, {.14, .46}, {.36, .49}, {.51, .63}, {.51, .83}, {.34, .96},
                       {.05, .97})}},
    ['C'] = {.76, {CUT(SWELL, BOTH, {.73, .11}, {.5, .02}, {.24, .1}, {.08, .35}, {.08, .64},
                       {.24, .89}, {.5, .98}, {.74, .9})}},
    ['D'] = {.82, {STEM,
                   CUT(SWELL, BARE, {.05, .03}, {.36, .04}, {.63, .17}, {.76, .48}, {.65, .81},
                       {.37, .96}, {.05, .97})}},
    ['E'] = {.52, {STEM,
                   CUT(THIN, LAST, {.08, .035}, {.49, .035}),
                   CUT(THIN, LAST, {.1, .48}, {.45, .48}),
                   CUT(THIN, LAST, {.08, .965}, {.52, .96})}},
    ['F'] = {.5,  {STEM,
                   CUT(THIN, LAST, {.08, .035}, {.5, .03}),
                   CUT(THIN, LAST, {.1, .48}, {.45, .48})}},
    ['G'] = {.82, {CUT(SWELL, FIRST, {.73, .11}, {.5, .02}, {.24, .1}, {.08, .35}, {.08, .64},
                       {.24, .89}, {.48, .98}, {.72, .92}),
                   CUT(THICK, FIRST, {.71, .56}, {.71, .9})}},
    ['I'] = {.28, {CUT(THICK, BOTH, {.14, 0}, {.14, 1})}},
    ['L'] = {.5,  {STEM,
                   CUT(THIN, LAST, {.08, .965}, {.52, .96})}},
    ['M'] = {1.06, {CUT(THIN, LAST, {.19, .02}, {.04, 1}),
                    CUT(THICK, BARE, {.2, .04}, {.52, .95}),
                    CUT(THIN, BARE, {.53, .97}, {.85, .02}),
                    CUT(THICK, LAST, {.85, .04}, {1, 1})}},
    ['N'] = {.82, {CUT(THIN, BOTH, {.09, 0}, {.09, 1}),
                   CUT(THICK, BARE, {.11, .06}, {.72, .95}),
                   CUT(THIN, FIRST, {.74, 0}, {.74, .98})}},
    ['O'] = {.9,  {CUT(SWELL, BARE, {.5, .02}, {.32, .045}, {.13, .23}, {.06, .5}, {.13, .77},
                       {.31, .95}, {.48, .98}),
                   CUT(SWELL, BARE, {.42, .02}, {.59, .05}, {.77, .23}, {.84, .5}, {.77, .77},
                       {.58, .955}, {.4, .98})}},
    ['R'] = {.68, {STEM,
                   CUT(SWELL, BARE, {.05, .03}, {.29, .035}, {.46, .14}, {.47, .34}, {.32, .49},
                       {.12, .52}),
                   CUT(THICK, LAST, {.28, .53}, {.45, .76}, {.66, 1})}},
    ['S'] = {.5,  {CUT(SWELL, BOTH, {.46, .09}, {.28, .02}, {.11, .11}, {.1, .31}, {.26, .48},
                       {.42, .66}, {.41, .87}, {.23, .98}, {.02, .9})}},
    ['T'] = {.66, {CUT(THICK, LAST, {.33, .06}, {.33, 1}),
                   CUT(THIN, BOTH, {0, .04}, {.66, .03})}},
    ['V'] = {.76, {CUT(THICK, FIRST, {.04, 0}, {.38, .96}),
                   CUT(THIN, FIRST, {.73, 0}, {.38, .99})}},
    ['X'] = {.68, {CUT(THICK, BOTH, {.07, 0}, {.63, 1}),
                   CUT(THIN, BOTH, {.61, 0}, {.04, 1})}},
};
// clang-format on

const glyph *glyph_for(char capital)
{
    assert(capital >= ' ' && capital <= 'Z' && alphabet[(int)capital].width > 0);
    return &alphabet[(int)capital];
}
