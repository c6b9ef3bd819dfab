/* Smooth seeded noise over the plane, with a deviation of about 1. */
#ifndef STELE_SAMPLE_NOISE_H
#define STELE_SAMPLE_NOISE_H

#include "sample/alphabet.h"

/* Features are about `size` across; each further octave adds ones of half the size. */
float noise(point at, float size, int octaves, int seed);

/* 0 at `from`, rising smoothly to 1 at `to`, which may be the smaller. */
float ramp(float value, float from, float to);

#endif
