/* Prints mesa-paper's loss with the installed weights, for comparison with other implementations.
 *
 *   bench-loss cpu|cuda auto|fp32 vgg19|vgg16 GRADIENT CASE
 *
 * GRADIENT receives float32 [y][x][rgb] for the whole picture. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/models/models.h"
#include "tests/bench/case.h"
#include "tests/core/checks.h"

static bool write_gradient(const char *path, scene *s, const float *gradient)
{
    size_t count = (size_t)s->picture.width * (size_t)s->picture.height * 3;
    memset(s->picture.values, 0, count * sizeof(float));
    for (size_t i = 0; i < s->damage->run_count; i++) {
        stele_run run = s->damage->runs[i];
        memcpy(stele_rgb_at(&s->picture, run.x0, run.y), gradient + 3 * run.first,
               3 * (size_t)(run.x1 - run.x0) * sizeof(float));
    }
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    bool written = fwrite(s->picture.values, sizeof(float), count, file) == count;
    return fclose(file) == 0 && written;
}

int main(int argc, char **argv)
{
    if (argc != 6) {
        fputs("usage: bench-loss cpu|cuda auto|fp32 vgg19|vgg16 GRADIENT CASE\n", stderr);
        return 2;
    }
    stele_backend *backend = must_open(!strcmp(argv[1], "cuda"));
    stele_type type = strcmp(argv[2], "fp32") ? stele_backend_device(backend)->fastest : STELE_F32;
    stele_backbone *backbone;
    stele_vgg *vgg;
    stele_error err;
    must_succeed(stele_backbone_open(&backbone, argv[3], &err), &err);
    must_succeed(stele_vgg_open(&vgg, backend, &backbone->weights, type, &err), &err);
    scene s = case_read(argv[5]);

    evaluation found = engine_evaluate(&s, vgg);
    printf("{\"loss\": %.9g, \"layers\": [", found.loss);
    for (int tap = 0; tap < STELE_TAPS; tap++)
        printf("%.9g%s", found.layers[tap], tap + 1 < STELE_TAPS ? ", " : "]}\n");
    bool written = write_gradient(argv[4], &s, found.gradient);
    if (!written) perror(argv[4]);

    free(found.gradient);
    scene_release(&s);
    stele_vgg_close(vgg);
    stele_backbone_close(backbone);
    stele_backend_close(backend);
    return written ? 0 : 1;
}
