/* bench-metrics PICTURE REFERENCE: the seconds that SSIM and LPIPS take on decoded pictures, with
 * the weights loaded. LPIPS is timed on whichever networks STELE_MODELS has, together. */
#include <math.h>
#include <stdio.h>

#include "engine/metrics/fidelity.h"
#include "engine/metrics/lpips.h"

enum { RUNS = 3 };

static stele_status load(stele_picture **out, const char *path, stele_error *err)
{
    if (stele_picture_open(out, &(stele_file){path, path}, "image", err)) return err->status;
    return stele_picture_decode(*out, NULL, err);
}

static stele_status time_metrics(const stele_comparison *comparison, stele_engine *engine,
                                 stele_error *err)
{
    stele_metrics metrics = {.count = 1};
    double ssim = INFINITY, lpips = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        double start = stele_now();
        if (stele_fidelity_measure(metrics.of, comparison->judged[0], comparison->reference, NULL,
                                   NULL, err))
            return err->status;
        double middle = stele_now();
        if (stele_lpips_measure(&metrics, engine, comparison, NULL, err)) return err->status;
        ssim = fmin(ssim, middle - start);
        lpips = fmin(lpips, stele_now() - middle);
    }
    printf("ssim %.4f\nlpips %.4f\n", ssim, lpips);
    return STELE_OK;
}

int main(int argc, char **argv)
{
    if (argc != 3) return 2;
    stele_error err;
    stele_options options;
    stele_engine *engine = NULL;
    stele_picture *picture = NULL, *reference = NULL;
    stele_options_init(&options);
    bool failed =
        load(&picture, argv[1], &err) || load(&reference, argv[2], &err) ||
        stele_engine_open(&engine, -1, &err) ||
        time_metrics(&(stele_comparison){{picture}, reference, .options = &options}, engine, &err);
    if (failed) fprintf(stderr, "%s\n", err.detail);
    stele_engine_close(engine);
    stele_picture_close(reference);
    stele_picture_close(picture);
    return failed;
}
