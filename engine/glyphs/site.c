#include "engine/glyphs/site.h"

#include <math.h>

#include "engine/glyphs/cutout.h"
#include "engine/glyphs/shape.h"
#include "engine/image/boxes.h"

static const float WORN_TRUST = 0.8F, WORN_CONTRAST = 1.7F;

static stele_plane reduce(const stele_plane *plane, stele_box box, stele_box size)
{
    stele_plane part = stele_plane_crop(plane, box);
    stele_plane_replace(&part, stele_plane_resize(&part, size.width, size.height));
    return part;
}

bool stele_site_read(stele_site *out, const stele_field *field, const stele_fill *fill,
                     stele_box box, float line_height, float left, float right)
{
    float scale = STELE_SHAPE_HEIGHT / line_height;
    stele_box size = stele_box_around(0, 0, box.width * scale, box.height * scale);
    *out = (stele_site){.box = box,
                        .damage = reduce(&field->damage, box, size),
                        .intact = reduce(&field->intact, box, size),
                        .marks = reduce(&field->grey, box, size),
                        .trust = fill ? reduce(&fill->worn, box, size)
                                      : stele_plane_new(size.width, size.height),
                        .trusted = stele_plane_new(size.width, size.height),
                        .silent = true};
    if (!out->damage.values || !out->intact.values || !out->marks.values || !out->trust.values ||
        !out->trusted.values)
        return false;
    size_t area = stele_plane_area(&out->marks);
    for (size_t i = 0; i < area; i++) {
        float worn = fminf(out->trust.values[i], out->damage.values[i]);
        /* A pixel that is partly lost has the damage's edge in it. */
        float lost = out->damage.values[i] - worn;
        out->trust.values[i] = fmaxf(out->intact.values[i] + WORN_TRUST * worn - lost, 0);
        out->marks.values[i] *= 1 + (WORN_CONTRAST - 1) * worn;
    }
    stele_plane_replace(&out->marks, stele_shape_filter(&out->marks, &out->trust));
    for (size_t i = 0; out->marks.values && i < area; i++) {
        float x = box.x + ((float)(i % size.width) + 0.5F) / scale;
        if (x < left || x >= right) out->trust.values[i] = 0;
        out->trusted.values[i] = out->trust.values[i] * out->marks.values[i];
        out->silent &= out->trust.values[i] < 0.01F;
    }
    return out->marks.values;
}

void stele_site_release(stele_site *site)
{
    stele_plane_release(&site->damage);
    stele_plane_release(&site->intact);
    stele_plane_release(&site->trust);
    stele_plane_release(&site->marks);
    stele_plane_release(&site->trusted);
}

/* Filtering leaves a faint halo round each stroke, which no blank surface should count against. */
static stele_plane energy_of(const stele_plane *marks)
{
    stele_plane energy = stele_plane_product(marks, marks);
    size_t area = energy.values ? stele_plane_area(&energy) : 0;
    float peak = 0, total = 1e-9F;
    for (size_t i = 0; i < area; i++)
        peak = fmaxf(peak, energy.values[i]);
    for (size_t i = 0; i < area; i++)
        total += energy.values[i] *= stele_ramp(energy.values[i], 0.02F * peak, 0.12F * peak);
    for (size_t i = 0; i < area; i++)
        energy.values[i] /= total;
    return energy;
}

bool stele_stamp_make(stele_stamp *out, const stele_glyph *glyph, float line_height, float stretch)
{
    float scale = line_height / glyph->line_height;
    int width = stele_max((int)lroundf(glyph->marks.width * stretch), 1);
    *out = (stele_stamp){.glyph = glyph,
                         .width = glyph->box.width * scale * width / glyph->marks.width,
                         .height = glyph->box.height * scale,
                         .drop = glyph->drop * line_height,
                         .marks = stele_plane_resize(&glyph->marks, width, glyph->marks.height)};
    stele_shape_normalise(&out->marks);
    out->energy = energy_of(&out->marks);
    return out->energy.values;
}

void stele_stamp_release(stele_stamp *stamp)
{
    stele_plane_release(&stamp->marks);
    stele_plane_release(&stamp->energy);
}

/* Where the stamp lies among the site's own pixels. */
static stele_box locate(const stele_site *site, const stele_stamp *stamp, float x, float y)
{
    return stele_box_around((x - site->box.x) * site->marks.width / site->box.width,
                            (y - site->box.y) * site->marks.height / site->box.height,
                            stamp->marks.width, stamp->marks.height);
}

void stele_site_snap(const stele_site *site, const stele_stamp *stamp, float *x, float *y)
{
    stele_box at = locate(site, stamp, *x, *y);
    *x = site->box.x + stele_box_x(at) * site->box.width / site->marks.width;
    *y = site->box.y + stele_box_y(at) * site->box.height / site->marks.height;
}

float stele_site_gain(const stele_site *site, const stele_stamp *stamp, float x, float y)
{
    if (site->silent) return 0;
    stele_box at = locate(site, stamp, x, y);
    float known = stele_shape_dot(&site->trust, &stamp->energy, at.x, at.y);
    if (known < 1e-3F) return 0;
    float shared = stele_shape_dot(&site->trusted, &stamp->marks, at.x, at.y);
    /* A broken edge can be far stronger than any stroke, and must not count for more. */
    shared = 1.5F * known * tanhf(shared / (1.5F * known * stamp->glyph->strength));
    /* Two cuttings of one letter agree only in part. Grain or a neighbour's serif can match a
     * sliver of any glyph, so a sliver tells mainly against it. */
    float ample = known / (known + 0.2F);
    return ample * (2 * shared - 0.6F * known) +
           (1 - ample) * 2.5F * fminf(shared - 0.7F * known, 0);
}

static stele_check check(const stele_site *site, const stele_stamp *stamp, stele_box at, bool bare)
{
    /* The stamp's margin is its neighbours' place. */
    int margin = stele_min(STELE_SHAPE_HEIGHT / 8, at.width / 3);
    stele_box inner = {at.x + margin, at.y, at.width - 2 * margin, at.height};
    inner = stele_box_intersect(inner, stele_plane_box(&site->marks));
    float share = 0, shared = 0, marks = 0;
    for (int y = inner.y; y < inner.y + inner.height; y++)
        for (int x = inner.x; x < inner.x + inner.width; x++) {
            float stroke = stele_plane_row(&stamp->marks, y - at.y)[x - at.x];
            float mark = stele_plane_row(&site->marks, y)[x] / stamp->glyph->strength;
            float weight = stele_plane_row(&site->trust, y)[x];
            if (bare) weight = fminf(weight, stele_plane_row(&site->intact, y)[x]);
            share += weight * stroke * stroke;
            shared += weight * stroke * mark;
            marks += weight * mark * mark;
        }
    return (stele_check){share, shared / (sqrtf(share * (marks + 0.1F * share)) + 1e-6F)};
}

stele_testimony stele_site_examine(const stele_site *site, const stele_stamp *stamp, float x,
                                   float y)
{
    stele_box at = locate(site, stamp, x, y);
    return (stele_testimony){stele_shape_dot(&site->damage, &stamp->energy, at.x, at.y),
                             check(site, stamp, at, true), check(site, stamp, at, false)};
}
