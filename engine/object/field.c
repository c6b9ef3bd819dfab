#include "engine/object/field.h"

#include <math.h>
#include <stdlib.h>
#include <vips/vips.h>

#include "kernels/integers.h"

static bool allocate(stele_field *field)
{
    stele_plane *planes[] = {&field->detail[0], &field->detail[1], &field->detail[2], &field->grey,
                             &field->tone,      &field->damage,    &field->intact};
    for (size_t i = 0; i < G_N_ELEMENTS(planes); i++) {
        *planes[i] = stele_plane_new(field->frame.box.width, field->frame.box.height);
        if (!planes[i]->values) return false;
    }
    return true;
}

/* False when memory ran out. */
static bool read_strip(stele_field *field, const stele_picture *scaled,
                       const stele_lighting *lighting, int top, int rows)
{
    stele_box box = field->frame.box;
    g_autofree float *strip = g_new(float, 3 * (size_t)box.width * (size_t)rows);
    if (stele_picture_read(scaled, (stele_box){box.x, box.y + top, box.width, rows}, strip,
                           &(stele_error){0}))
        return false;
    float *rgb = strip;
    for (int y = top; y < top + rows; y++) {
        stele_lighting_add(lighting, -1, box.y + y, box.x, box.x + box.width, rgb);
        for (int x = 0; x < box.width; x++)
            for (int c = 0; c < 3; c++)
                stele_plane_row(&field->detail[c], y)[x] = *rgb++;
    }
    return true;
}

static stele_status read_detail(stele_field *field, const stele_picture *scaled,
                                stele_lighting lighting, stele_error *err)
{
    enum { ROWS = 32 };
    int height = field->frame.box.height;
    lighting.width = scaled->width;
    lighting.height = scaled->height;
    bool ok = true;
#pragma omp parallel for if (stele_plane_is_large(field->detail)) reduction(&& : ok)
    for (int top = 0; top < height; top += ROWS)
        ok = ok && read_strip(field, scaled, &lighting, top, stele_min(ROWS, height - top));
    return ok ? STELE_OK : stele_fail_memory(err);
}

/* Damage is often darker or paler than the surface that it replaced. */
static bool level_damage(stele_field *field)
{
    float sigma = field->letter_height / 2;
    const float *damage = field->damage.values;
    stele_plane share = stele_plane_blur(&field->damage, sigma);
    bool ok = share.values;
    for (int c = 0; ok && c < 3; c++) {
        float *detail = field->detail[c].values;
        stele_plane tone = stele_plane_copy(&field->detail[c]);
        for (size_t i = 0; tone.values && i < stele_plane_area(&tone); i++)
            tone.values[i] *= damage[i];
        stele_plane_replace(&tone, stele_plane_blur(&tone, sigma));
        ok = tone.values;
        for (size_t i = 0; ok && i < stele_plane_area(&tone); i++) {
            float own = damage[i] > 0 ? tone.values[i] / share.values[i] : 0;
            detail[i] -= own;
            field->tone.values[i] += own / 3;
        }
        stele_plane_release(&tone);
    }
    stele_plane_release(&share);
    return ok;
}

stele_status stele_field_read(stele_field *out, const stele_picture *picture,
                              const stele_survey *survey, const stele_region *damage,
                              stele_frame frame, stele_error *err)
{
    *out =
        (stele_field){.letter_height = survey->letter_height * (float)frame.scale, .frame = frame};
    if (!allocate(out)) return stele_fail_memory(err);
    stele_frame_paint(&out->intact, &frame, survey->face, 1);
    if (damage) {
        stele_frame_paint(&out->intact, &frame, damage, 0);
        stele_frame_paint(&out->damage, &frame, damage, 1);
    }

    stele_picture scaled = *picture;
    g_object_ref(scaled.image);
    stele_status status =
        frame.scale == 1 ? STELE_OK : stele_picture_resample(&scaled, frame.scale, err);
    if (!status) status = read_detail(out, &scaled, survey->lighting, err);
    g_object_unref(scaled.image);
    if (status) return status;
    if (damage && damage->area && !level_damage(out)) return stele_fail_memory(err);

    const stele_plane *detail = out->detail;
    for (size_t i = 0; i < stele_plane_area(&out->grey); i++)
        out->grey.values[i] = (detail[0].values[i] + detail[1].values[i] + detail[2].values[i]) / 3;
    return STELE_OK;
}

float stele_field_contrast(const stele_field *field)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < stele_plane_area(&field->grey); i++) {
        sum += field->intact.values[i] * field->grey.values[i] * field->grey.values[i];
        count += field->intact.values[i];
    }
    return fmaxf((float)sqrt(sum / fmax(count, 1)), 1 / 255.0F);
}

void stele_field_release(stele_field *field)
{
    for (int c = 0; c < 3; c++)
        stele_plane_release(&field->detail[c]);
    stele_plane_release(&field->grey);
    stele_plane_release(&field->tone);
    stele_plane_release(&field->damage);
    stele_plane_release(&field->intact);
    *field = (stele_field){0};
}

void stele_fields_release(stele_fields *fields)
{
    for (int i = 0; i < fields->count; i++)
        stele_field_release(&fields->items[i]);
    g_free(fields->items);
    *fields = (stele_fields){0};
}
