/* Times an evaluation with its L-BFGS step, on VGG19 with seeded weights.
 *
 *   bench-step cpu|cuda auto|fp32 mesa-paper|mesa [CASE]
 *
 * Prints the seconds for each evaluation, then for all that comes before the first. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/bench/case.h"

/* The seconds of set-up, the exemplars' included. */
static double run(stele_lbfgs_result *out, scene *s, stele_vgg *vgg, int iterations)
{
    float *pixels = scene_pixels(s);
    stele_lbfgs_limits limits = {.iterations = iterations};
    stele_mesa_result result;
    stele_error err;
    double start = stele_now();
    must_succeed(stele_mesa_run(&result, pixels, vgg, scene_pose(s, vgg), &limits, NULL, &err),
                 &err);
    double seconds = stele_now() - start;
    free(result.optimizer.losses);
    free(pixels);
    *out = result.optimizer;
    return seconds - out->seconds;
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        fputs("usage: bench-step cpu|cuda auto|fp32 mesa-paper|mesa [CASE]\n", stderr);
        return 2;
    }
    bool gpu = !strcmp(argv[1], "cuda");
    stele_backend *backend = must_open(gpu);
    stele_type type = strcmp(argv[2], "fp32") ? stele_backend_device(backend)->fastest : STELE_F32;
    scene s = argc > 4 ? case_read(argv[4]) : scene_seeded(1000, 650, 14, 18, 1);
    s.problem.over_damage = s.problem.relative = !strcmp(argv[3], "mesa");
    stele_vgg_weights *weights = stele_vgg_seeded(64, 4, 0);
    stele_vgg *vgg;
    stele_error err;
    must_succeed(stele_vgg_open(&vgg, backend, weights, type, &err), &err);

    /* The first run prepares the filters, which a worker does once in its life. */
    stele_lbfgs_result result;
    run(&result, &s, vgg, 2);
    double setup = run(&result, &s, vgg, gpu ? 500 : 25);
    printf("%.6f %.4f\n", result.seconds / result.evaluations, setup);

    stele_vgg_close(vgg);
    stele_backend_close(backend);
    scene_release(&s);
    free(weights);
    return 0;
}
