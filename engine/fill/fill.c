#include "engine/fill/fill.h"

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
