#include "engine/detect/furrows.h"

#include <float.h>

#include "kernels/vectorised.h"

static float ramp(float value, float from, float to)
{
    float share = (value - from) / (to - from);
    return CLAMP(share, 0, 1);
}

/* The mean along a straight line through each pixel, `reach` each way. */
STELE_VECTORISED static stele_plane mean_along(const stele_plane *plane, float angle, float reach)
{
    stele_plane out = stele_shape_blank(plane);
    int rows = MAX((int)lroundf(reach * cosf(angle)), 1);
    float weight = 1 / (float)(2 * rows + 1);
    for (int step = -rows; step <= rows; step++) {
        int shift = (int)lroundf((float)step * tanf(angle));
        int first = MAX(-shift, 0), end = MIN(plane->width - shift, plane->width);
        for (int y = MAX(-step, 0); y < MIN(out.height - step, out.height); y++) {
            float *sum = stele_plane_row(&out, y);
            const float *row = stele_plane_row(plane, y + step);
#pragma omp simd
            for (int x = first; x < end; x++)
                sum[x] += weight * row[x + shift];
        }
    }
    return out;
}

/* From 0 to 1: whether the picture stays marked along that heading, and changes more across it. */
STELE_VECTORISED static stele_plane find_furrows(const stele_furrows *view, float angle,
                                                 float height)
{
    const stele_tensor_planes *t = &view->tensor;
    float dx = sinf(angle), dy = cosf(angle), reach = 0.17F * height;
    g_auto(stele_plane) change = stele_shape_blank(&view->lined);
    size_t area = stele_plane_area(&change);
#pragma omp simd
    for (size_t i = 0; i < area; i++)
        change.values[i] =
            dx * dx * t->xx.values[i] + 2 * dx * dy * t->xy.values[i] + dy * dy * t->yy.values[i];
    stele_plane_replace(&change, mean_along(&change, angle, reach));
    stele_plane out = mean_along(&view->lined, angle, reach);
    if (!STELE_NEEDS(&out, &change)) return out;
#pragma omp simd
    for (size_t i = 0; i < area; i++) {
        float line = ramp(out.values[i], 0.55F, 0.9F) * ramp(change.values[i], 0.7F, 0.35F);
        out.values[i] = MAX(line, view->broken.values[i]);
    }
    return out;
}

/* Where there is a furrow within `steps` of 18 degrees of straight down. */
static stele_plane find_any(const stele_furrows *view, int steps, float height)
{
    stele_plane any = stele_shape_blank(&view->lined);
    for (int step = -steps; step <= steps; step++) {
        g_auto(stele_plane) some = find_furrows(view, (float)(step * G_PI / 10), height);
        STELE_NEEDS(&any, &some);
        for (size_t i = 0; i < stele_plane_area(&any); i++)
            any.values[i] = MAX(any.values[i], some.values[i]);
    }
    return any;
}

/* The mean along the lines over the next few letters, on the side where that is higher. */
static stele_plane mean_beside(const stele_plane *plane, const stele_looks *looks)
{
    float slope = looks->slope;
    int width = plane->width, rise = (int)ceilf(fabsf(slope) * (float)width);
    int near = (int)(0.6F * looks->height), far = (int)(4.1F * looks->height) + 1;
    g_auto(stele_plane) smooth = stele_plane_blur(plane, 1);
    stele_plane out = stele_shape_blank(&smooth);
    if (!out.values) return out;
    float *sums = g_new0(float, width + 1);
    for (int start = -rise; start < plane->height + rise; start++) {
        for (int x = 0; x < width; x++) {
            int y = start + (int)floorf(slope * (float)x);
            sums[x + 1] =
                sums[x] + (y >= 0 && y < plane->height ? stele_plane_row(&smooth, y)[x] : 0);
        }
        for (int x = 0; x < width; x++) {
            int y = start + (int)floorf(slope * (float)x);
            float left = sums[MAX(x - near, 0)] - sums[MAX(x - far, 0)];
            float right = sums[MIN(x + far, width)] - sums[MIN(x + near, width)];
            if (y >= 0 && y < plane->height)
                stele_plane_row(&out, y)[x] = MAX(left, right) / (float)(far - near);
        }
    }
    g_free(sums);
    return out;
}

static stele_furrows view_upright(const stele_looks *looks, const stele_plane *barred, bool pale)
{
    stele_furrows view = {.pale = pale,
                          .lined = stele_shape_blank(barred),
                          .broken = stele_shape_blank(barred),
                          .tensor = stele_tensor_planes_of(&looks->tone, 0.7F, 1.5F),
                          .barred = stele_plane_copy(barred)};
    /* Stone has many pale streaks, so a pale line must be twice as plain. */
    float plain = pale ? 2 * looks->faint : -looks->faint;
    stele_tensor_planes *t = &view.tensor;
    STELE_NEEDS(&view.lined, &view.broken, &t->xx);
    for (size_t i = 0; i < stele_plane_area(&view.lined); i++) {
        float relief = looks->tone.values[i] - looks->ground.values[i];
        view.lined.values[i] = ramp(relief, plain / 2, 1.5F * plain);
        if (!pale && looks->scene->face.values[i] > 0)
            view.broken.values[i] = ramp(looks->rough.values[i], 0.4F, 0.7F);
        float trace = t->xx.values[i] + t->yy.values[i] + FLT_EPSILON;
        t->xx.values[i] /= trace;
        t->xy.values[i] /= trace;
        t->yy.values[i] /= trace;
    }
    return view;
}

bool stele_furrows_measure(stele_furrows views[2], const stele_looks *looks,
                           const stele_plane *barred, bool pale)
{
    stele_furrows *upright = &views[0], *other = &views[1];
    *upright = view_upright(looks, barred, pale);
    const stele_tensor_planes *t = &upright->tensor;
    *other =
        (stele_furrows){.turned = true,
                        .pale = pale,
                        .lined = stele_plane_transpose(&upright->lined),
                        .broken = stele_plane_transpose(&upright->broken),
                        .tensor = {stele_plane_transpose(&t->yy), stele_plane_transpose(&t->xy),
                                   stele_plane_transpose(&t->xx)},
                        .barred = stele_plane_transpose(&upright->barred)};
    const stele_tensor_planes *u = &other->tensor;
    if (!STELE_NEEDS(&other->lined, &other->broken, &other->barred, &u->xx, &u->xy, &u->yy))
        return false;
    g_auto(stele_plane) steep = find_any(upright, 2, looks->height);
    g_auto(stele_plane) level = find_any(other, 1, looks->height);
    stele_plane_replace(&level, stele_plane_transpose(&level));
    upright->steep = mean_beside(&steep, looks);
    upright->level = mean_beside(&level, looks);
    other->steep = stele_plane_transpose(&upright->steep);
    other->level = stele_plane_transpose(&upright->level);
    return other->steep.values && other->level.values;
}

stele_plane stele_furrows_gain(const stele_furrows *view, float angle, float letter_height)
{
    /* The shares of the rows nearby at which a furrow is taken for writing. */
    const float common_steep = 0.18F, common_level = 0.3F;
    float degrees = fabsf(angle) * (float)(180 / G_PI);
    float steepness = ramp(view->turned ? degrees : 90 - degrees, 25, 50);
    float steep = steepness / common_steep, level = (1 - steepness) / common_level;
    stele_plane gain = find_furrows(view, angle, letter_height);
    size_t area = stele_plane_area(&gain);
#pragma omp simd
    for (size_t i = 0; i < area; i++) {
        float furrow = gain.values[i], broken = view->broken.values[i];
        float rarity = 1 - steep * view->steep.values[i] - level * view->level.values[i];
        float earned = furrow * MAX(rarity, 0.1F + 0.3F * broken);
        /* Letters in two lines nearly touch, so a steep path pays for even a short break. */
        float unmarked = steepness * (1 - MAX(view->lined.values[i], broken));
        float lost = 0.7F * ramp(furrow, 0.6F, 0) + 0.5F * unmarked;
        gain.values[i] = view->barred.values[i] > 0 ? -2 : earned - lost;
    }
    return gain;
}

void stele_furrows_release(stele_furrows *view)
{
    stele_plane *planes[] = {&view->lined, &view->broken, &view->barred, &view->steep,
                             &view->level};
    for (size_t i = 0; i < G_N_ELEMENTS(planes); i++)
        stele_plane_release(planes[i]);
    stele_tensor_planes_release(&view->tensor);
}
