#include "engine/detect/ruling.h"

#include <string.h>

#include "engine/quantile.h"

/* How far the strokes on a course outdo those on its busier side. A moulding runs on through both,
 * and so do the stone's edge and a rough margin. */
static float writing_at(const stele_looks *looks, const stele_course *course, int x)
{
    float y = stele_course_y(course, (float)x), inside = 0, beside[2] = {INFINITY, INFINITY};
    for (int i = -2; i <= 2; i++) {
        float step = (float)i * course->height;
        inside += stele_plane_sample(&looks->strokes, (float)x, y + 0.15F * step) / 5;
        for (int side = 0; side < 2; side++) {
            float gap = (side ? 0.7F : -0.7F) * course->height + 0.07F * step;
            beside[side] =
                fminf(beside[side], stele_plane_sample(&looks->strokes, (float)x, y + gap));
        }
    }
    float face = stele_plane_sample(&looks->scene->face, (float)x, y);
    return face * fmaxf(inside - 1.3F * fminf(beside[0], beside[1]), 0);
}

/* Cuts a course back to its first and last letters. false when memory ran out. */
static bool trim(stele_course *course, const stele_looks *looks)
{
    int width = looks->strokes.width;
    int left = (int)CLAMP(course->left - looks->height, 0, width - 1);
    int right = (int)CLAMP(course->right + looks->height, left + 1, width);
    g_auto(stele_plane) writing = stele_plane_new(right - left, 1);
    for (int x = left; writing.values && x < right; x++)
        writing.values[x - left] = writing_at(looks, course, x);
    stele_plane_replace(&writing, stele_plane_blur(&writing, looks->height / 3));
    if (!writing.values) return false;
    memcpy(looks->scratch, writing.values, (size_t)writing.width * sizeof(float));
    float least = 0.5F * stele_quantile(looks->scratch, (size_t)writing.width, 0.7F, 0);
    int first = 0, last = writing.width - 1;
    while (first < last && writing.values[first] <= least)
        first++;
    while (last > first && writing.values[last] <= least)
        last--;
    course->left = (float)(left + first);
    course->right = (float)(left + last);
    return true;
}

static void draw_band(stele_plane *shape, const stele_course *course, float margin)
{
    int last = MIN((int)course->right, shape->width - 1);
    for (int x = MAX((int)course->left, 0); x <= last; x++) {
        float middle = stele_course_y(course, (float)x), half = course->height / 2 + margin;
        for (int y = MAX((int)(middle - half), 0); y < MIN(middle + half, shape->height); y++)
            stele_plane_row(shape, y)[x] = 1;
    }
}

/* Fills the gaps of at most `widest` pixels in a row or a column of a shape. */
static void bridge(float *values, int count, size_t stride, float widest)
{
    for (int i = 0, last = -1; i < count; i++) {
        if (values[i * stride] == 0) continue;
        for (int gap = last + 1; last >= 0 && (float)(i - last) <= widest && gap < i; gap++)
            values[gap * stride] = 1;
        last = i;
    }
}

static stele_plane measure_inland(const stele_scene *scene)
{
    g_auto(stele_plane) outline = stele_plane_copy(&scene->face);
    stele_shape_grow(&outline, 0.2F * scene->letter_height);
    stele_shape_grow(&outline, -0.2F * scene->letter_height);
    stele_shape_join(&outline, &scene->face, stele_plane_box(&outline));
    for (int y = 0; y < outline.height; y++)
        bridge(stele_plane_row(&outline, y), outline.width, 1, 2.5F * scene->letter_height);
    stele_shape_fill(&outline);
    return stele_shape_depths(&outline);
}

static float slope_of_lines(const stele_courses *courses)
{
    float *slopes = g_new(float, courses->count);
    for (int i = 0; i < courses->count; i++)
        slopes[i] = courses->items[i].slope;
    float slope = stele_median(slopes, (size_t)courses->count, 0);
    g_free(slopes);
    return slope;
}

void stele_ruling_keep_strips(stele_plane *shape, float letter_height)
{
    g_auto(stele_blobs) blobs = stele_blobs_find(shape);
    if (!blobs.boxes) stele_plane_release(shape);
    for (size_t i = 0; blobs.boxes && i < stele_plane_area(shape); i++) {
        stele_box box = blobs.boxes[blobs.parts.of[i]];
        shape->values[i] *= box.width > 4.5F * letter_height && box.width > 2 * box.height;
    }
}

bool stele_ruling_draw(stele_looks *looks)
{
    const stele_scene *scene = looks->scene;
    stele_plane *text = &looks->text;
    looks->bands = stele_shape_blank(&scene->face);
    *text = stele_shape_blank(&scene->face);
    if (!looks->bands.values || !text->values) return false;
    for (int i = 0; i < scene->courses.count; i++) {
        stele_course course = scene->courses.items[i];
        if (!trim(&course, looks)) return false;
        draw_band(&looks->bands, &course, 0);
        draw_band(text, &course, looks->height / 4);
    }
    stele_plane_replace(&looks->bands, stele_plane_product(&looks->bands, &scene->face));
    for (int x = 0; x < text->width; x++)
        bridge(text->values + x, text->height, (size_t)text->width, 4 * looks->height);
    stele_plane_replace(text, stele_shape_depths(text));
    looks->slope = slope_of_lines(&scene->courses);
    looks->inland = measure_inland(scene);
    return looks->bands.values && text->values && looks->inland.values;
}
