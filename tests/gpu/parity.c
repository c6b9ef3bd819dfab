/* The checks that every back end must pass, on the first GPU. */
#include <stdio.h>
#include <stdlib.h>

#include "engine/mesa/selfcheck.h"
#include "engine/nn/arena.h"
#include "engine/nn/selfcheck.h"
#include "tests/core/checks.h"

static int passed, failed;

static void note(const char *name, int seed, verdict result)
{
    *(result.passed ? &passed : &failed) += 1;
    if (!result.passed || seed == 0)
        printf("%s %s, seed %d: %s\n", result.passed ? "ok  " : "FAIL", name, seed, result.figures);
}

/* Large enough for many blocks of every kernel, and so for more than the oracle could bear. */
static verdict bf16_against_fp32(stele_backend *backend, int seed)
{
    scene s = scene_seeded(301 + 250 * seed, 203 + 170 * seed, 4 + 6 * seed, 9 + 8 * seed, 7);
    stele_vgg_weights *weights = stele_vgg_seeded(64, 4, 0);
    evaluation found[2];
    for (stele_type type = STELE_F32; type <= STELE_BF16; type++) {
        stele_vgg *vgg;
        stele_error err;
        must_succeed(stele_vgg_open(&vgg, backend, weights, type, &err), &err);
        found[type] = engine_evaluate(&s, vgg);
        stele_vgg_close(vgg);
    }
    verdict result =
        check_agreement(found[STELE_BF16], &found[STELE_F32], scene_size(&s), STELE_BF16);
    free(found[STELE_F32].gradient);
    free(weights);
    scene_release(&s);
    return result;
}

static verdict survives_exhausted_memory(stele_backend *backend)
{
    stele_arena arena = {.backend = backend};
    stele_error err = {0};
    stele_arena_memory(&arena, (size_t)1 << 42);
    stele_arena_release(&arena);
    verdict result = {.passed = stele_backend_check(backend, &err) == STELE_ERR_MEMORY};
    result.passed = result.passed && !stele_selfcheck(backend, backend, &err);
    snprintf(result.figures, sizeof result.figures, "%.199s", err.detail);
    return result;
}

static verdict trains_alike_in_both_types(stele_backend *backend)
{
    stele_error err = {0};
    bool alike = !stele_training_selfcheck(backend, backend, &err);
    return judge(alike, "%s", err.detail);
}

int main(void)
{
    stele_backend *backend = must_open(true);
    const stele_device *device = stele_backend_device(backend);
    printf("%s; %s\n", device->model, device->libraries);
    for (const core_check *check = core_checks; check->name; check++)
        for (int seed = 0; seed < check->seeds; seed++)
            note(check->name, seed, check->run(backend, seed));
    for (int seed = 0; device->fastest == STELE_BF16 && seed < 4; seed++)
        note("bf16 against fp32 on large pictures", seed, bf16_against_fp32(backend, seed));
    note("training's self-check", 0, trains_alike_in_both_types(backend));
    note("a good job after memory ran out", 0, survives_exhausted_memory(backend));
    stele_backend_close(backend);
    printf("%d passed, %d failed\n", passed, failed);
    return failed != 0;
}
