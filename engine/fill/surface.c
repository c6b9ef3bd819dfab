#include "engine/fill/surface.h"

#include <math.h>

#include "engine/fill/quilt.h"
#include "engine/image/boxes.h"

/* In letter heights: blank face is sought this far round the damage, and further, then in the
 * exemplars, only while less than a square of this side is found. */
static const float reach = 8, enough_blank = 1;

/* Adds a patch to the fill's surface, and its weights' squares to `cover`, which has the size of
 * the target's box. */
static void add_patch(stele_fill *fill, stele_plane *cover, const stele_cells *target,
                      const stele_blank *source, const stele_quilt *quilt, stele_patch patch)
{
    const stele_plane *detail = source->cells.field->detail;
    int side = target->side, width = quilt->width * side, height = quilt->height * side;
    stele_box own = source->cells.box;
    stele_box from = {-patch.from_x * side, -patch.from_y * side, own.width, own.height};
    stele_box to = {-patch.to_x * side, -patch.to_y * side, cover->width, cover->height};
    stele_box part =
        stele_box_intersect((stele_box){0, 0, width, height}, stele_box_intersect(from, to));
    for (int y = part.y; y < part.y + part.height; y++) {
        float fade = stele_quilt_fade(quilt, y, height);
        for (int x = part.x; x < part.x + part.width; x++) {
            size_t here = stele_plane_index(fill->surface, target->box.x + x - to.x,
                                            target->box.y + y - to.y);
            if (target->field->damage.values[here] == 0) continue;
            size_t there = stele_plane_index(detail, own.x + x - from.x, own.y + y - from.y);
            size_t cell =
                stele_plane_index(&source->clear, (x - from.x) / side, (y - from.y) / side);
            float weight = fade * stele_quilt_fade(quilt, x, width) * source->clear.values[cell];
            for (int c = 0; c < 3; c++)
                fill->surface[c].values[here] +=
                    weight * (detail[c].values[there] - source->base[c].values[cell]);
            stele_plane_row(cover, y - to.y)[x - to.x] += weight * weight;
        }
    }
}

/* Dividing by the root of the squared weights, not by their sum, keeps the grain as strong where
 * patches overlap as where one lies alone. */
static void finish(stele_fill *fill, const stele_plane *cover, const stele_blank *target)
{
    float side = (float)target->cells.side;
    stele_box box = target->cells.box;
    for (int y = 0; y < cover->height; y++)
        for (int x = 0; x < cover->width; x++) {
            float squares = stele_plane_row(cover, y)[x];
            if (squares == 0) continue;
            size_t here = stele_plane_index(fill->surface, box.x + x, box.y + y);
            for (int c = 0; c < 3; c++) {
                float value = fill->surface[c].values[here] / sqrtf(squares);
                if (target->clear_count)
                    value += stele_plane_sample(&target->tone[c], (x + 0.5F) / side - 0.5F,
                                                (y + 0.5F) / side - 0.5F);
                fill->surface[c].values[here] = fill->detail[c].values[here] = value;
            }
        }
}

static bool sew(stele_fill *fill, const stele_quilt *quilt, const stele_blank *target,
                const stele_blank *source)
{
    stele_plane cover = stele_plane_new(target->cells.box.width, target->cells.box.height);
    if (!cover.values) return false;
    for (guint i = 0; i < quilt->patches->len; i++)
        add_patch(fill, &cover, &target->cells, source, quilt,
                  g_array_index(quilt->patches, stele_patch, i));
    finish(fill, &cover, target);
    stele_plane_release(&cover);
    return true;
}

/* Has no area if there is no damage. */
static stele_box round_damage(const stele_field *field)
{
    const stele_plane *damage = &field->damage;
    int left = damage->width, right = 0, top = damage->height, bottom = 0;
    for (int y = 0; y < damage->height; y++)
        for (int x = 0; x < damage->width; x++) {
            if (stele_plane_row(damage, y)[x] == 0) continue;
            left = stele_min(left, x), right = stele_max(right, x + 1);
            top = stele_min(top, y), bottom = y + 1;
        }
    if (right == 0) return (stele_box){0};
    stele_box bounds = {left, top, right - left, bottom - top};
    return stele_box_intersect(stele_box_grow(bounds, (int)(reach * field->letter_height)),
                               stele_plane_box(damage));
}

static bool has_enough(const stele_blank *blank)
{
    float side = enough_blank * blank->cells.letter_height;
    return (float)blank->clear_count > side * side;
}

/* The two sides of a hairline cancel at the scale of larger letters, and it passes for blank. */
static float blank_height(const stele_fields *fields)
{
    const stele_field *own = fields->items;
    return own->small_height > 0 ? own->small_height : own->letter_height;
}

/* Exemplars have been resampled and have their own light, so they serve only in need. *spare stays
 * all zero unless some whole field has more blank face than `own`. */
static stele_status find_spare(stele_blank *spare, const stele_blank *own,
                               const stele_fields *fields, const stele_watch *watch,
                               stele_error *err)
{
    stele_status status = STELE_OK;
    const stele_blank *best = own;
    for (int i = 0; !status && i < fields->count && !has_enough(best); i++) {
        const stele_field *field = &fields->items[i];
        stele_cells all =
            stele_cells_over(field, stele_plane_box(&field->grey), blank_height(fields));
        stele_blank next;
        status = stele_blank_find(&next, all, NULL)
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
    const stele_field *field = fields->items;
    stele_box near = round_damage(field);
    if (near.width == 0) return STELE_OK;
    stele_blank own, spare = {0};
    stele_quilt quilt = {0};
    stele_status status =
        stele_blank_find(&own, stele_cells_over(field, near, blank_height(fields)), lighting)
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
