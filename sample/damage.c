#include "sample/damage.h"

#include <glib.h>

#include "sample/chisel.h"
#include "sample/noise.h"

enum { SEED = 9000 };

/* In the stone's pixels. */
typedef struct {
    point middle, radius;
} oval;

static const oval patches[] = {
    {{1215, 365}, {190, 98}},
    {{520, 835}, {165, 100}},
};

static const oval flake = {{812, 1020}, {160, 88}};

static const stroke scratches[] = {
    {THIN, BARE, {4, {{250, 230}, {400, 345}, {590, 520}, {700, 650}}}},
    {THIN, BARE, {4, {{1010, 1075}, {1190, 905}, {1370, 775}, {1600, 640}}}},
    {THIN, BARE, {3, {{1240, 1090}, {1370, 975}, {1520, 880}}}},
};

/* From 0 outside a patch to 1 well within it. */
static float weathering_at(point at)
{
    float nearest = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(patches); i++)
        nearest = fminf(nearest, hypotf((at.x - patches[i].middle.x) / patches[i].radius.x,
                                        (at.y - patches[i].middle.y) / patches[i].radius.y));
    return nearest > 1.5f ? 0 : ramp(nearest + 0.11f * noise(at, 75, 5, SEED), 1, 0.8f);
}

/* The skin has crumbled to a sugary crust, and taken the upper part of each groove with it. */
static float weather_pixel(stone *slab, size_t index, point at)
{
    float share = weathering_at(at);
    if (share == 0) return 0;
    float crumbs = noise(at, 5.5f, 2, SEED + 1);
    slab->relief.values[index] += share * (0.15f * slab->cuts.values[index] + 0.7f * crumbs - 1.5f);
    slab->tone.values[index] *= 1 + share * (0.06f + 0.13f * crumbs);
    slab->rust.values[index] -= 0.1f * share;
    return share;
}

/* A point skips as it drags, and bares paler stone. */
static float scratch_pixel(stone *slab, size_t index, point at, float groove)
{
    if (groove <= 0) return 0;
    float depth = groove - 1.3f + 0.75f * noise(at, 26, 4, SEED + 2);
    float share = ramp(depth, 0, 1.3f) * ramp(groove, 0, 1);
    slab->relief.values[index] -= 0.45f * share * depth;
    slab->tone.values[index] += share * (0.8f - slab->tone.values[index]);
    slab->rust.values[index] *= 1 - 0.6f * share;
    return share;
}

/* A flake has split off deeper than the letters were cut, so nothing of them is left. */
static float flake_pixel(stone *slab, size_t index, point at)
{
    float across = fabsf(at.x - flake.middle.x) / flake.radius.x;
    float down = fabsf(at.y - flake.middle.y) / flake.radius.y;
    if (fmaxf(across, down) > 1.5f) return 0;
    float away = cbrtf(powf(across, 3) + powf(down, 3)) + 0.08f * noise(at, 48, 4, SEED + 3);
    float share = ramp(away, 1, 0.92f);
    float floor = -5 - 7 * ramp(away, 1, 0.3f) + 2.4f * noise(at, 60, 5, SEED + 4);
    slab->relief.values[index] += share * (slab->cuts.values[index] + floor);
    slab->tone.values[index] += share * (0.7f - slab->tone.values[index]);
    slab->rust.values[index] *= 1 - 0.5f * share;
    return share;
}

stele_plane stone_damage(stone *slab)
{
    int width = slab->relief.width, height = slab->relief.height;
    stele_plane harm = must(stele_plane_new(width, height));
    for (size_t i = 0; i < G_N_ELEMENTS(scratches); i++)
        cut_stroke(&harm, &scratches[i], 105);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            size_t index = (size_t)y * (size_t)width + (size_t)x;
            point at = {(float)x, (float)y};
            float scratched = scratch_pixel(slab, index, at, harm.values[index]);
            harm.values[index] = scratched + weather_pixel(slab, index, at);
            harm.values[index] += flake_pixel(slab, index, at);
        }

    /* A little wider than the harm, as a person would paint it. */
    stele_plane_replace(&harm, stele_plane_blur(&harm, 2.5f));
    stele_plane_replace(&harm, stele_plane_resize(&harm, width / FINENESS, height / FINENESS));
    harm = must(harm);
    for (size_t i = 0; i < stele_plane_area(&harm); i++)
        harm.values[i] = harm.values[i] > 0.04f ? 1 : 0;
    return harm;
}
