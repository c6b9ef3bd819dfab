#include "engine/fill/voids.h"

#include <math.h>

#include "engine/image/mean.h"
#include "engine/image/window.h"

/* Wear may bleach or stain a surface by this much of the whole range of grey. */
static const float stain = 0.25F;
/* Grain and thin strokes are narrower than this. */
static const float sigma = 2.5F;

/* 1 in and around the voids of a sketch that still has its own tone. */
static stele_plane find_voids(const stele_sketch *damaged, const stele_hand *hand)
{
    const stele_sketch *intact = &hand->sketches[0];
    stele_plane usual = stele_plane_blur(&intact->grey, sigma);
    if (!usual.values) return usual;
    float darkest = 1.5F * hand->contrast * stele_sketch_quantile(intact, &usual, 0.05F);
    float palest = 1.5F * hand->contrast * stele_sketch_quantile(intact, &usual, 0.95F);
    stele_plane_release(&usual);

    stele_plane voids = stele_mean_nearby(&damaged->grey, &damaged->share, sigma, 1e-4F);
    for (size_t i = 0; voids.values && i < stele_plane_area(&voids); i++) {
        float grey = voids.values[i];
        voids.values[i] = damaged->share.values[i] > 0.5F &&
                          (grey < fminf(darkest, -stain) || grey > fmaxf(palest, stain));
    }
    stele_plane_replace(&voids, stele_window_above(&voids, 7, 7, 0.08F));
    return voids;
}

/* `times` is 1 or -1. Releases the tone. */
static bool add_tone(stele_sketch *damaged, stele_plane *tone, float times)
{
    bool ok = tone->values;
    for (size_t i = 0; ok && i < stele_plane_area(tone); i++)
        damaged->grey.values[i] += times * tone->values[i];
    stele_plane_release(tone);
    return ok;
}

/* The field's measure of the damage's tone counted the voids, so it is put back and taken anew. */
bool stele_voids_remove(stele_sketch *damaged, const stele_field *field, const stele_hand *hand)
{
    stele_plane tone = stele_sketch_reduce(&field->tone, field, (stele_scaling){1, 1});
    for (size_t i = 0; tone.values && i < stele_plane_area(&tone); i++)
        tone.values[i] /= fmaxf(damaged->share.values[i], 1e-3F);
    if (!add_tone(damaged, &tone, 1)) return false;

    stele_plane voids = find_voids(damaged, hand);
    if (!voids.values) return false;
    for (size_t i = 0; i < stele_plane_area(&voids); i++)
        damaged->share.values[i] *= 1 - voids.values[i];
    stele_plane_release(&voids);

    tone = stele_mean_nearby(&damaged->grey, &damaged->share, STELE_SKETCH_LETTER / 2.0F, 1e-4F);
    return add_tone(damaged, &tone, -1);
}
