#include "engine/detect/looks.h"

#include <stdlib.h>

#include "engine/detect/ruling.h"

static const float black = 0.1F; /* Added before a logarithm, so that noise in the dark is small. */

stele_tensor_planes stele_tensor_planes_of(const stele_plane *plane, float inner, float outer)
{
    g_auto(stele_plane) smooth = stele_plane_blur(plane, inner);
    stele_plane xx = stele_shape_blank(plane), xy = stele_shape_blank(plane),
                yy = stele_shape_blank(plane);
    STELE_NEEDS(&xx, &smooth, &xy, &yy);
    for (int y = 0; y < xx.height; y++) {
        const float *row = stele_plane_row(&smooth, y);
        const float *above = stele_plane_row(&smooth, MAX(y - 1, 0));
        const float *below = stele_plane_row(&smooth, MIN(y + 1, plane->height - 1));
        for (int x = 0; x < plane->width; x++) {
            float dx = (row[MIN(x + 1, plane->width - 1)] - row[MAX(x - 1, 0)]) / 2;
            float dy = (below[x] - above[x]) / 2;
            size_t i = stele_plane_index(plane, x, y);
            xx.values[i] = dx * dx;
            xy.values[i] = dx * dy;
            yy.values[i] = dy * dy;
        }
    }
    stele_plane_replace(&xx, stele_plane_blur(&xx, outer));
    stele_plane_replace(&xy, stele_plane_blur(&xy, outer));
    stele_plane_replace(&yy, stele_plane_blur(&yy, outer));
    stele_tensor_planes tensor = {xx, xy, yy};
    if (!xx.values || !xy.values || !yy.values) stele_tensor_planes_release(&tensor);
    return tensor;
}

void stele_tensor_planes_release(stele_tensor_planes *tensor)
{
    stele_plane_release(&tensor->xx);
    stele_plane_release(&tensor->xy);
    stele_plane_release(&tensor->yy);
}

/* The difference between the tensor's eigenvalues: the energy that runs in one direction. */
static float directed(const stele_tensor_planes *t, size_t i)
{
    float stretch = t->xx.values[i] - t->yy.values[i], shear = 2 * t->xy.values[i];
    return sqrtf(stretch * stretch + shear * shear);
}

static stele_plane measure_grain(const stele_scene *scene)
{
    const float fine = 1.5F, faintest = 1e-6F;
    stele_plane grain = stele_plane_blur(&scene->grey, scene->letter_height / 2);
    for (size_t i = 0; grain.values && i < stele_plane_area(&grain); i++)
        grain.values[i] = scene->grey.values[i] / (MAX(grain.values[i], 0) + black);
    g_auto(stele_plane) coarse = stele_plane_blur(&grain, fine);
    stele_plane_add(&grain, -1, &coarse);
    g_auto(stele_tensor_planes) t = stele_tensor_planes_of(&grain, 0, fine);
    STELE_NEEDS(&grain, &t.xx);
    for (size_t i = 0; i < stele_plane_area(&grain); i++) {
        float least = (t.xx.values[i] + t.yy.values[i] - directed(&t, i)) / 2;
        grain.values[i] = logf(MAX(least, 0) + faintest) / 2;
    }
    return grain;
}

static bool measure_tones(stele_looks *looks)
{
    g_auto(stele_plane) tone = stele_shape_blank(&looks->scene->grey);
    for (size_t i = 0; i < stele_plane_area(&tone); i++)
        tone.values[i] = logf(MAX(looks->scene->grey.values[i], 0) + black);
    looks->tone = stele_plane_blur(&tone, 0.7F);
    looks->ground = stele_rank_filter(&looks->tone, NULL, 0.6F, 0.4F * looks->height, 4);

    g_auto(stele_tensor_planes) t = stele_tensor_planes_of(&tone, 1, looks->height / 10);
    looks->strokes = stele_shape_blank(&t.xx);
    for (size_t i = 0; i < stele_plane_area(&looks->strokes); i++)
        looks->strokes.values[i] = sqrtf(directed(&t, i));
    return looks->strokes.values && looks->ground.values;
}

static bool measure_hand(stele_looks *looks, stele_zone writing)
{
    for (size_t i = 0; i < stele_plane_area(&looks->strokes); i++)
        looks->strokes.values[i] /= looks->hand;
    g_auto(stele_plane) dark = stele_plane_copy(&looks->ground);
    stele_plane_add(&dark, -1, &looks->tone);
    if (!dark.values) return false;
    looks->ink = stele_zone_quantile(writing, &dark, 0.95F, looks->scratch);
    looks->faint = fmaxf(0.05F, 0.12F * looks->ink);

    dark = stele_plane_threshold(dark, looks->ink / 2);
    g_auto(stele_plane) depths = stele_shape_depths(&dark);
    g_auto(stele_plane) written = stele_plane_product(&dark, &looks->bands);
    if (!depths.values || !written.values) return false;
    looks->half_stroke =
        fmaxf(stele_zone_quantile(stele_zone_all(&written), &depths, 0.9F, looks->scratch), 1);
    return true;
}

stele_plane stele_looks_excess(const stele_looks *looks, const stele_plane *plane)
{
    stele_plane least = stele_rank_filter(plane, NULL, 0.25F, looks->height / 4, 3);
    g_auto(stele_plane) usual =
        stele_rank_filter(&least, &looks->bands, 0.45F, 4 * looks->height, 8);
    stele_plane_add(&least, -1, &usual);
    return least;
}

static stele_plane find_erasures(const stele_looks *looks)
{
    stele_plane strips = stele_plane_threshold(stele_plane_copy(&looks->rough), 0.35F);
    stele_shape_open(&strips, 0.35F * looks->height);
    stele_ruling_keep_strips(&strips, looks->height);
    stele_shape_grow(&strips, looks->height / 4);
    return strips;
}

bool stele_looks_take(stele_looks *out, const stele_scene *scene)
{
    *out = (stele_looks){.scene = scene,
                         .height = scene->letter_height,
                         .scratch = malloc(stele_plane_area(&scene->grey) * sizeof(float))};
    if (!out->scratch || !measure_tones(out) || !stele_ruling_draw(out)) return false;
    stele_zone writing = stele_zone_all(&out->bands);
    out->hand = stele_zone_quantile(writing, &out->strokes, 0.7F, out->scratch);
    if (!stele_looks_show_writing(out)) return true;
    out->grain = measure_grain(scene);
    out->rough = stele_looks_excess(out, &out->grain);
    out->erased = find_erasures(out);
    return out->erased.values && measure_hand(out, writing);
}

void stele_looks_release(stele_looks *looks)
{
    stele_plane *planes[] = {&looks->tone,    &looks->ground, &looks->grain,
                             &looks->strokes, &looks->bands,  &looks->text,
                             &looks->inland,  &looks->rough,  &looks->erased};
    for (size_t i = 0; i < G_N_ELEMENTS(planes); i++)
        stele_plane_release(planes[i]);
    free(looks->scratch);
}
