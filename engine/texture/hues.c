#include "engine/texture/hues.h"

#include <math.h>

enum { SURROUNDINGS = 32 }; /* Pixels. */

/* Sums over unlit pixels, each split into its lightness and the tint that is left. */
typedef struct {
    double count, light_squared, tint_squared;
    double tint_by_light[3];
} moments;

static float lightness(const float *rgb)
{
    return (rgb[0] + rgb[1] + rgb[2]) / 3;
}

static void add_pixels(moments *sums, const float *rgb, size_t count)
{
    sums->count += (double)count;
    for (size_t i = 0; i < count; i++, rgb += 3) {
        double light = lightness(rgb);
        sums->light_squared += light * light;
        for (int c = 0; c < 3; c++) {
            sums->tint_squared += (rgb[c] - light) * (rgb[c] - light);
            sums->tint_by_light[c] += (rgb[c] - light) * light;
        }
    }
}

static stele_status measure_surroundings(moments *sums, const stele_picture *picture,
                                         const stele_lighting *lighting, const stele_region *damage,
                                         stele_error *err)
{
    stele_region *around =
        stele_region_dilate(damage, SURROUNDINGS, picture->width, picture->height);
    stele_region_replace(&around, stele_region_subtract(around, damage));
    if (!around) return stele_fail_memory(err);
    float *rgb = g_new0(float, 3 * (size_t)picture->width);
    stele_status status = STELE_OK;
    for (size_t i = 0; !status && i < around->run_count; i++) {
        stele_run run = around->runs[i];
        stele_box box = {run.x0, run.y, run.x1 - run.x0, 1};
        status = stele_picture_read(picture, box, rgb, err);
        stele_lighting_add(lighting, -1, run.y, run.x0, run.x1, rgb);
        add_pixels(sums, rgb, (size_t)box.width);
    }
    g_free(rgb);
    stele_region_free(around);
    return status;
}

/* The mean square of the tint that `slope` times the lightness does not explain. */
static double straying(const moments *sums, const double slope[3])
{
    double squares = sums->tint_squared;
    for (int c = 0; c < 3; c++)
        squares += slope[c] * (slope[c] * sums->light_squared - 2 * sums->tint_by_light[c]);
    return fmax(squares, 0) / sums->count;
}

stele_status stele_hues_restrain(float *pixels, const stele_picture *picture,
                                 const stele_lighting *lighting, const stele_region *damage,
                                 stele_error *err)
{
    moments around = {0}, inside = {0};
    stele_status status = measure_surroundings(&around, picture, lighting, damage, err);
    if (status || around.light_squared == 0) return status;

    /* Shadows and ink have a tint of their own, which follows their lightness. */
    double slope[3];
    for (int c = 0; c < 3; c++)
        slope[c] = around.tint_by_light[c] / around.light_squared;

    stele_lighting_add_over(lighting, -1, damage, pixels);
    add_pixels(&inside, pixels, damage->area);
    double allowed = straying(&around, slope), found = straying(&inside, slope);
    double excess = found > allowed ? 1 - sqrt(allowed / found) : 0;
    for (float *rgb = pixels; rgb < pixels + 3 * damage->area; rgb += 3) {
        double light = lightness(rgb);
        for (int c = 0; c < 3; c++)
            rgb[c] -= (float)(excess * (rgb[c] - light - slope[c] * light));
    }
    stele_lighting_add_over(lighting, 1, damage, pixels);
    return STELE_OK;
}
