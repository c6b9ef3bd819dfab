#include "engine/fill/sharpen.h"

#include <math.h>

#include "engine/fill/estimate.h"

/* An average of matches is weaker than any of them. */
static const float boost = 1.15F;
/* So much doubt, independent from pixel to pixel, keeps the broad lines and frees the edges. */
static const float doubt = 2;

/* The picture with the first mending in it, as remains. */
static bool redraw(stele_remains *out, const stele_field *field, const stele_plane *mended,
                   const stele_plane *strokes, float contrast, stele_scaling zoom)
{
    stele_plane grey = stele_sketch_enlarge(mended, strokes);
    for (size_t i = 0; grey.values && i < stele_plane_area(&grey); i++) {
        float drawn = boost * strokes->values[i] * grey.values[i];
        grey.values[i] = (field->damage.values[i] > 0 ? drawn : field->grey.values[i]) / contrast;
    }
    *out = (stele_remains){.grey = stele_sketch_reduce(&grey, field, zoom),
                           .doubt = stele_sketch_reduce(&field->damage, field, zoom)};
    stele_plane_release(&grey);
    for (size_t i = 0; out->doubt.values && i < stele_plane_area(&out->doubt); i++)
        out->doubt.values[i] *= doubt;
    out->errors.at[STELE_HAND_LAGS][STELE_HAND_LAGS] = 1;
    return out->grey.values && out->doubt.values;
}

stele_status stele_sharpen_strokes(stele_plane *mended, const stele_fields *fields,
                                   const stele_plane *strokes, const stele_watch *watch,
                                   stele_error *err)
{
    const stele_field *field = &fields->items[0];
    float zoom = fminf(field->letter_height / STELE_SKETCH_LETTER, 2);
    if (zoom < 1.3F) return STELE_OK;

    const stele_round polish = {.step = 3, .stride = 8, .least = 0.2F, .matches = 32, .choosy = 8};
    stele_hand hand;
    stele_remains remains = {0};
    stele_scaling stretch = {zoom, zoom};
    stele_plane wanted = stele_sketch_reduce(strokes, field, stretch);
    stele_status status = stele_hand_collect(&hand, fields, zoom, watch, err);
    if (!status &&
        !(wanted.values && redraw(&remains, field, mended, strokes, hand.contrast, stretch)))
        status = stele_fail_memory(err);
    if (!status) {
        stele_plane_release(mended);
        status = stele_estimate_strokes(mended, &hand, &remains, &wanted, &polish, 1, watch, err);
    }
    for (size_t i = 0; !status && i < stele_plane_area(mended); i++)
        mended->values[i] *= hand.contrast;
    stele_plane_release(&wanted);
    stele_remains_release(&remains);
    stele_hand_release(&hand);
    return status;
}
