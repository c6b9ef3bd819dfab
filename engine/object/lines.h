/* The lines of writing on a face, found without a reading. */
#ifndef STELE_ENGINE_OBJECT_LINES_H
#define STELE_ENGINE_OBJECT_LINES_H

#include "engine/letters/excerpts.h"
#include "kernels/region.h"

/* The straight course through the middles of a line's letters, in the picture's pixels. */
typedef struct {
    float x, y;        /* A point on it. */
    float slope;       /* Pixels down for each pixel across. */
    float left, right; /* How far writing was seen along it, to within a few letters. */
    float height;      /* Of its letters. */
} stele_course;

typedef struct {
    stele_course *items; /* From top to bottom. For g_free. */
    int count;
} stele_courses;

static inline float stele_course_y(const stele_course *course, float x)
{
    return course->y + course->slope * (x - course->x);
}

/* false when memory ran out. Finding none is no failure. */
bool stele_courses_find(stele_courses *out, const stele_sheet *sheet);

/* The course through some letters' boxes; empty ones are passed over. Its height is 0 if all are.
 */
stele_course stele_course_through(const stele_box *boxes, int count);

/* All within `reach` letter heights above and below a course, from one side of `within` to the
 * other. As for any region, the caller owns it. */
stele_region *stele_course_band(const stele_course *course, float reach, stele_box within);

#endif
