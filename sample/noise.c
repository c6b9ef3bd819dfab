#include "sample/noise.h"

#include <glib.h>

#include "engine/random.h"

float ramp(float value, float from, float to)
{
    float t = (value - from) / (to - from);
    t = CLAMP(t, 0, 1);
    return t * t * (3 - 2 * t);
}

/* From -1 to 1. */
static float lattice(int x, int y, int seed)
{
    stele_random random = {(uint64_t)seed << 44 ^ (uint64_t)x << 22 ^ (uint64_t)y};
    return 2 * stele_random_uniform(&random) - 1;
}

static float octave(point at, int seed)
{
    /* Far from the origin, so that truncation rounds down. */
    at = (point){at.x + 4096, at.y + 4096};
    int x = (int)at.x, y = (int)at.y;
    float right = ramp(at.x - (float)x, 0, 1), down = ramp(at.y - (float)y, 0, 1);
    float above = (1 - right) * lattice(x, y, seed) + right * lattice(x + 1, y, seed);
    float below = (1 - right) * lattice(x, y + 1, seed) + right * lattice(x + 1, y + 1, seed);
    return (1 - down) * above + down * below;
}

float noise(point at, float size, int octaves, int seed)
{
    float sum = 0, power = 0, strength = 1;
    at = (point){0.5f * at.x / size, 0.5f * at.y / size};
    for (int i = 0; i < octaves; i++) {
        /* Turned as well as doubled, which hides the lattice. */
        at = (point){1.6f * at.x - 1.2f * at.y, 1.2f * at.x + 1.6f * at.y};
        sum += strength * octave(at, 16 * seed + i);
        power += strength * strength;
        strength *= 0.62f;
    }
    return 2.3f * sum / sqrtf(power);
}
