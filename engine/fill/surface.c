#include "engine/fill/surface.h"

#include <math.h>

#include "engine/fill/quilt.h"
#include "engine/image/boxes.h"

/* With less blank face than this, in square letter heights, an exemplar may give more. */
static const float enough_blank = 1;

/* Adds a patch's detail, less its tone, to `sums`, and its weights' squares to `cover`. */
static void add_patch(stele_plane sums[3], stele_plane *cover, const stele_plane *damage,
                      const stele_blank *source, const stele_quilt *quilt, stele_patch patch)
{
    const stele_plane *detail = source->field->detail;
    int cell = source->cell, width = quilt->width * cell, height = quilt->height * cell;
    stele_box from = {-patch.from_x * cell, -patch.from_y * cell, detail->width, detail->height};
    stele_box to = {-patch.to_x * cell, -patch.to_y * cell, damage->width, damage->height};
    stele_box box =
        stele_box_intersect((stele_box){0, 0, width, height}, stele_box_intersect(from, to));
    for (int y = box.y; y < box.y + box.height; y++) {
        float fade = stele_quilt_fade(quilt, y, height);
        size_t cells = (size_t)((y - from.y) / cell) * (size_t)source->clear.width;
        for (int x = box.x; x < box.x + box.width; x++) {
            size_t here = (size_t)(y - to.y) * (size_t)to.width + (size_t)(x - to.x);
            if (damage->values[here] == 0) continue;
            size_t there = (size_t)(y - from.y) * (size_t)from.width + (size_t)(x - from.x);
            size_t in = cells + (size_t)((x - from.x) / cell);
            float weight = fade * stele_quilt_fade(quilt, x, width) * source->clear.values[in];
            for (int c = 0; c < 3; c++)
                sums[c].values[here] +=
                    weight * (detail[c].values[there] - source->tone[c].values[in]);
            cover->values[here] += weight * weight;
        }
    }
}

/* Dividing by the root of the squared weights, not by their sum, keeps the grain as strong where
 * patches overlap as where one lies alone. */
static void finish(stele_fill *fill, const stele_plane *cover, const stele_blank *target)
{
    float cell = (float)target->cell;
    for (int y = 0; y < cover->height; y++)
        for (int x = 0; x < cover->width; x++) {
            float squares = stele_plane_row(cover, y)[x];
            if (squares == 0) continue;
            for (int c = 0; c < 3; c++) {
                float *value = stele_plane_row(&fill->surface[c], y) + x;
                *value /= sqrtf(squares);
                if (target->clear_count)
                    *value += stele_plane_sample(&target->tone[c], (x + 0.5F) / cell - 0.5F,
                                                 (y + 0.5F) / cell - 0.5F);
                stele_plane_row(&fill->detail[c], y)[x] = *value;
            }
        }
}

static bool sew(stele_fill *fill, const stele_quilt *quilt, const stele_blank *target,
                const stele_blank *source)
{
    const stele_plane *damage = &target->field->damage;
    stele_plane cover = stele_plane_new(damage->width, damage->height);
    if (!cover.values) return false;
    for (guint i = 0; i < quilt->patches->len; i++)
        add_patch(fill->surface, &cover, damage, source, quilt,
                  g_array_index(quilt->patches, stele_patch, i));
    finish(fill, &cover, target);
    stele_plane_release(&cover);
    return true;
}

static bool has_enough(const stele_blank *blank)
{
    return (float)blank->clear_count > enough_blank * blank->letter_height * blank->letter_height;
}

/* Exemplars have been resampled and have their own light, so they serve only in need. *spare stays
 * all zero unless one has more blank face than the picture. */
static stele_status find_spare(stele_blank *spare, const stele_blank *own,
                               const stele_fields *fields, const stele_watch *watch,
                               stele_error *err)
{
    stele_status status = STELE_OK;
    const stele_blank *best = own;
    for (int i = 1; !status && i < fields->count && !has_enough(best); i++) {
        stele_blank next;
        status = stele_blank_find(&next, &fields->items[i], NULL, own->field->letter_height)
                     ? stele_watch_tell(watch, (stele_progress){"filling", 0, 0}, err)
                     : stele_fail_memory(err);
        if (next.clear_count > best->clear_count) {
            stele_blank_release(spare);
            *spare = next;
            best = spare;
        } else {
            stele_blank_release(&next);
        }
    }
    return status;
}

stele_status stele_surface_lay(stele_fill *fill, const stele_fields *fields,
                               const stele_lighting *lighting, stele_blank_source kind,
                               uint64_t seed, const stele_watch *watch, stele_error *err)
{
    stele_blank own, spare = {0};
    stele_quilt quilt = {0};
    stele_status status =
        stele_blank_find(&own, fields->items, lighting, fields->items->letter_height)
            ? find_spare(&spare, &own, fields, watch, err)
            : stele_fail_memory(err);
    const stele_blank *source = spare.clear_count ? &spare : &own;
    /* With nothing to copy, the bare lighting is the surface. */
    if (status || !source->clear_count) goto done;
    if (kind == STELE_BLANK_STRIP)
        stele_quilt_of_strip(&quilt, &own, source);
    else
        status = stele_quilt_of_patches(&quilt, &own, source, seed, watch, err);
    if (!status && !sew(fill, &quilt, &own, source)) status = stele_fail_memory(err);
    g_array_unref(quilt.patches);
done:
    stele_blank_release(&spare);
    stele_blank_release(&own);
    return status;
}
