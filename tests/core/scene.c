#include "tests/core/scene.h"

#include <stdio.h>
#include <stdlib.h>

#include "engine/random.h"
#include "kernels/integers.h"

void *must_allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory) abort();
    return memory;
}

void must_succeed(stele_status status, const stele_error *err)
{
    if (!status) return;
    fprintf(stderr, "%s\n", err->detail);
    exit(EXIT_FAILURE);
}

stele_backend *must_open(bool gpu)
{
    stele_error err = {0};
#ifdef STELE_BARE_HOST
    snprintf(err.detail, sizeof err.detail, "this build has no CPU back end");
    stele_backend *backend = gpu ? stele_cuda_open(0, err.detail) : NULL;
#else
    stele_backend *backend = gpu ? stele_cuda_open(0, err.detail) : stele_cpu_open(err.detail);
#endif
    must_succeed(backend ? STELE_OK : STELE_ERR_DEVICE, &err);
    return backend;
}

stele_rgb scene_texture(int width, int height, uint64_t seed)
{
    stele_rgb picture = {width, height,
                         must_allocate((size_t)width * (size_t)height, 3 * sizeof(float))};
    stele_random random = {seed};
    float across = stele_random_uniform(&random), down = stele_random_uniform(&random);
    float grain = 0.05f + 0.3f * stele_random_uniform(&random), *value = picture.values;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            float stripes = 0.2f * sinf(across * (float)x + down * (float)y);
            for (int c = 0; c < 3; c++)
                *value++ = 0.55f - 0.05f * (float)c + stripes +
                           grain * (stele_random_uniform(&random) - 0.5f);
        }
    return picture;
}

stele_region *scene_scratches(int width, int height, int count, int thickness, uint64_t seed)
{
    stele_random random = {seed};
    stele_region *all = stele_region_new();
    for (int i = 0; i < count; i++) {
        int x = stele_random_below(&random, width), y = stele_random_below(&random, height);
        int length = 1 + stele_random_below(&random, stele_max(height / 2, 1));
        float slope = 4 * stele_random_uniform(&random) - 2;
        stele_region *scratch = stele_region_new();
        for (int down = 0; down < length; down++) {
            int left = x + (int)(slope * (float)down);
            stele_region_add(scratch, y + down, left, left + thickness);
        }
        stele_region_replace(&all, stele_region_union(all, scratch));
        stele_region_free(scratch);
    }
    stele_region_replace(&all, stele_region_clip(all, (stele_box){0, 0, width, height}));
    return all;
}

scene scene_seeded(int width, int height, int scratches, int thickness, uint64_t seed)
{
    return (scene){
        .picture = scene_texture(width, height, seed),
        .exemplars = {scene_texture(37, 21, seed + 1000), scene_texture(18, 35, seed + 2000)},
        .exemplar_count = 2,
        .damage = scene_scratches(width, height, scratches, thickness, seed),
        .problem = {.layer_weights = {1, 1, 1, 1, 1}},
    };
}

const stele_mesa_problem *scene_pose(scene *s, stele_vgg *vgg)
{
    for (int e = 0; e < s->exemplar_count; e++) {
        stele_canvas canvas = stele_rgb_canvas(&s->exemplars[e]);
        stele_error err;
        stele_grams_release(&s->targets[e]);
        must_succeed(
            stele_grams_measure(&s->targets[e], vgg, &canvas, NULL, STELE_TAPS, NULL, &err), &err);
    }
    s->problem.canvas = stele_rgb_canvas(&s->picture);
    s->problem.damage = s->damage;
    s->problem.offset = s->offset;
    s->problem.targets = s->targets;
    s->problem.target_count = s->exemplar_count;
    return &s->problem;
}

size_t scene_size(const scene *s)
{
    return s->damage->area * 3;
}

float *scene_pixels(const scene *s)
{
    float *pixels = must_allocate(scene_size(s), sizeof(float));
    stele_rgb_gather(pixels, &s->picture, s->damage);
    return pixels;
}

void scene_release(scene *s)
{
    for (int e = 0; e < s->exemplar_count; e++) {
        free(s->exemplars[e].values);
        stele_grams_release(&s->targets[e]);
    }
    free(s->picture.values);
    free(s->offset);
    stele_region_free(s->damage);
}
