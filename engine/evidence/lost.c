/* A blank where writing stood must not pass for a vacat. */
#include <math.h>

#include "engine/evidence/evidence.h"
#include "engine/image/boxes.h"
#include "engine/image/patches.h"

/* In letter heights: the square that has room for a letter on a line, and for a line elsewhere. */
static const float ROOM_ON_A_LINE = 0.45F, ROOM_ELSEWHERE = 1.2F;

/* Between two letters that the reading makes neighbours, in the same unit. */
static const float WIDEST_SPACE = 0.9F;

static void unite(stele_region **all, stele_region *more)
{
    stele_region_replace(all, stele_region_union(*all, more));
    stele_region_free(more);
}

/* Whether the reading leaves no doubt about what stood under the damage in this line. */
static bool is_accounted_for(const stele_findings *findings, int index)
{
    const stele_reading_line *line = &findings->reading.lines[index];
    for (int i = line->first; i < line->first + line->count; i++) {
        stele_sign_kind kind = findings->reading.signs[i].kind;
        const stele_outcome *outcome = &findings->outcomes[i];
        if (kind == STELE_SIGN_GAP || kind == STELE_SIGN_ILLEGIBLE) return false;
        if (kind == STELE_SIGN_LETTER && outcome->status == STELE_LETTER_MISSING &&
            outcome->reason != STELE_REASON_OUTSIDE_MASK &&
            outcome->reason != STELE_REASON_OUTSIDE_FRAME)
            return false;
    }
    return true;
}

static stele_course course_of(const stele_findings *findings, int index)
{
    const stele_reading_line *line = &findings->reading.lines[index];
    stele_box *boxes = g_new(stele_box, line->count);
    for (int i = 0; i < line->count; i++)
        boxes[i] = findings->outcomes[line->first + i].box;
    stele_course course = stele_course_through(boxes, line->count);
    g_free(boxes);
    return course;
}

/* The parts of `blank` that have room for a square of that side, with their fringes. */
static stele_region *roomy(const stele_region *blank, double side, const stele_source *image)
{
    int reach = (int)lround(side / 2);
    stele_region *room = stele_patches_core(blank, reach, image->width, image->height);
    stele_region_replace(&room, stele_region_dilate(room, 2 * reach, image->width, image->height));
    stele_region_replace(&room, stele_region_intersect(room, blank));
    return room;
}

static stele_region *lost_on_line(const stele_course *course, const stele_region *blank,
                                  const stele_source *image)
{
    stele_box bounds = stele_region_bounds(blank);
    stele_region *lost = stele_course_band(course, 0.6F, bounds);
    stele_region_replace(&lost, stele_region_intersect(lost, blank));
    stele_region_replace(&lost, roomy(lost, ROOM_ON_A_LINE * course->height, image));
    return lost;
}

/* The blank between a line's letters that none of them fills, where the reading has no vacat. */
static stele_region *unexplained(const stele_findings *findings, int index,
                                 const stele_region *blank)
{
    const stele_reading_line *line = &findings->reading.lines[index];
    stele_region *spaces = stele_region_new();
    stele_box last = {0};
    for (int i = line->first; i < line->first + line->count; i++) {
        stele_box box = findings->outcomes[i].box;
        if (findings->reading.signs[i].kind != STELE_SIGN_LETTER) last = (stele_box){0};
        if (findings->reading.signs[i].kind != STELE_SIGN_LETTER || stele_box_area(box) == 0)
            continue;
        int gap = stele_box_gap(last, box);
        if (stele_box_area(last) > 0 && gap > WIDEST_SPACE * box.height) {
            stele_box space = {box.x - gap, box.y - box.height, gap, 3 * box.height};
            unite(&spaces, stele_region_clip(blank, space));
        }
        last = box;
    }
    return spaces;
}

/* Whole lines may be gone. Where none was seen at all, any place may be on one. */
static stele_region *lost_lines(const stele_findings *findings, const stele_region *blank)
{
    float room = findings->courses.count ? ROOM_ELSEWHERE : ROOM_ON_A_LINE;
    return roomy(blank, room * findings->letter_height, &findings->image);
}

stele_region *stele_evidence_lost_writing(const stele_findings *findings, const stele_region *blank)
{
    const stele_source *image = &findings->image;
    stele_region *lost = stele_region_new(), *unknown = stele_region_copy(blank);
    int accounted = 0;
    for (int i = 0; findings->outcomes && i < findings->reading.line_count; i++) {
        if (findings->fits[i] != STELE_FIT_GOOD) continue;
        stele_course course = course_of(findings, i);
        if (!is_accounted_for(findings, i)) {
            unite(&lost, lost_on_line(&course, blank, image));
            continue;
        }
        accounted++;
        stele_region *spaces = unexplained(findings, i, blank);
        unite(&lost, spaces ? lost_on_line(&course, spaces, image) : NULL);
        stele_region_free(spaces);
        stele_region *band = stele_course_band(&course, 0.8F, stele_region_bounds(blank));
        stele_region_replace(&unknown, stele_region_subtract(unknown, band));
        stele_region_free(band);
    }
    for (int i = 0; unknown && i < findings->courses.count; i++)
        unite(&lost, lost_on_line(&findings->courses.items[i], unknown, image));
    bool text_is_whole = accounted > 0 && accounted == findings->reading.line_count;
    if (!text_is_whole) unite(&lost, lost_lines(findings, unknown));
    stele_region_free(unknown);
    return lost;
}
