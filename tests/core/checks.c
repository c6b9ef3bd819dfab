#include "tests/core/checks.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/random.h"
#include "tests/core/training.h"

verdict judge(bool passed, const char *format, ...)
{
    verdict v = {.passed = passed};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(v.figures, sizeof v.figures, format, arguments);
    va_end(arguments);
    return v;
}

static stele_vgg *open_vgg(stele_backend *backend, const stele_vgg_weights *weights,
                           stele_type type)
{
    stele_vgg *vgg;
    stele_error err;
    must_succeed(stele_vgg_open(&vgg, backend, weights, type, &err), &err);
    return vgg;
}

evaluation engine_evaluate(scene *s, stele_vgg *vgg)
{
    evaluation out = {.gradient = must_allocate(scene_size(s), sizeof(float))};
    float *pixels = scene_pixels(s);
    stele_loss *loss;
    stele_error err;
    must_succeed(stele_loss_open(&loss, vgg, scene_pose(s, vgg), NULL, &err), &err);
    must_succeed(stele_loss_probe(loss, pixels, &out.loss, out.gradient, &err), &err);
    for (int tap = 0; tap < STELE_TAPS; tap++)
        out.layers[tap] = stele_loss_layers(loss)[tap].loss_last;
    stele_loss_close(loss);
    free(pixels);
    return out;
}

static double dot(const float *a, const float *b, size_t size)
{
    double sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += (double)a[i] * b[i];
    return sum;
}

verdict check_agreement(evaluation got, const evaluation *want, size_t size, stele_type type)
{
    double worst = fabs(got.loss / want->loss - 1);
    for (int tap = 0; tap < STELE_TAPS; tap++) {
        double off = got.layers[tap] == want->layers[tap]
                         ? 0
                         : fabs(got.layers[tap] / want->layers[tap] - 1);
        if (!(off <= worst)) worst = off;
    }
    double gg = dot(got.gradient, got.gradient, size),
           ww = dot(want->gradient, want->gradient, size);
    double gw = dot(got.gradient, want->gradient, size);
    double error = sqrt(fabs(gg - 2 * gw + ww) / ww), cosine = gw / sqrt(gg * ww);
    free(got.gradient);
    bool passed = type == STELE_F32 ? worst < 1e-3 && error < 1e-3
                                    : worst < 0.05 && cosine > 0.99 && error < 0.15;
    return judge(passed, "%s: losses off by %.1e, gradient by %.1e, cosine %.5f",
                 type == STELE_F32 ? "fp32" : "bf16", worst, error, cosine);
}

/* Runs through the settings as the seed counts up. */
static void vary_settings(scene *s, int seed)
{
    stele_random random = {(uint64_t)seed};
    s->problem.over_damage = seed & 1;
    s->problem.relative = seed & 2;
    s->problem.mean_of_targets = seed & 4;
    if (seed % 3 == 0) return;
    /* Some leave out deep taps, or the middle ones. */
    for (int tap = 1; tap < STELE_TAPS; tap++)
        s->problem.layer_weights[tap] = stele_random_below(&random, 3);
    s->offset = must_allocate(scene_size(s), sizeof(float));
    for (size_t i = 0; i < scene_size(s); i++)
        s->offset[i] = 0.2f * stele_random_uniform(&random) - 0.1f;
}

/* In fp32, and in bf16 where the device has it. Frees the scene and the weights. */
static verdict against_oracle(stele_backend *backend, scene *s, stele_vgg_weights *weights)
{
    evaluation want = oracle_evaluate(s, weights);
    verdict all = {.passed = true};
    for (stele_type type = STELE_F32; type <= stele_backend_device(backend)->fastest; type++) {
        stele_vgg *vgg = open_vgg(backend, weights, type);
        verdict one = check_agreement(engine_evaluate(s, vgg), &want, scene_size(s), type);
        all = judge(all.passed && one.passed, "%s%s; ", all.figures, one.figures);
        stele_vgg_close(vgg);
    }
    free(want.gradient);
    free(weights);
    scene_release(s);
    return all;
}

static verdict check_sparse_against_dense(stele_backend *backend, int seed)
{
    stele_random random = {(uint64_t)seed};
    int width = 5 + stele_random_below(&random, 90), height = 5 + stele_random_below(&random, 50);
    if (seed == 0) width = height = 5;
    scene s = scene_seeded(width, height, 2 + seed % 4, 1 + seed % 7, (uint64_t)seed);
    if (seed == 1)
        stele_region_replace(&s.damage, stele_region_box((stele_box){0, 0, width, height}));
    vary_settings(&s, seed);
    return against_oracle(backend, &s, stele_vgg_seeded(16, 1 + seed % 2, (uint64_t)seed));
}

static verdict check_full_width(stele_backend *backend, int seed)
{
    scene s = scene_seeded(35, 33, 3, 4, (uint64_t)seed);
    s.problem.over_damage = seed & 1;
    return against_oracle(backend, &s, stele_vgg_seeded(64, 4 - seed % 2, (uint64_t)seed));
}

static verdict check_window_seams(stele_backend *backend, int seed)
{
    /* Two windows, side by side or one above the other, which meet at 336. */
    bool wide = seed & 2;
    scene s = scene_seeded(wide ? 661 : 17, wide ? 17 : 661, 1, 1, (uint64_t)seed);
    stele_box hole = wide ? (stele_box){322, 3, 9, 7} : (stele_box){3, 331, 7, 9};
    stele_region_replace(&s.damage, stele_region_box(hole));
    s.problem.over_damage = seed & 1;
    return against_oracle(backend, &s, stele_vgg_seeded(16, 1, (uint64_t)seed));
}

static verdict check_finite_differences(stele_backend *backend, int seed)
{
    scene s = scene_seeded(51, 37, 4, 5, (uint64_t)seed);
    vary_settings(&s, seed);
    stele_vgg_weights *weights = stele_vgg_seeded(16, 2, (uint64_t)seed);
    stele_vgg *vgg = open_vgg(backend, weights, STELE_F32);
    size_t size = scene_size(&s);
    float *start = scene_pixels(&s), *moved = scene_pixels(&s), *direction = scene_pixels(&s);
    float *gradient = scene_pixels(&s);
    stele_loss *loss;
    stele_error err;
    double values[2];
    must_succeed(stele_loss_open(&loss, vgg, scene_pose(&s, vgg), NULL, &err), &err);
    must_succeed(stele_loss_probe(loss, start, values, gradient, &err), &err);

    /* Downhill on the whole, since across the slope the change would drown in rounding. */
    stele_random random = {(uint64_t)seed};
    for (size_t i = 0; i < size; i++)
        direction[i] = 0.004f * copysignf(stele_random_uniform(&random), gradient[i]);
    double predicted = 2 * dot(gradient, direction, size);
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < size; i++)
            moved[i] = start[i] + (side ? direction[i] : -direction[i]);
        must_succeed(stele_loss_probe(loss, moved, &values[side], gradient, &err), &err);
    }
    double off = fabs((values[1] - values[0]) / predicted - 1);

    stele_loss_close(loss);
    stele_vgg_close(vgg);
    free(start), free(moved), free(direction), free(gradient), free(weights);
    scene_release(&s);
    return judge(off < 0.01, "the slope is off by %.1e", off);
}

/* The best pixels, for free(). */
static float *restore(stele_mesa_result *result, scene *s, stele_vgg *vgg, int iterations)
{
    float *pixels = scene_pixels(s);
    stele_lbfgs_limits limits = {.iterations = iterations};
    stele_error err;
    must_succeed(stele_mesa_run(result, pixels, vgg, scene_pose(s, vgg), &limits, NULL, &err),
                 &err);
    free(result->optimizer.losses);
    return pixels;
}

static verdict check_descent(stele_backend *backend, int seed)
{
    scene s = scene_seeded(70, 53, 6, 9, (uint64_t)seed);
    s.problem.over_damage = s.problem.relative = true;
    /* An odd seed has a black exemplar, which drives the pixels against their bound. */
    s.exemplar_count -= seed & 1;
    if (seed & 1) {
        free(s.exemplars[1].values);
        memset(s.exemplars[0].values, 0, sizeof(float) * 3 * 37 * 21);
    }
    stele_vgg_weights *weights = stele_vgg_seeded(32, 1, (uint64_t)seed);
    stele_vgg *vgg = open_vgg(backend, weights, stele_backend_device(backend)->fastest);
    stele_mesa_result result;
    float *pixels = restore(&result, &s, vgg, 40), *gradient = scene_pixels(&s);

    bool bounded = true;
    for (size_t i = 0; i < scene_size(&s); i++)
        bounded = bounded && pixels[i] >= 0 && pixels[i] <= 1;
    stele_loss *loss;
    stele_error err;
    double actual;
    must_succeed(stele_loss_open(&loss, vgg, &s.problem, NULL, &err), &err);
    must_succeed(stele_loss_probe(loss, pixels, &actual, gradient, &err), &err);
    stele_loss_close(loss);
    stele_vgg_close(vgg);
    free(pixels), free(gradient), free(weights);
    scene_release(&s);

    stele_lbfgs_result run = result.optimizer;
    return judge(bounded && actual == run.loss_last && run.loss_last < 0.6 * run.loss_first,
                 "%g to %g in %d steps and %d evaluations; the result's own loss is %g",
                 run.loss_first, run.loss_last, run.iterations, run.evaluations, actual);
}

static verdict check_repeats(stele_backend *backend, int seed)
{
    scene s = scene_seeded(90, 61, 5, 7, (uint64_t)seed);
    vary_settings(&s, seed);
    stele_vgg_weights *weights = stele_vgg_seeded(32, 1, (uint64_t)seed);
    stele_vgg *vgg = open_vgg(backend, weights, stele_backend_device(backend)->fastest);
    stele_mesa_result result;
    float *first = restore(&result, &s, vgg, 25);
    for (int tap = 0; tap < STELE_TAPS; tap++)
        s.problem.layer_weights[tap] *= 1e-6;
    float *second = restore(&result, &s, vgg, 25);
    size_t differing = 0;
    for (size_t i = 0; i < scene_size(&s); i++)
        differing += first[i] != second[i];
    stele_vgg_close(vgg);
    free(first), free(second), free(weights);
    scene_release(&s);
    return judge(!differing && result.optimizer.iterations == 25,
                 "%zu values differ after %d steps with the weights scaled by a millionth",
                 differing, result.optimizer.iterations);
}

const core_check core_checks[] = {
    {"sparse against dense", check_sparse_against_dense, 24},
    {"VGG19 and VGG16 at full width", check_full_width, 2},
    {"seams between windows", check_window_seams, 4},
    {"finite differences", check_finite_differences, 8},
    {"descent within bounds", check_descent, 4},
    {"the same bytes twice", check_repeats, 2},
    {"dense convolutions against sums", check_dense, 40},
    {"NaN passes through a convolution", check_dense_nan, 1},
    {"each layer by finite differences", check_layer_gradient, LAYER_CASES},
    {"layers against values by hand", check_layer_values, VALUE_CASES},
    {"Adam against its formula", check_adam, 1},
    {"training resumes exactly", check_resume, 2},
    {0},
};
