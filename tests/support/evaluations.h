/* Metrics through the real `stele evaluate`. All of it is valid until the test ends. */
#ifndef STELE_TESTS_SUPPORT_EVALUATIONS_H
#define STELE_TESTS_SUPPORT_EVALUATIONS_H

#include "tests/support/program.h"
#include "tests/support/restorations.h"

/* The JSON that a run printed. Asserts that it succeeded. */
json_t *printed(program_result run);

/* truth may be NULL. */
json_t *evaluate(const raster *picture, const raster *truth, stele_box mask, const char *precision);

/* A copy, mixed with noise inside the box. */
raster disturbed(const raster *picture, stele_box box, uint64_t seed);

#endif
