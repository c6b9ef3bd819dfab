/* Throughout, `shadow` is how far the tone is below that of the surface round about. */
#include "engine/detect/finders.h"

/* `depths` are the pit's, and `radius` the greatest of them. */
static bool is_pit(const stele_looks *looks, const stele_plane *shadow, const stele_plane *depths,
                   stele_box box, float radius)
{
    float height = looks->height;
    stele_zone all = stele_zone_of(depths, box), core = {depths, box, 0.7F * radius, INFINITY};
    stele_zone ring = {depths, box, -0.3F * height, -0.1F * height};
    float darkness = stele_zone_quantile(all, shadow, 0.5F, looks->scratch);
    bool outdoes_strokes = darkness > fmaxf(0.6F, 1.1F * looks->ink) && radius > 0.19F * height;
    /* Strokes that meet, or a moulding's shadow, go on outside it and have edges within. */
    float leaks = stele_zone_share_above(ring, shadow, darkness / 2);
    float edges = stele_zone_quantile(core, &looks->strokes, 0.5F, looks->scratch);
    bool alone = leaks < 0.3F && leaks + edges < 0.8F;
    return outdoes_strokes && alone &&
           stele_zone_quantile(all, &looks->inland, 0.5F, looks->scratch) > 0.1F * height &&
           stele_zone_quantile(all, &looks->text, 0.5F, looks->scratch) > -height;
}

/* The shadow is only a part of the pit: its chipped lip and its lit wall lie round that. */
static void add_walls(stele_plane *pit, const stele_plane *depths, const stele_plane *shadow,
                      stele_box box, float size)
{
    const float lit = -0.2F, lip = 0.5F * size, wall = 1.5F * size;
    g_auto(stele_plane) floor = stele_plane_copy(pit);
    g_auto(stele_plane) smooth = stele_plane_crop(shadow, box);
    stele_plane_replace(&smooth, stele_plane_blur(&smooth, 1));
    STELE_NEEDS(pit, &smooth);
    for (size_t i = 0; i < stele_plane_area(pit); i++)
        pit->values[i] = -depths->values[i] <= (smooth.values[i] < lit ? wall : lip);
    stele_shape_open(pit, 0.6F * size);
    stele_shape_keep(pit, &floor);
    stele_shape_fill(pit);
}

static void add_pits(stele_plane *holes, const stele_looks *looks, const stele_plane *shadow)
{
    float height = looks->height;
    g_auto(stele_plane) dark = stele_plane_threshold(stele_plane_copy(shadow), 0.45F);
    stele_shape_open(&dark, fmaxf(0.15F * height, 1.6F * looks->half_stroke));
    g_auto(stele_blobs) blobs = stele_blobs_find(&dark);
    if (!blobs.boxes) stele_plane_release(holes);
    for (int i = 1; blobs.boxes && i < blobs.parts.count; i++) {
        stele_box box;
        g_auto(stele_plane) pit = stele_blobs_cut(&box, &blobs, i, height);
        g_auto(stele_plane) depths = stele_shape_depths(&pit);
        if (!STELE_NEEDS(holes, &depths)) return;
        float radius = stele_shape_radius(&depths);
        bool compact = MAX(blobs.boxes[i].width, blobs.boxes[i].height) <= 7 * radius;
        if (!compact || !is_pit(looks, shadow, &depths, box, radius)) continue;
        add_walls(&pit, &depths, shadow, box, fminf(radius, 0.4F * height));
        stele_shape_join(holes, &pit, box);
    }
}

/* A cut's lit wall and a chalked letter can be as pale as a backdrop. But they are not as blank,
 * they are common in the writing, and the survey has left most of them in the face. */
static bool shows_backdrop(const stele_looks *looks, const stele_plane *shadow,
                           const stele_plane *pale, const stele_plane *cut_out)
{
    stele_zone writing = stele_zone_all(&looks->bands);
    float blankness =
        stele_zone_quantile(writing, &looks->grain, 0.5F, looks->scratch) -
        stele_zone_quantile(stele_zone_all(cut_out), &looks->grain, 0.1F, looks->scratch);
    float pallor = -stele_zone_quantile(writing, shadow, 0.05F, looks->scratch);
    return blankness > 1 && pallor < looks->ink / 3 &&
           stele_zone_share_above(stele_zone_all(pale), cut_out, 0) > 0.5F;
}

static void add_gaps(stele_plane *holes, const stele_looks *looks, const stele_plane *shadow)
{
    const float least_pallor = 0.72F, least_contrast = 0.27F, frayed_rim = 2;
    g_auto(stele_plane) gaps = stele_shape_blank(shadow);
    for (size_t i = 0; i < stele_plane_area(&gaps); i++)
        gaps.values[i] =
            shadow->values[i] < -least_contrast && looks->scene->grey.values[i] > least_pallor &&
            looks->inland.values[i] > 0.3F * looks->height && looks->text.values[i] > 0;
    g_auto(stele_plane) cut_out = stele_plane_copy(&gaps);
    stele_plane_add(&cut_out, -1, &looks->scene->face);
    if (!STELE_NEEDS(holes, &cut_out) || !shows_backdrop(looks, shadow, &gaps, &cut_out)) return;
    stele_shape_grow(&gaps, frayed_rim);
    stele_shape_join(holes, &gaps, stele_plane_box(holes));
}

stele_plane stele_find_holes(const stele_looks *looks)
{
    g_auto(stele_plane) shadow =
        stele_rank_filter(&looks->ground, &looks->scene->face, 0.5F, 2 * looks->height, 8);
    stele_plane_add(&shadow, -1, &looks->tone);
    stele_plane holes = stele_shape_blank(&shadow);
    add_gaps(&holes, looks, &shadow);
    add_pits(&holes, looks, &shadow);
    return holes;
}
