#include "engine/fill/fill.h"

#include "engine/image/mean.h"

stele_status stele_fill_start(stele_fill *out, const stele_field *field, stele_error *err)
{
    int width = field->grey.width, height = field->grey.height;
    *out = (stele_fill){.vouched = stele_plane_new(width, height),
                        .worn = stele_plane_new(width, height),
                        .strokes = stele_plane_new(width, height),
                        .letters = stele_plane_new(width, height)};
    bool whole =
        out->vouched.values && out->worn.values && out->strokes.values && out->letters.values;
    stele_plane unmasked = stele_plane_complement(&field->damage);
    for (int c = 0; whole && c < 3; c++) {
        out->surface[c] = stele_plane_new(width, height);
        out->detail[c] = stele_plane_product(&field->detail[c], &unmasked);
        whole = out->surface[c].values && out->detail[c].values;
    }
    stele_plane_release(&unmasked);
    return whole ? STELE_OK : stele_fail_memory(err);
}

stele_status stele_fill_smoothly(stele_fill *fill, const stele_field *field,
                                 const stele_region *part, stele_error *err)
{
    const float sigma = 2; /* Pixels: just enough to pass over the grain. */
    stele_plane unmasked = stele_plane_complement(&field->damage);
    stele_plane chosen = stele_plane_new(unmasked.width, unmasked.height);
    bool ok = unmasked.values && chosen.values;
    if (ok) stele_frame_paint(&chosen, &field->frame, part, 1);
    for (int c = 0; ok && c < 3; c++) {
        stele_plane mean = stele_mean_where(&field->detail[c], &unmasked, sigma);
        ok = mean.values;
        for (size_t i = 0; ok && i < stele_plane_area(&mean); i++)
            if (chosen.values[i] > 0) fill->detail[c].values[i] = mean.values[i];
        stele_plane_release(&mean);
    }
    stele_frame_paint(&fill->strokes, &field->frame, part, 0);
    stele_frame_paint(&fill->worn, &field->frame, part, 0);
    stele_plane_release(&chosen);
    stele_plane_release(&unmasked);
    return ok ? STELE_OK : stele_fail_memory(err);
}

void stele_fill_blank(stele_fill *fill, const stele_field *field, const stele_plane *chosen)
{
    for (size_t i = 0; i < stele_plane_area(chosen); i++) {
        if (!(chosen->values[i] > 0 && field->damage.values[i] > 0)) continue;
        fill->strokes.values[i] = 0;
        for (int c = 0; c < 3; c++)
            fill->detail[c].values[i] = fill->surface[c].values[i];
    }
}

void stele_fill_light(float *pixels, const stele_fill *fill, const stele_frame *frame,
                      const stele_lighting *lighting, const stele_region *damage)
{
    for (int c = 0; c < 3; c++)
        stele_frame_gather(pixels + c, 3, frame, &fill->detail[c], damage);
    stele_lighting_add_over(lighting, 1, damage, pixels);
    for (size_t i = 0; i < 3 * damage->area; i++)
        pixels[i] = stele_clampf(pixels[i], 0, 1);
}

void stele_fill_release(stele_fill *fill)
{
    stele_plane_release(&fill->vouched);
    stele_plane_release(&fill->worn);
    stele_plane_release(&fill->strokes);
    stele_plane_release(&fill->letters);
    for (int c = 0; c < 3; c++) {
        stele_plane_release(&fill->surface[c]);
        stele_plane_release(&fill->detail[c]);
    }
}
