#include "tests/support/restorations.h"

#include <check.h>
#include <stdlib.h>
#include <string.h>

#include "api/report.h"
#include "tests/support/scratch.h"
#include "tests/support/weights.h"

static stele_engine *engine;
static json_t *reports;

static void clean_up(void)
{
    stele_engine_close(engine);
    json_decref(reports);
}

static void set_options(stele_options *options, const char *text)
{
    g_auto(GStrv) words = g_strsplit_set(text ? text : "", " =", -1);
    stele_error err = {0};
    for (char **word = words; *word; word += 2)
        ck_assert_msg(!stele_options_set(options, word[0], word[1], &err), "%s", err.detail);
}

static stele_file named(const char *path)
{
    return (stele_file){path, path ? keep(g_path_get_basename(path)) : NULL};
}

static const char *fresh_path(void)
{
    static int count;
    return scratch_path(keep(g_strdup_printf("output-%d", count++)));
}

outcome restore_or_fail(restoration job)
{
    outcome result = {.picture = fresh_path(), .mask = fresh_path(), .marked = fresh_path()};
    if (!engine) {
        use_seeded_models("vgg16");
        ck_assert_int_eq(stele_engine_open(&engine, -1, &result.err), STELE_OK);
        ck_assert_int_eq(atexit(clean_up), 0);
        reports = json_array();
    }
    stele_file exemplars[G_N_ELEMENTS(job.exemplars)];
    stele_request request = {.image = named(job.image),
                             .mask = named(job.mask),
                             .exemplars = exemplars,
                             .face = named(job.face),
                             .transcription = named(job.transcription),
                             .letters = named(job.letters)};
    for (size_t i = 0; i < G_N_ELEMENTS(exemplars) && job.exemplars[i]; i++)
        exemplars[request.exemplar_count++] = named(job.exemplars[i]);
    stele_options_init(&request.options);
    set_options(&request.options, "method=mesa layer_weights=equal iterations=3");
    set_options(&request.options, job.options);

    stele_outputs outputs = {
        .picture = result.picture, .mask = result.mask, .marked = result.marked};
    stele_findings *findings = NULL;
    if (!stele_restore(&findings, engine, &request, &outputs, job.watch, &result.err)) {
        result.report = stele_report_json(findings);
        ck_assert_int_eq(json_array_append_new(reports, result.report), 0);
    }
    stele_findings_free(findings);
    return result;
}

outcome restore(restoration job)
{
    outcome result = restore_or_fail(job);
    ck_assert_msg(result.report, "%s", result.err.detail);
    return result;
}

outcome restore_hole(const char *image, stele_box hole, const char *options)
{
    stele_picture *picture = picture_open(image);
    raster mask = raster_mask(picture->width, picture->height, hole);
    stele_picture_close(picture);
    return restore_or_fail(
        (restoration){image, raster_save(&mask, "mask.png"), .options = options});
}

json_t *report_at(json_t *report, const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    for (char **step = steps; *step; step++)
        report = json_is_array(report) ? json_array_get(report, strtoul(*step, NULL, 10))
                                       : json_object_get(report, *step);
    return report;
}

double report_number(json_t *report, const char *path)
{
    ck_assert_msg(json_is_number(report_at(report, path)), "%s is no number", path);
    return json_number_value(report_at(report, path));
}

const char *report_letters(json_t *report, const char *status)
{
    GString *text = g_string_new(NULL);
    json_t *letters = report_at(report, "letters");
    for (size_t i = 0; i < json_array_size(letters); i++) {
        json_t *letter = json_array_get(letters, i);
        if (g_str_equal(json_string_value(report_at(letter, "status")), status))
            g_string_append(text, json_string_value(report_at(letter, "character")));
    }
    return keep(g_string_free(text, false));
}

bool report_warns(json_t *report, const char *code)
{
    json_t *warnings = report_at(report, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        if (g_str_equal(json_string_value(report_at(json_array_get(warnings, i), "code")), code))
            return true;
    return false;
}

bool same_bytes(const char *path, const char *other)
{
    size_t size = 0, other_size = 0;
    const char *bytes = read_file(path, &size), *other_bytes = read_file(other, &other_size);
    return size == other_size && memcmp(bytes, other_bytes, size) == 0;
}
