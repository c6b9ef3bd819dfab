#include "tests/support/evaluations.h"

#include <check.h>

json_t *printed(program_result run)
{
    static GPtrArray *kept;
    ck_assert_msg(run.status == 0, "%s", run.err);
    json_t *json = json_loads(run.out, 0, NULL);
    ck_assert_ptr_nonnull(json);
    if (!kept) kept = g_ptr_array_new();
    g_ptr_array_add(kept, json);
    return json;
}

json_t *evaluate(const raster *picture, const raster *truth, stele_box mask, const char *precision)
{
    raster shape = raster_mask(picture->width, picture->height, mask);
    return printed(RUN_STELE("evaluate", raster_save(picture, "judged.png"), "--mask",
                             raster_save(&shape, "mask.png"), "--precision", precision,
                             truth ? "--reference" : NULL,
                             truth ? raster_save(truth, "truth.png") : NULL));
}

raster disturbed(const raster *picture, stele_box box, uint64_t seed)
{
    raster copy =
        raster_random(picture->width, picture->height, picture->bands, picture->full, seed);
    for (int y = 0; y < copy.height; y++)
        for (int x = 0; x < copy.width; x++) {
            bool inside =
                x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
            for (int band = 0; band < copy.bands; band++) {
                int *sample = raster_at(&copy, x, y) + band, old = raster_at(picture, x, y)[band];
                *sample = inside ? (*sample + old) / 2 : old;
            }
        }
    return copy;
}
