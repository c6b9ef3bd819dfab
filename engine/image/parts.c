#include "engine/image/parts.h"

#include <stdlib.h>

/* Passes on the part of the first waiting pixel. There is room for all to wait. */
static void flood(stele_parts *parts, const stele_plane *plane, size_t *waiting)
{
    size_t width = (size_t)plane->width, area = stele_plane_area(plane);
    for (size_t next = 0, count = 1; next < count; next++) {
        size_t at = waiting[next], x = at % width;
        size_t beside[] = {x > 0 ? at - 1 : at, x + 1 < width ? at + 1 : at,
                           at >= width ? at - width : at, at + width < area ? at + width : at};
        for (int i = 0; i < 4; i++) {
            if (parts->of[beside[i]] || plane->values[beside[i]] <= 0) continue;
            parts->of[beside[i]] = parts->of[at];
            waiting[count++] = beside[i];
        }
    }
}

bool stele_parts_find(stele_parts *out, const stele_plane *plane)
{
    *out = (stele_parts){.count = 1};
    if (!plane->values) return false;
    size_t area = stele_plane_area(plane), *waiting = calloc(area, sizeof *waiting);
    if (!waiting) return false;
    out->of = calloc(area, sizeof *out->of);
    for (size_t i = 0; out->of && i < area; i++) {
        if (plane->values[i] <= 0 || out->of[i]) continue;
        out->of[i] = out->count++;
        waiting[0] = i;
        flood(out, plane, waiting);
    }
    free(waiting);
    return out->of;
}
