#include "engine/learned/plate.h"

#include "engine/fill/sketch.h"
#include "kernels/integers.h"

/* Takes the plane. */
static stele_plane reduce(stele_plane plane, const stele_field *field)
{
    stele_plane_replace(&plane, stele_sketch_reduce(&plane, field, (stele_scaling){1, 1}));
    return plane;
}

static bool are_whole(const stele_plane *planes, int count)
{
    for (int i = 0; i < count; i++)
        if (!planes[i].values) return false;
    return true;
}

static void divide(stele_plane colour[3], float contrast)
{
    for (int c = 0; c < 3; c++)
        for (size_t i = 0; i < stele_plane_area(&colour[c]); i++)
            colour[c].values[i] /= contrast;
}

bool stele_plate_make(stele_plate *out, const stele_field *field, const stele_plane *worn)
{
    *out = (stele_plate){0};
    stele_plane traced =
        worn ? stele_plane_product(&field->damage, worn) : stele_plane_copy(&field->damage);
    stele_plane lost = stele_plane_copy(&field->damage);
    stele_plane_add(&lost, -1, &traced);
    for (int c = 0; lost.values && c < 3; c++) {
        stele_plane shown = stele_plane_copy(&field->detail[c]);
        for (size_t i = 0; shown.values && i < stele_plane_area(&shown); i++)
            shown.values[i] *= 1 - lost.values[i];
        out->planes[c] = reduce(shown, field);
    }
    out->planes[STELE_PLATE_LOST] = reduce(lost, field);
    out->planes[STELE_PLATE_WORN] = reduce(traced, field);
    out->planes[STELE_PLATE_KNOWN] = reduce(stele_plane_copy(&field->intact), field);
    if (!are_whole(out->planes, STELE_PLATE_TRUTH)) return false;
    out->contrast = stele_field_contrast(field);
    divide(out->planes, out->contrast);
    return true;
}

bool stele_plate_pair(stele_plate *plate, const stele_field *field, const stele_field *truth)
{
    stele_plane *planes = plate->planes;
    for (int c = 0; c < 3; c++)
        planes[STELE_PLATE_TRUTH + c] = reduce(stele_plane_copy(&truth->detail[c]), field);
    if (!are_whole(planes, STELE_PLATE_PLANES)) return false;
    divide(&planes[STELE_PLATE_TRUTH], plate->contrast);
    bool masked = false;
    for (size_t i = 0; i < stele_plane_area(planes); i++) {
        masked |= stele_plate_damage(plate, i) > 0;
        planes[STELE_PLATE_KNOWN].values[i] += stele_plate_damage(plate, i);
    }
    if (!masked) stele_plane_add(&planes[STELE_PLATE_WORN], 1, &planes[STELE_PLATE_KNOWN]);
    return true;
}

void stele_planes_cut(float *values, const stele_plane *planes, int count, stele_box box)
{
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++) {
            bool inside = x >= 0 && y >= 0 && x < planes->width && y < planes->height;
            for (int i = 0; i < count; i++)
                *values++ = inside ? stele_plane_row(&planes[i], y)[x] : 0;
        }
}

stele_box stele_plate_damage_within(const stele_plate *plate, stele_box box)
{
    int left = G_MAXINT, top = G_MAXINT, right = 0, bottom = 0;
    for (int y = box.y; y < MIN(box.y + box.height, plate->planes->height); y++)
        for (int x = box.x; x < MIN(box.x + box.width, plate->planes->width); x++)
            if (stele_plate_damage(plate, stele_plane_index(plate->planes, x, y)) > 0) {
                left = MIN(left, x), top = MIN(top, y);
                right = MAX(right, x + 1), bottom = y + 1;
            }
    return right ? (stele_box){left, top, right - left, bottom - top} : (stele_box){0};
}

stele_tiles stele_plate_tiles(const stele_plate *plate, int side, int margin)
{
    enum { MULTIPLE = 8 };
    stele_box all = stele_plate_damage_within(
        plate, (stele_box){0, 0, plate->planes->width, plate->planes->height});
    if (!all.width) return (stele_tiles){0};
    int across = stele_ceil_div(all.width, side), down = stele_ceil_div(all.height, side);
    int width = stele_ceil_div(all.width, across), height = stele_ceil_div(all.height, down);
    stele_tiles tiles = {g_new(stele_box, across * down), 0,
                         MULTIPLE * stele_ceil_div(width + 2 * margin, MULTIPLE),
                         MULTIPLE * stele_ceil_div(height + 2 * margin, MULTIPLE)};
    for (int i = 0; i < across * down; i++) {
        stele_box core = stele_plate_damage_within(
            plate,
            (stele_box){all.x + i % across * width, all.y + i / across * height, width, height});
        if (core.width) tiles.cores[tiles.count++] = core;
    }
    return tiles;
}

stele_box stele_tile_box(const stele_tiles *tiles, int index)
{
    stele_box core = tiles->cores[index];
    return (stele_box){core.x - (tiles->width - core.width) / 2,
                       core.y - (tiles->height - core.height) / 2, tiles->width, tiles->height};
}

void stele_tile_paste(stele_plane colour[3], stele_box core, stele_box box, const float *values)
{
    for (int y = core.y; y < core.y + core.height; y++)
        for (int x = core.x; x < core.x + core.width; x++)
            for (int c = 0; c < 3; c++)
                stele_plane_row(&colour[c], y)[x] =
                    values[3 * ((y - box.y) * box.width + x - box.x) + c];
}

bool stele_plate_lay(stele_fill *fill, const stele_field *field, const stele_plate *plate,
                     const stele_plane colour[3])
{
    for (int c = 0; c < 3; c++) {
        stele_plane large = stele_sketch_enlarge(&colour[c], &field->damage);
        if (!large.values) return false;
        for (size_t i = 0; i < stele_plane_area(&large); i++)
            if (field->damage.values[i] > 0)
                fill->detail[c].values[i] =
                    plate->contrast * large.values[i] + fill->surface[c].values[i];
        stele_plane_release(&large);
    }
    return true;
}

void stele_plates_release(stele_plates *plates)
{
    for (int i = 0; i < plates->count; i++) {
        for (int plane = 0; plane < STELE_PLATE_PLANES; plane++)
            stele_plane_release(&plates->items[i].planes[plane]);
        stele_plane_release(&plates->items[i].blank);
    }
    g_free(plates->items);
    *plates = (stele_plates){0};
}
