/* The reading and the letter boxes. They are read before any pixel, so a slip fails at once. */
#include <string.h>

#include "engine/work.h"

/* The first line with this number, from `from` on and within the range; or -1. */
static int find_line(const stele_reading *reading, stele_line_range range, int from,
                     const char *number, size_t length)
{
    g_autofree char *wanted = g_strstrip(g_strndup(number, length));
    for (int i = from; i < range.first + range.count; i++)
        if (g_str_equal(reading->lines[i].number, wanted)) return i;
    return -1;
}

static stele_status choose_part(stele_line_range *range, const stele_reading *reading, int part,
                                stele_error *err)
{
    *range = (stele_line_range){0};
    for (int i = 0; i < reading->line_count; i++) {
        range->first += reading->lines[i].part < part - 1;
        range->count += reading->lines[i].part == part - 1;
    }
    if (range->count) return STELE_OK;
    return stele_fail(err, STELE_ERR_INPUT, "text_part",
                      "text_part is %d, but the transcription's last part is %d", part,
                      reading->lines[reading->line_count - 1].part + 1);
}

/* `text` is one of the edition's line numbers, or two with a dash between. A number may itself
 * hold a dash, so each is tried. */
static stele_status choose_lines(stele_line_range *range, const stele_reading *reading,
                                 const char *text, stele_error *err)
{
    int first = find_line(reading, *range, range->first, text, strlen(text)), last = first;
    for (const char *at = text; last < 0 && *at; at = g_utf8_next_char(at)) {
        if (g_unichar_type(g_utf8_get_char(at)) != G_UNICODE_DASH_PUNCTUATION) continue;
        const char *after = g_utf8_next_char(at);
        first = find_line(reading, *range, range->first, text, (size_t)(at - text));
        if (first >= 0) last = find_line(reading, *range, first, after, strlen(after));
    }
    if (last < 0)
        return stele_fail(err, STELE_ERR_INPUT, "lines",
                          "lines is '%s', but takes one line or a range of the transcription's, "
                          "such as %s-%s",
                          text, reading->lines[range->first].number,
                          reading->lines[range->first + range->count - 1].number);
    *range = (stele_line_range){first, last - first + 1};
    return STELE_OK;
}

static stele_status read_reading(stele_work *work, stele_error *err)
{
    const stele_options *options = work->options;
    stele_reading *reading = &work->findings->reading;
    stele_status status = stele_reading_load(reading, &work->request->transcription, err);
    if (status) return status;
    if (reading->warning_count)
        stele_findings_warn(work->findings, STELE_WARN_READING_UNCLEAR,
                            "not all of the transcription was understood (%d places; `stele read` "
                            "lists them): %s",
                            reading->warning_count, reading->warnings[0]);
    work->lines = (stele_line_range){0, reading->line_count};
    if (options->text_part != STELE_UNSET)
        status = choose_part(&work->lines, reading, options->text_part, err);
    if (!status && *options->lines)
        status = choose_lines(&work->lines, reading, options->lines, err);
    return status;
}

static stele_status read_boxes(stele_work *work, stele_error *err)
{
    const stele_request *request = work->request;
    int exemplars = work->findings->exemplar_count;
    for (int i = 0; i <= exemplars; i++) {
        const stele_source *source = stele_findings_picture(work->findings, i);
        work->boxes[i] = (stele_coco_picture){
            .name = source->name, .width = source->width, .height = source->height};
    }
    stele_status status = STELE_OK;
    if (request->letters.path)
        status = stele_coco_load(work->boxes, 1, &request->letters, "letters", err);
    if (!status) status = stele_coco_check_sources(work->boxes, exemplars + 1, err);
    if (status || !request->exemplar_letters.path) return status;
    if (exemplars == 0)
        return stele_fail(err, STELE_ERR_INPUT, "exemplar_letters",
                          "exemplar_letters is given, but no exemplar");
    return stele_coco_load(work->boxes + 1, exemplars, &request->exemplar_letters,
                           "exemplar_letters", err);
}

stele_status stele_work_read_texts(stele_work *work, stele_error *err)
{
    const stele_options *options = work->options;
    stele_status status = STELE_OK;
    if (options->mask_from != STELE_UNSET && work->request->mask.path) {
        status = stele_fail(err, STELE_ERR_INPUT, "mask",
                            "mask is given, but one is to be proposed; leave out one or the other");
    } else if (work->request->transcription.path) {
        status = read_reading(work, err);
    } else if (options->mask_from == STELE_MASK_FROM_READING) {
        status = stele_fail(err, STELE_ERR_INPUT, "mask_from",
                            "mask_from is reading, but no transcription is given");
    } else if (options->text_part != STELE_UNSET || *options->lines) {
        const char *name = *options->lines ? "lines" : "text_part";
        status = stele_fail(err, STELE_ERR_INPUT, name, "%s is given, but no transcription", name);
    }
    return status ? status : read_boxes(work, err);
}
