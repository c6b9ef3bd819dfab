/* A folder of image.ppm, mask.ppm and exemplar-1.ppm onward, as a scene. Netpbm, because a bare GPU
 * host has no library for anything else. */
#ifndef STELE_TESTS_BENCH_CASE_H
#define STELE_TESTS_BENCH_CASE_H

#include "tests/core/scene.h"

/* With the paper's settings and equal weights. Exits if the folder cannot be read. */
scene case_read(const char *folder);

#endif
