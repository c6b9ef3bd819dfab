#include "engine/object/frame.h"

#include <math.h>

#include "kernels/integers.h"

/* Smaller letters lose the edges of their strokes. */
static const double least_letter_height = 48, ample_letter_height = 72;

static stele_box scale_box(stele_box box, double scale)
{
    int x = (int)lround(box.x * scale), y = (int)lround(box.y * scale);
    return (stele_box){x, y, (int)lround((box.x + box.width) * scale) - x,
                       (int)lround((box.y + box.height) * scale) - y};
}

stele_box stele_frame_enter(const stele_frame *frame, stele_box box)
{
    box = scale_box(box, frame->scale);
    box.x -= frame->box.x;
    box.y -= frame->box.y;
    return box;
}

stele_box stele_frame_leave(const stele_frame *frame, stele_box box)
{
    box.x += frame->box.x;
    box.y += frame->box.y;
    return scale_box(box, 1 / frame->scale);
}

/* Widens a span about its middle to `length`, sliding it to stay within `limit`. */
static void widen(int *start, int *span, double length, int limit)
{
    int wide = stele_min(stele_max((int)fmin(length, limit), *span + 2), limit);
    *start = stele_max(stele_min(*start - (wide - *span) / 2, limit - wide), 0);
    *span = wide;
}

stele_frame stele_frame_around(int width, int height, double scale, stele_box wanted,
                               double most_area)
{
    width = stele_max((int)lround(width * scale), 1);
    height = stele_max((int)lround(height * scale), 1);
    stele_box box = scale_box(wanted, scale);
    if ((double)width * height <= most_area) return (stele_frame){scale, {0, 0, width, height}};
    /* The same margin on every side; what the picture's edges cut off goes to the other axis. */
    double slack = hypot(box.width - box.height, 2 * sqrt(most_area)) - box.width - box.height;
    widen(&box.x, &box.width, fmax(box.width + slack / 2, most_area / height), width);
    widen(&box.y, &box.height, most_area / box.width, height);
    widen(&box.x, &box.width, most_area / box.height, width);
    return (stele_frame){scale, box};
}

stele_frame stele_frame_choose(int width, int height, float letter_height, stele_box damage,
                               double most_area)
{
    double for_all = ceil(sqrt((double)width * height / most_area));
    double for_letters = floor(letter_height / least_letter_height);
    /* Once it is reduced at all, its finest grain is made anew, and it may as well be quick. */
    if (for_all > 1) for_all = fmax(for_all, floor(letter_height / ample_letter_height));
    /* Damage from edge to edge cannot be cropped, and must leave some surface round it. */
    double surround = 4.0 * letter_height;
    double for_damage = ceil(sqrt(fmin(damage.width + surround, width) *
                                  fmin(damage.height + surround, height) / most_area));
    double reduction = fmax(fmin(for_all, for_letters), for_damage);
    return stele_frame_around(width, height, 1 / reduction, damage, most_area);
}

static inline float sample(const stele_frame *frame, const stele_plane *plane, int x, int y)
{
    if (frame->scale == 1) {
        int column = stele_min(stele_max(x - frame->box.x, 0), plane->width - 1);
        int row = stele_min(stele_max(y - frame->box.y, 0), plane->height - 1);
        return stele_plane_row(plane, row)[column];
    }
    return stele_plane_sample(plane, (float)((x + 0.5) * frame->scale - 0.5 - frame->box.x),
                              (float)((y + 0.5) * frame->scale - 0.5 - frame->box.y));
}

void stele_frame_gather(float *values, size_t stride, const stele_frame *frame,
                        const stele_plane *plane, const stele_region *region)
{
    for (size_t i = 0; i < region->run_count; i++) {
        stele_run run = region->runs[i];
        for (int x = run.x0; x < run.x1; x++, values += stride)
            *values = sample(frame, plane, x, run.y);
    }
}

stele_region *stele_frame_select(const stele_frame *frame, const stele_plane *plane,
                                 const stele_region *region, float least)
{
    stele_region *chosen = region ? stele_region_new() : NULL;
    for (size_t i = 0; chosen && i < region->run_count; i++) {
        stele_run run = region->runs[i];
        for (int x = run.x0, start = x; chosen && x <= run.x1; x++) {
            if (x < run.x1 && sample(frame, plane, x, run.y) > least) continue;
            if (start < x && !stele_region_add(chosen, run.y, start, x))
                stele_region_replace(&chosen, NULL);
            start = x + 1;
        }
    }
    return chosen;
}

void stele_frame_paint(stele_plane *plane, const stele_frame *frame, const stele_region *region,
                       float value)
{
    const double slack = 1e-6; /* A third, times three, must not reach into the next pixel. */
    double scale = frame->scale;
    for (size_t i = 0; i < region->run_count; i++) {
        stele_run run = region->runs[i];
        int left = stele_max((int)(run.x0 * scale + slack) - frame->box.x, 0);
        int top = stele_max((int)(run.y * scale + slack) - frame->box.y, 0);
        int right = stele_min((int)ceil(run.x1 * scale - slack) - frame->box.x, plane->width);
        int bottom =
            stele_min((int)ceil((run.y + 1) * scale - slack) - frame->box.y, plane->height);
        for (int y = top; y < bottom; y++)
            for (int x = left; x < right; x++)
                stele_plane_row(plane, y)[x] = value;
    }
}
