#include "engine/fill/backdrop.h"

#include <math.h>

#include "engine/image/mean.h"

/* Pixels: just enough to pass over the grain. */
static const float bank_sigma = 2;

/* In the field's contrasts. Banks up to the first are taken for strokes. */
static const float strong_stroke = 2, surely_backdrop = 4;

/* From 0 to 1: how far each pixel should follow its banks. Strokes mended on the face stand. */
static stele_plane find_shares(const stele_field *field, const stele_plane *unmasked,
                               const stele_plane *strokes)
{
    float sigma = field->letter_height / 4, contrast = stele_field_contrast(field);
    stele_plane wide = stele_plane_threshold(stele_plane_blur(&field->damage, sigma), 0.7F);
    stele_plane_replace(&wide, stele_plane_blur(&wide, 3 * sigma));
    stele_plane face = stele_mean_where(&field->intact, unmasked, bank_sigma);
    stele_plane shares = stele_mean_where(&field->grey, unmasked, bank_sigma);
    bool ok = wide.values && face.values && shares.values;
    if (!ok) stele_plane_release(&shares);
    for (size_t i = 0; ok && i < stele_plane_area(&shares); i++) {
        float beyond = (fabsf(shares.values[i]) / contrast - strong_stroke) /
                       (surely_backdrop - strong_stroke);
        float narrow = stele_clampf(1 - 200 * wide.values[i], 0, 1);
        float mended = strokes->values[i] * stele_clampf(5 * (face.values[i] - 0.7F), 0, 1);
        shares.values[i] =
            field->damage.values[i] * narrow * (1 - mended) * stele_clampf(beyond, 0, 1);
    }
    stele_plane_release(&face);
    stele_plane_release(&wide);
    return shares;
}

/* Returns whether any pixel follows its banks at all. */
static bool clear_writing(stele_fill *fill, const stele_plane *shares)
{
    bool any = false;
    for (size_t i = 0; i < stele_plane_area(shares); i++) {
        any |= shares->values[i] > 0;
        if (shares->values[i] == 1) fill->strokes.values[i] = fill->worn.values[i] = 0;
    }
    return any;
}

bool stele_backdrop_follow(stele_fill *fill, const stele_field *field, const stele_region *astray)
{
    stele_plane unmasked = stele_plane_complement(&field->damage);
    stele_plane shares = find_shares(field, &unmasked, &fill->strokes);
    bool ok = shares.values;
    if (ok) stele_frame_paint(&shares, &field->frame, astray, 1);
    bool any = ok && clear_writing(fill, &shares);
    for (int c = 0; any && ok && c < 3; c++) {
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
