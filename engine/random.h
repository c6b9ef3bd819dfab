/* Seeded numbers that are the same on every machine (SplitMix64). */
#ifndef STELE_ENGINE_RANDOM_H
#define STELE_ENGINE_RANDOM_H

#include <math.h>
#include <stdint.h>

typedef struct {
    uint64_t state; /* Start it at the seed. */
} stele_random;

static inline uint64_t stele_random_bits(stele_random *random)
{
    uint64_t z = random->state += 0x9E3779B97F4A7C15u;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9u;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBu;
    return z ^ (z >> 31);
}

/* From 0 up to, but not including, 1. */
static inline float stele_random_uniform(stele_random *random)
{
    return (float)(stele_random_bits(random) >> 40) * 0x1p-24f;
}

/* From 0 to count - 1. */
static inline int stele_random_below(stele_random *random, int count)
{
    return (int)(stele_random_bits(random) % (uint64_t)count);
}

static inline float stele_random_normal(stele_random *random)
{
    float radius = sqrtf(-2 * logf(1 - stele_random_uniform(random)));
    return radius * cosf(2 * (float)M_PI * stele_random_uniform(random));
}

#endif
