#include "engine/image/boxes.h"

#include <math.h>
#include <string.h>

stele_box stele_box_around(float x, float y, float width, float height)
{
    int columns = stele_max((int)lroundf(width), 1), rows = stele_max((int)lroundf(height), 1);
    return (stele_box){(int)lroundf(x - (float)columns / 2), (int)lroundf(y - (float)rows / 2),
                       columns, rows};
}

stele_box stele_box_intersect(stele_box a, stele_box b)
{
    int left = stele_max(a.x, b.x), right = stele_min(a.x + a.width, b.x + b.width);
    int top = stele_max(a.y, b.y), bottom = stele_min(a.y + a.height, b.y + b.height);
    if (right <= left || bottom <= top) return (stele_box){0};
    return (stele_box){left, top, right - left, bottom - top};
}

stele_box stele_box_union(stele_box a, stele_box b)
{
    int left = stele_min(a.x, b.x), right = stele_max(a.x + a.width, b.x + b.width);
    int top = stele_min(a.y, b.y), bottom = stele_max(a.y + a.height, b.y + b.height);
    return (stele_box){left, top, right - left, bottom - top};
}

stele_plane stele_plane_crop(const stele_plane *plane, stele_box box)
{
    if (!plane->values) return *plane;
    stele_plane out = stele_plane_new(box.width, box.height);
    stele_box part = stele_box_intersect(box, stele_plane_box(plane));
    for (int y = part.y; out.values && y < part.y + part.height; y++)
        memcpy(stele_plane_row(&out, y - box.y) + (part.x - box.x),
               stele_plane_row(plane, y) + part.x, (size_t)part.width * sizeof(float));
    return out;
}

void stele_plane_set_in(stele_plane *plane, stele_box box, float value)
{
    stele_box part = stele_box_intersect(box, stele_plane_box(plane));
    for (int y = part.y; y < part.y + part.height; y++)
        for (int x = part.x; x < part.x + part.width; x++)
            stele_plane_row(plane, y)[x] = value;
}

void stele_plane_set_disc(stele_plane *plane, float x, float y, float radius)
{
    stele_box box = stele_box_intersect(stele_box_around(x, y, 2 * radius + 3, 2 * radius + 3),
                                        stele_plane_box(plane));
    for (int row = box.y; row < box.y + box.height; row++)
        for (int column = box.x; column < box.x + box.width; column++)
            if (hypotf((float)column - x, (float)row - y) <= radius)
                stele_plane_row(plane, row)[column] = 1;
}

float stele_plane_mean_in(const stele_plane *plane, stele_box box)
{
    stele_box part = stele_box_intersect(box, stele_plane_box(plane));
    double sum = 0;
    for (int y = part.y; y < part.y + part.height; y++)
        for (int x = part.x; x < part.x + part.width; x++)
            sum += stele_plane_row(plane, y)[x];
    return part.width > 0 ? (float)(sum / stele_box_area(part)) : 0;
}

bool stele_same_shape(double width, double height, double other_width, double other_height)
{
    double a = width * other_height, b = height * other_width;
    return a > 0 && b > 0 &&
           fabs(a - b) <= fmin(fmax(width + height, other_width + other_height), 0.04 * a);
}
