#include "sample/stone.h"

#include <glib.h>

#include "sample/chisel.h"
#include "sample/noise.h"

/* In the stone's pixels. */
static const float letter_height = 112, line_pitch = 166, slab_thickness = 22;

static const float tilt = -0.008f; /* No photograph is quite level. */

stele_plane must(stele_plane plane)
{
    if (!plane.values) g_error("out of memory");
    return plane;
}

static void cut_text(stele_plane *cuts, const stone_design *design, stele_random *random)
{
    float count = (float)g_strv_length((char **)design->lines);
    line_place place = {
        .middle = {0.5f * (float)cuts->width,
                   0.5f * ((float)cuts->height - letter_height - (count - 1) * line_pitch)},
        .height = letter_height,
        .most_width = 0.85f * (float)cuts->width,
        .slope = tilt,
    };
    for (const char *const *line = design->lines; *line; line++) {
        cut_line(cuts, *line, place, random);
        place.middle.y += line_pitch;
    }
    stele_plane_replace(cuts, must(stele_plane_blur(cuts, 0.9f))); /* Time blunts the edges. */
}

/* Limestone is pitted in drifts, and the pits and chips have ragged outlines. */
static float hollow_at(point at, float cut, int seed)
{
    float drift = noise(at, 260, 2, seed);
    float pores = ramp(noise(at, 5, 2, seed + 1) + 0.3f * drift, 1.9f, 2.9f);
    float pits = ramp(noise(at, 17, 4, seed + 2) + 0.2f * drift, 2.25f, 3.1f);
    float chips = cut > 0.02f ? ramp(noise(at, 16, 3, seed + 3), 0.7f, 2.0f) : 0;
    return 1.3f * pores + 3.5f * pits + 2.2f * chips * ramp(cut, 0.02f, 1.2f);
}

static void dress_pixel(stone *slab, size_t index, point at, float near_cuts, int seed)
{
    float cut = slab->cuts.values[index] * (0.8f + 0.08f * noise(at, 70, 2, seed + 4));
    float hollow = hollow_at(at, near_cuts, seed);
    /* The claw chisel that dressed the face left faint slanting furrows. */
    point raked = {0.08f * (at.x - 0.6f * at.y), 0.6f * at.x + at.y};
    float roughness = 1 + 0.3f * noise(at, 200, 3, seed + 5);
    float face = 0.75f * noise(at, 110, 5, seed + 6) + 0.07f * noise(raked, 6, 2, seed + 7) +
                 0.1f * roughness * noise(at, 3.5f, 2, seed + 8);
    slab->relief.values[index] = face - fmaxf(cut, hollow) - 0.3f * fminf(cut, hollow);

    /* Water ran down the face, and dirt stayed in whatever is sunk. */
    point streaked = {at.x, 0.14f * at.y};
    float cloud = noise(at, 330, 7, seed + 9), speckle = noise(at, 4, 2, seed + 10);
    float stain = ramp(cloud + 0.5f * noise(streaked, 45, 4, seed + 11) + 0.2f * speckle, 0, 2.8f);
    float dirt = ramp(cut + hollow, 0.5f, 6);
    slab->tone.values[index] = 0.58f * (1 - 0.34f * stain) * (1 - 0.14f * dirt) *
                               (1 + 0.055f * speckle + 0.045f * noise(at, 36, 4, seed + 12));
    slab->rust.values[index] = 0.45f + 0.15f * noise(at, 280, 6, seed + 13) + 0.3f * dirt;
}

/* Rounds and chips the slab's edges, and puts dark cloth beyond them. */
static void edge_pixel(stone *slab, size_t index, point at, int seed)
{
    point half = {0.5f * (float)slab->relief.width, 0.5f * (float)slab->relief.height};
    point off = {at.x - half.x, at.y - half.y};
    float side = half.x - 36 - fabsf(off.x + tilt * off.y);
    float end = half.y - 32 - fabsf(off.y - tilt * off.x);
    float inside = fminf(fminf(side, end), 0.6f * (side + end) - 16);
    if (inside > 90) return;

    float breakage = ramp(noise(at, 130, 4, seed + 14), 0.1f, 2.4f);
    inside -= 15 * breakage + 0.9f * noise(at, 22, 4, seed + 15);
    float bevel = ramp(inside, 10 + 50 * breakage, -10), beyond = ramp(inside, 1.5f, -1.5f);
    float *relief = &slab->relief.values[index], *tone = &slab->tone.values[index];
    *relief -= bevel * (0.8f * slab_thickness + 1.1f * noise(at, 14, 3, seed + 16));
    *relief += beyond * (-2 * slab_thickness - *relief);
    *tone += beyond * (0.05f + 0.002f * noise(at, 3, 1, seed + 17) - *tone);
    slab->rust.values[index] *= 1 - beyond;
}

stone stone_carve(const stone_design *design)
{
    int width = FINENESS * design->width, height = FINENESS * design->height;
    stone slab = {must(stele_plane_new(width, height)), must(stele_plane_new(width, height)),
                  must(stele_plane_new(width, height)), must(stele_plane_new(width, height))};
    stele_random random = {(uint64_t)design->seed};
    cut_text(&slab.cuts, design, &random);

    stele_plane near_cuts = must(stele_plane_blur(&slab.cuts, 3));
#pragma omp parallel for
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            size_t index = (size_t)y * (size_t)width + (size_t)x;
            point at = {(float)x, (float)y};
            dress_pixel(&slab, index, at, near_cuts.values[index], 100 * design->seed);
            if (design->whole) edge_pixel(&slab, index, at, 100 * design->seed);
        }
    stele_plane_release(&near_cuts);
    return slab;
}

void stone_release(stone *slab)
{
    stele_plane_release(&slab->cuts);
    stele_plane_release(&slab->relief);
    stele_plane_release(&slab->tone);
    stele_plane_release(&slab->rust);
}
