/* Reading a decoded picture into the working copy. */
#include "engine/picture/picture.h"

#include "engine/image/patches.h"
#include "engine/image/rows.h"

enum { NEIGHBOURHOOD = 16, MOST_NEIGHBOURS = 4096 };

typedef struct {
    const stele_picture *picture;
    size_t width;
    guint16 *wide; /* A row's colours at 16 bits, without alpha. */
    float *rgb;
} conversion;

static stele_status widen_row(void *context, int, const void *samples, stele_error *)
{
    const conversion *to = context;
    size_t bands = (size_t)to->picture->bands, colours = (size_t)to->picture->colours;
    bool deep = to->picture->full > G_MAXUINT8;
    guint16 *wide = to->wide;
    for (size_t x = 0; x < to->width; x++)
        for (size_t c = 0; c < colours; c++)
            *wide++ = (guint16)(stele_sample_at(samples, deep, x * bands + c) * (deep ? 1 : 257));
    return STELE_OK;
}

static stele_status convert_row(void *context, int y, const void *samples, stele_error *err)
{
    conversion *to = context;
    bool is_wide = to->picture->full > G_MAXUINT8 && to->picture->bands == to->picture->colours;
    if (!is_wide) widen_row(to, y, samples, err);
    stele_colour_to_rgb(&to->picture->colour, is_wide ? samples : to->wide, to->width, to->rgb);
    to->rgb += 3 * to->width;
    return STELE_OK;
}

stele_status stele_picture_read(const stele_picture *picture, stele_box box, float *rgb,
                                stele_error *err)
{
    g_autofree guint16 *wide = g_new(guint16, (size_t)box.width * (size_t)picture->colours);
    conversion to = {picture, (size_t)box.width, wide, rgb};
    return stele_rows_visit(picture->image, box, convert_row, &to, err);
}

static stele_box box_of(stele_run run)
{
    return (stele_box){run.x0, run.y, run.x1 - run.x0, 1};
}

stele_status stele_picture_gather(const stele_picture *picture, const stele_region *region,
                                  float *rgb, stele_error *err)
{
    stele_status status = STELE_OK;
    for (size_t i = 0; !status && i < region->run_count; i++)
        status = stele_picture_read(picture, box_of(region->runs[i]),
                                    rgb + 3 * region->runs[i].first, err);
    return status;
}

/* Some of the pixels beside the damage, or of its own where it has none beside it. */
static stele_region *choose_neighbours(const stele_picture *picture, const stele_region *damage)
{
    if (!damage) return stele_region_new();
    stele_region *near =
        stele_region_dilate(damage, NEIGHBOURHOOD, picture->width, picture->height);
    if (near && near->area > damage->area)
        stele_region_replace(&near, stele_region_subtract(near, damage));
    stele_region_replace(&near, stele_patches_sample(near, MOST_NEIGHBOURS, 4));
    return near;
}

stele_status stele_picture_manage(stele_picture *picture, const stele_region *damage,
                                  stele_error *err)
{
    if (!picture->records.profile && picture->colours < 4) return STELE_OK;
    stele_region *near = choose_neighbours(picture, damage);
    if (!near) return stele_fail_memory(err);
    size_t colours = (size_t)picture->colours;
    guint16 *samples = g_new(guint16, near->area * colours);
    stele_status status = STELE_OK;
    for (size_t i = 0; !status && i < near->run_count; i++) {
        stele_run run = near->runs[i];
        conversion to = {picture, (size_t)(run.x1 - run.x0), samples + run.first * colours, NULL};
        status = stele_rows_visit(picture->image, box_of(run), widen_row, &to, err);
    }
    if (!status)
        stele_colour_manage(&picture->colour, picture->records.profile, samples, near->area);
    g_free(samples);
    stele_region_free(near);
    return status;
}
