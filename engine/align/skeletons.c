#include "engine/align/skeletons.h"

#include <math.h>

#include "kernels/integers.h"

// clang-format off
#define LINE(...) {sizeof((stele_point[]){__VA_ARGS__}) / sizeof(stele_point), {__VA_ARGS__}}
#define STEM LINE({.1, 0}, {.1, 1})
#define FOOT LINE({.08, .965}, {.52, .96})
#define LEGS LINE({.39, .02}, {.03, 1}), LINE({.38, .03}, {.73, 1})
#define CRESCENT LINE({.73, .11}, {.5, .02}, {.24, .1}, {.08, .35}, {.08, .64}, {.24, .89}, \
                      {.5, .98}, {.74, .9})
#define RING LINE({.5, .02}, {.32, .045}, {.13, .23}, {.06, .5}, {.13, .77}, {.31, .95}, \
                  {.48, .98}), \
             LINE({.42, .02}, {.59, .05}, {.77, .23}, {.84, .5}, {.77, .77}, {.58, .955}, {.4, .98})
#define BOWL LINE({.05, .03}, {.29, .035}, {.46, .14}, {.47, .34}, {.32, .49}, {.12, .52})
#define OVAL(y, r) LINE({.45, (y) - (r)}, {.12, (y) - .6 * (r)}, {.02, y}, {.12, (y) + .6 * (r)}, \
                        {.45, (y) + (r)}, {.78, (y) + .6 * (r)}, {.88, y}, \
                        {.78, (y) - .6 * (r)}, {.45, (y) - (r)})

const stele_skeleton stele_skeletons[] = {
    {U"AΑ", {LEGS, LINE({.19, .6}, {.57, .6})}},
    {U"BΒ", {STEM,
             LINE({.05, .03}, {.28, .035}, {.43, .13}, {.44, .3}, {.31, .43}, {.12, .46}),
             LINE({.14, .46}, {.36, .49}, {.51, .63}, {.51, .83}, {.34, .96}, {.05, .97})}},
    {U"D", {STEM, LINE({.05, .03}, {.36, .04}, {.63, .17}, {.76, .48}, {.65, .81}, {.37, .96},
                       {.05, .97})}},
    {U"EΕ", {STEM, LINE({.08, .035}, {.49, .035}), LINE({.1, .48}, {.45, .48}), FOOT}},
    {U"FϜ", {STEM, LINE({.08, .035}, {.5, .03}), LINE({.1, .48}, {.45, .48})}},
    {U"G", {LINE({.73, .11}, {.5, .02}, {.24, .1}, {.08, .35}, {.08, .64}, {.24, .89}, {.48, .98},
                 {.72, .92}),
            LINE({.71, .56}, {.71, .9})}},
    {U"HΗ", {STEM, LINE({.72, 0}, {.72, 1}), LINE({.1, .48}, {.72, .48})}},
    {U"IΙ", {LINE({.14, 0}, {.14, 1})}},
    {U"KΚ", {STEM, LINE({.6, .03}, {.12, .5}), LINE({.12, .48}, {.68, .98})}},
    {U"L", {STEM, FOOT}},
    {U"MΜ", {LINE({.19, .02}, {.04, 1}), LINE({.2, .04}, {.52, .95}), LINE({.53, .97}, {.85, .02}),
             LINE({.85, .04}, {1, 1})}},
    {U"NΝ", {LINE({.09, 0}, {.09, 1}), LINE({.11, .06}, {.72, .95}), LINE({.74, 0}, {.74, .98})}},
    {U"OΟ", {RING}},
    {U"PΡ", {STEM, BOWL}},
    {U"Q", {RING, LINE({.45, .98}, {.7, 1.1}, {.95, 1.18})}},
    {U"R", {STEM, BOWL, LINE({.28, .53}, {.45, .76}, {.66, 1})}},
    {U"S", {LINE({.46, .09}, {.28, .02}, {.11, .11}, {.1, .31}, {.26, .48}, {.42, .66}, {.41, .87},
                 {.23, .98}, {.02, .9})}},
    {U"TΤ", {LINE({.33, .06}, {.33, 1}), LINE({0, .04}, {.66, .03})}},
    {U"V", {LINE({.04, 0}, {.38, .96}), LINE({.73, 0}, {.38, .99})}},
    {U"W", {LINE({0, 0}, {.28, 1}), LINE({.28, 1}, {.55, 0}), LINE({.55, 0}, {.82, 1}),
            LINE({.82, 1}, {1.1, 0})}},
    {U"XΧ", {LINE({.07, 0}, {.63, 1}), LINE({.61, 0}, {.04, 1})}},
    {U"YΥ", {LINE({0, .02}, {.36, .5}), LINE({.72, .02}, {.36, .5}), LINE({.36, .5}, {.36, 1})}},
    {U"ZΖ", {LINE({0, .03}, {.65, .03}), LINE({.65, .03}, {0, .97}), LINE({0, .97}, {.68, .97})}},

    {U"Γ", {STEM, LINE({.1, .03}, {.62, .03})}},
    {U"Δ", {LEGS, LINE({.03, .97}, {.73, .97})}},
    {U"Θ", {RING, LINE({.2, .5}, {.7, .5})}},
    {U"Ξ", {LINE({0, .03}, {.68, .03}), LINE({.12, .5}, {.56, .5}), LINE({0, .97}, {.68, .97})}},
    {U"Π", {STEM, LINE({.7, .03}, {.7, 1}), LINE({.02, .03}, {.78, .03})}},
    {U"Σ", {LINE({0, .03}, {.66, .03}), LINE({0, .03}, {.38, .5}), LINE({.38, .5}, {0, .97}),
            LINE({0, .97}, {.66, .97})}},
    {U"Φ", {OVAL(.5, .28), LINE({.45, -.2}, {.45, 1.2})}},
    {U"Ψ", {LINE({0, .05}, {.1, .42}, {.4, .58}, {.7, .42}, {.8, .05}), LINE({.4, -.15}, {.4, 1.15})}},
    {U"Ω", {LINE({.28, .95}, {.07, .62}, {.1, .24}, {.45, .02}, {.8, .24}, {.83, .62}, {.62, .95}),
            LINE({0, .97}, {.28, .97}), LINE({.62, .97}, {.9, .97})}},

    /* C and the lunate sigma; lambda and the barless A. */
    {U"CΣ", {CRESCENT}},
    {U"AΛ", {LEGS}},
    /* Broad Roman letters: the open P, and an M of four slopes. */
    {U"P", {STEM, LINE({.05, .03}, {.3, .04}, {.46, .17}, {.44, .36}, {.3, .46})}},
    {U"MΜ", {LINE({.3, .02}, {0, 1}), LINE({.3, .02}, {.58, .97}), LINE({.58, .97}, {.86, .02}),
             LINE({.86, .02}, {1.16, 1})}},
    /* Narrow Roman letters, with short arms. */
    {U"E", {STEM, LINE({.05, .05}, {.36, .02}), LINE({.1, .48}, {.33, .46}),
            LINE({.05, .97}, {.37, .95})}},
    {U"F", {STEM, LINE({.05, .05}, {.38, 0}), LINE({.1, .48}, {.33, .46})}},
    {U"L", {STEM, LINE({.05, .96}, {.38, .98})}},
    {U"T", {LINE({.22, .05}, {.22, 1}), LINE({0, .06}, {.44, .01})}},
    {U"V", {LINE({.02, 0}, {.2, .6}, {.44, .98}), LINE({.64, 0}, {.58, .55}, {.44, .98})}},
    /* Greek on stone: a broken bar, an upright mu, a small omicron, and pi's short leg. */
    {U"Α", {LEGS, LINE({.2, .52}, {.38, .78}), LINE({.38, .78}, {.56, .52})}},
    {U"MΜ", {STEM, LINE({.1, .02}, {.5, .65}), LINE({.5, .65}, {.9, .02}), LINE({.9, 0}, {.9, 1})}},
    {U"OΟ", {LINE({.3, .2}, {.08, .29}, {0, .5}, {.08, .71}, {.3, .8}, {.52, .71}, {.6, .5},
                  {.52, .29}, {.3, .2})}},
    {U"Π", {STEM, LINE({.66, .03}, {.66, .55}), LINE({.1, .03}, {.7, .03})}},
    {U"Σ", {LINE({.02, .2}, {.66, 0}), LINE({.02, .2}, {.38, .5}), LINE({.38, .5}, {.02, .8}),
            LINE({.02, .8}, {.66, 1})}},
    /* Greek square letters. */
    {U"Σ", {STEM, LINE({.1, .03}, {.62, .03}), LINE({.1, .97}, {.62, .97})}},
    /* Greek bookhands, and the stones that follow them. */
    {U"Α", {LINE({.25, 0}, {.52, .5}, {.82, .97}),
            LINE({.42, .32}, {.15, .62}, {.02, .9}, {.25, .9}, {.58, .62})}},
    {U"Δ", {LINE({.28, -.05}, {.55, .4}, {.85, .95}), LINE({.42, .2}, {.03, .93}),
            LINE({0, .94}, {.88, .94})}},
    {U"EΕ", {CRESCENT, LINE({.08, .48}, {.68, .48})}},
    {U"Λ", {LINE({.25, 0}, {.52, .48}, {.8, .98}), LINE({.44, .33}, {.02, .98})}},
    {U"Μ", {LINE({.16, .03}, {.14, .6}, {0, 1}),
            LINE({.16, .08}, {.28, .62}, {.5, .88}, {.72, .62}, {.84, .08}),
            LINE({.84, .03}, {.86, .65}, {1.02, .98})}},
    {U"Ξ", {LINE({0, .03}, {.62, .03}), LINE({.55, .05}, {.22, .36}, {.48, .5}, {.05, .92}),
            LINE({.05, .95}, {.7, .97})}},
    {U"Ρ", {LINE({.1, 0}, {.1, 1.25}), LINE({.1, .04}, {.32, .03}, {.43, .2}, {.32, .4}, {.1, .45})}},
    {U"Υ", {LINE({0, .05}, {.25, .25}, {.4, .62}), LINE({.8, .05}, {.55, .25}, {.4, .62}),
            LINE({.4, .6}, {.4, 1.2})}},
    {U"Φ", {OVAL(.5, .42), LINE({.45, -.4}, {.45, 1.4})}},
    {U"Ω", {LINE({.16, .08}, {.02, .5}, {.1, .86}, {.3, .96}, {.5, .75}, {.55, .3}),
            LINE({.55, .3}, {.6, .75}, {.8, .96}, {1, .86}, {1.08, .5}, {.94, .08})}},
    /* Greek numerals. */
    {U"ϘϞ", {OVAL(.32, .3), LINE({.45, .62}, {.45, 1.1})}},
    {U"Ϛ", {CRESCENT, LINE({.5, .02}, {.9, .04})}},
};
// clang-format on

int stele_skeleton_find(uint32_t letter, int from)
{
    for (int i = from; i < STELE_SKELETONS; i++)
        for (const char32_t *own = stele_skeletons[i].letters; *own; own++)
            if (*own == letter) return i;
    return STELE_SKELETONS;
}

void stele_skeleton_bounds(const stele_skeleton *skeleton, stele_point *least, stele_point *most)
{
    *least = *most = skeleton->strokes[0].points[0];
    for (int i = 0; i < STELE_MOST_STROKES; i++)
        for (int j = 0; j < skeleton->strokes[i].count; j++) {
            stele_point at = skeleton->strokes[i].points[j];
            *least = (stele_point){fminf(least->x, at.x), fminf(least->y, at.y)};
            *most = (stele_point){fmaxf(most->x, at.x), fmaxf(most->y, at.y)};
        }
}

static float catmull_rom(float before, float from, float to, float after, float t)
{
    float cubic = 3 * (from - to) + after - before, square = 2 * before - 5 * from + 4 * to - after;
    return from + 0.5F * t * (to - before + t * (square + t * cubic));
}

stele_point stele_curve_at(const stele_curve *curve, float position)
{
    int last = curve->count - 1, span = stele_max(stele_min((int)position, last - 1), 0);
    const stele_point *before = &curve->points[stele_max(span - 1, 0)],
                      *from = &curve->points[span];
    const stele_point *to = from + 1, *after = &curve->points[stele_min(span + 2, last)];
    float t = position - (float)span;
    return (stele_point){catmull_rom(before->x, from->x, to->x, after->x, t),
                         catmull_rom(before->y, from->y, to->y, after->y, t)};
}
