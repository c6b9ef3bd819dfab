#include "engine/learned/backdrop.h"

#include <math.h>

#include "engine/image/mean.h"

/* Pixels: just enough to pass over the grain. */
static const float bank_sigma = 2;

/* In the field's contrasts. Banks up to the first are left to the network. */
static const float strong_stroke = 2, surely_backdrop = 4;

/* From 0 to 1: how far each pixel should follow its banks. */
static stele_plane find_shares(const stele_field *field, const stele_plane *unmasked)
{
    float sigma = field->letter_height / 4, contrast = stele_field_contrast(field);
    stele_plane wide = stele_plane_threshold(stele_plane_blur(&field->damage, sigma), 0.7F);
    stele_plane_replace(&wide, stele_plane_blur(&wide, 3 * sigma));
    if (!wide.values) return wide;
    stele_plane shares = stele_mean_where(&field->grey, unmasked, bank_sigma);
    for (size_t i = 0; shares.values && i < stele_plane_area(&shares); i++) {
        float beyond = (fabsf(shares.values[i]) / contrast - strong_stroke) /
                       (surely_backdrop - strong_stroke);
        float narrow = fmaxf(1 - 200 * wide.values[i], 0);
        shares.values[i] = field->damage.values[i] * narrow * CLAMP(beyond, 0, 1);
    }
    stele_plane_release(&wide);
    return shares;
}

bool stele_backdrop_follow(stele_fill *fill, const stele_field *field)
{
    stele_plane unmasked = stele_plane_copy(&field->damage);
    for (size_t i = 0; unmasked.values && i < stele_plane_area(&unmasked); i++)
        unmasked.values[i] = 1 - unmasked.values[i];
    stele_plane shares = find_shares(field, &unmasked);
    bool ok = shares.values;
    for (int c = 0; ok && c < 3; c++) {
        stele_plane banks = stele_mean_where(&field->detail[c], &unmasked, bank_sigma);
        float *made = fill->detail[c].values;
        ok = banks.values;
        for (size_t i = 0; ok && i < stele_plane_area(&banks); i++)
            if (shares.values[i] > 0) made[i] += shares.values[i] * (banks.values[i] - made[i]);
        stele_plane_release(&banks);
    }
    stele_plane_release(&shares);
    stele_plane_release(&unmasked);
    return ok;
}
