#include "api/evidence.h"

#include "api/build.h"
#include "engine/image/boxes.h"
#include "engine/text/alphabet.h"
#include "engine/views/marks.h"

static const char *const treatment_names[] = {
    [STELE_TREATMENT_TEXTURE] = "texture", [STELE_TREATMENT_SURFACE] = "surface",
    [STELE_TREATMENT_STROKES] = "strokes", [STELE_TREATMENT_LETTERS] = "letters",
    [STELE_TREATMENT_LEARNED] = "learned",
};

static const char *const fit_names[] = {
    [STELE_FIT_ABSENT] = "absent",
    [STELE_FIT_POOR] = "poor",
    [STELE_FIT_GOOD] = "good",
};

static const char *const reason_names[] = {
    [STELE_REASON_OUTSIDE_FRAME] = "outside_frame",
    [STELE_REASON_OUTSIDE_MASK] = "outside_mask",
    [STELE_REASON_NO_ROOM] = "no_room",
    [STELE_REASON_NO_GLYPH] = "no_glyph",
    [STELE_REASON_ERASED] = "erased",
    [STELE_REASON_NO_FIT] = "no_fit",
};

static json_t *box_json(stele_box box)
{
    if (stele_box_area(box) == 0) return json_null();
    return json_pack("[iiii]", box.x, box.y, box.width, box.height);
}

static json_t *course_json(const stele_course *course)
{
    double tenths = round(1800 / M_PI * atanf(course->slope));
    return json_pack("{s:[ii], s:[ii], s:o, s:i}", "from", (int)lroundf(course->left),
                     (int)lroundf(stele_course_y(course, course->left)), "to",
                     (int)lroundf(course->right),
                     (int)lroundf(stele_course_y(course, course->right)), "slant",
                     number(tenths / 10), "letter_height", (int)lroundf(course->height));
}

static json_t *face_json(const stele_findings *findings)
{
    if (!findings->face_pixels) return json_null();
    json_t *lines = json_array();
    for (int i = 0; i < findings->courses.count; i++)
        lines = append(lines, course_json(&findings->courses.items[i]));
    return json_pack("{s:o, s:o, s:b, s:o}", "box", box_json(findings->face_box), "pixels",
                     number((double)findings->face_pixels), "given", findings->face.name != NULL,
                     "lines", lines);
}

static json_t *regions_json(const stele_findings *findings)
{
    json_t *array = json_array();
    for (int i = 0; i < findings->region_count; i++) {
        const stele_treated *region = &findings->regions[i];
        json_t *object = json_pack("{s:o, s:s}", "box", box_json(region->box), "treatment",
                                   treatment_names[region->treatment]);
        if (region->treatment != STELE_TREATMENT_TEXTURE &&
            region->treatment != STELE_TREATMENT_LEARNED) {
            object = put(object, "damage", json_string(region->traces ? "worn" : "lost"));
            object = put(object, "writing_lost", json_boolean(region->writing_lost));
        }
        array = append(array, object);
    }
    return array;
}

static json_t *lines_json(const stele_findings *findings)
{
    json_t *array = json_array();
    for (int i = 0; findings->fits && i < findings->reading.line_count; i++) {
        const stele_reading_line *line = &findings->reading.lines[i];
        array = append(array, json_pack("{s:s, s:i, s:s}", "line", line->number, "text_part",
                                        line->part + 1, "fit", fit_names[findings->fits[i]]));
    }
    return array;
}

static json_t *glyph_json(const stele_findings *findings, const stele_outcome *outcome)
{
    int field = outcome->source_field;
    return json_pack("{s:s, s:s, s:o}", "input", field == 0 ? "image" : "exemplar", "name",
                     stele_findings_picture(findings, field)->name, "box",
                     box_json(outcome->source_box));
}

static json_t *letter_json(const stele_findings *findings, const stele_reading_line *line,
                           int index)
{
    const stele_sign *sign = &findings->reading.signs[index];
    const stele_outcome *outcome = &findings->outcomes[index];
    char text[STELE_LETTER_SIZE];
    json_t *object = json_pack("{s:s, s:s, s:i, s:o, s:s, s:b, s:b}", "character",
                               stele_letter_text(text, sign->letter), "line", line->number,
                               "text_part", line->part + 1, "box", box_json(outcome->box), "status",
                               stele_letter_status_names[outcome->status], "bracketed", sign->lost,
                               "doubtful", stele_outcome_is_doubtful(outcome));
    if (outcome->status == STELE_LETTER_MISSING)
        object = put(object, "reason", json_pack("s?", reason_names[outcome->reason]));
    if (stele_outcome_has_glyph(outcome))
        object = put(object, "source", glyph_json(findings, outcome));
    return object;
}

static json_t *letters_json(const stele_findings *findings)
{
    json_t *array = json_array();
    for (int l = 0; findings->outcomes && l < findings->reading.line_count; l++) {
        const stele_reading_line *line = &findings->reading.lines[l];
        for (int i = line->first; i < line->first + line->count; i++)
            if (findings->reading.signs[i].kind == STELE_SIGN_LETTER)
                array = append(array, letter_json(findings, line, i));
    }
    return array;
}

static json_t *key_json(const stele_findings *findings)
{
    json_t *array = json_array();
    for (int kind = 0; kind < STELE_MARK_KINDS; kind++) {
        const stele_mark_style *style = &stele_mark_styles[kind];
        if (!findings->marked_pixels[kind]) continue;
        const unsigned char *rgb = style->rgb;
        array = append(array,
                       json_pack("{s:s, s:o, s:s, s:s, s:o}", "name", style->name, "color",
                                 json_sprintf("#%02x%02x%02x", rgb[0], rgb[1], rgb[2]), "pattern",
                                 stele_pattern_names[style->pattern], "meaning", style->meaning,
                                 "pixels", number((double)findings->marked_pixels[kind])));
    }
    return array;
}

json_t *stele_report_add_evidence(json_t *report, const stele_findings *findings)
{
    report = put(report, "face", face_json(findings));
    report = put(report, "regions", regions_json(findings));
    report = put(report, "lines", lines_json(findings));
    report = put(report, "letters", letters_json(findings));
    return put(report, "marked", key_json(findings));
}
