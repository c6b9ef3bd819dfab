/* Seeded problems for the numerical core. Like all of tests/core, this needs only libc, so that it
 * serves the unit tests and a bare GPU host alike. */
#ifndef STELE_TESTS_CORE_SCENE_H
#define STELE_TESTS_CORE_SCENE_H

#include "engine/mesa/loss.h"

enum { SCENE_MOST_EXEMPLARS = 8 };

typedef struct {
    stele_rgb picture, exemplars[SCENE_MOST_EXEMPLARS];
    int exemplar_count;
    stele_region *damage;
    float *offset; /* May be NULL. */
    /* The weights and the three switches; scene_pose fills in the rest. */
    stele_mesa_problem problem;
    stele_grams targets[SCENE_MOST_EXEMPLARS];
} scene;

/* calloc that exits on failure. */
void *must_allocate(size_t count, size_t size);

/* Exits with the error's text unless status is STELE_OK. */
void must_succeed(stele_status status, const stele_error *err);

/* The CPU or the first GPU. Exits with the reason if it does not open. */
stele_backend *must_open(bool gpu);

/* Stripes and grain, different for each seed. */
stele_rgb scene_texture(int width, int height, uint64_t seed);

/* Straight scratches `thickness` wide, which may run off the edges. Never empty. */
stele_region *scene_scratches(int width, int height, int count, int thickness, uint64_t seed);

/* With two exemplars of other sizes, equal weights and the paper's settings. */
scene scene_seeded(int width, int height, int scratches, int thickness, uint64_t seed);

/* Measures the exemplars and completes the problem, which then points into the scene. */
const stele_mesa_problem *scene_pose(scene *s, stele_vgg *vgg);

/* How many variables the scene has, and their start, for free(). */
size_t scene_size(const scene *s);
float *scene_pixels(const scene *s);

void scene_release(scene *s);

#endif
