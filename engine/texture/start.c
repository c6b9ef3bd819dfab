#include "engine/texture/start.h"

#include <math.h>

#include "engine/random.h"

/* The sound surface in a generous mask hides part of the damage's tone from each round. */
enum { ROUNDS = 3 };

void stele_start_from_noise(float *pixels, const stele_region *damage, int seed)
{
    stele_random random = {(uint64_t)seed};
    for (size_t i = 0; i < 3 * damage->area; i++)
        pixels[i] = stele_random_uniform(&random);
}

/* Only a pixel that is nearer the damage's light moves, or sound surface would become a halo. */
static void move_pixel(float *rgb, const float *from, const float *to)
{
    float nearer = 0;
    for (int c = 0; c < 3; c++)
        nearer += (from[c] - to[c]) * (2 * rgb[c] - from[c] - to[c]);
    for (int c = 0; nearer > 0 && c < 3; c++)
        rgb[c] = fminf(fmaxf(rgb[c] + to[c] - from[c], 0), 1);
}

static void move_pixels(float *pixels, const stele_region *damage, const stele_lighting *own,
                        const stele_lighting *surroundings)
{
    for (size_t i = 0; i < damage->run_count; i++) {
        stele_run run = damage->runs[i];
        for (int x = run.x0; x < run.x1; x++, pixels += 3) {
            float from[3] = {0}, to[3] = {0};
            stele_lighting_add(own, 1, run.y, x, x + 1, from);
            stele_lighting_add(surroundings, 1, run.y, x, x + 1, to);
            move_pixel(pixels, from, to);
        }
    }
}

stele_status stele_start_relight(float *pixels, const stele_region *damage,
                                 const stele_lighting *surroundings, float sigma, stele_error *err)
{
    stele_status status = STELE_OK;
    for (int round = 0; !status && round < ROUNDS; round++) {
        stele_overview overview = {0};
        stele_lighting own = {0};
        status = stele_overview_of_region(&overview, surroundings->width, surroundings->height,
                                          damage, pixels, err);
        if (!status) status = stele_lighting_measure(&own, &overview, sigma, err);
        if (!status) move_pixels(pixels, damage, &own, surroundings);
        stele_lighting_release(&own);
        stele_overview_release(&overview);
    }
    return status;
}
