/* Readings and letter boxes over HTTP and the command line, from alignment to restoration. */
#include <signal.h>
#include <string.h>

#include "engine/image/boxes.h"
#include "engine/text/coco.h"
#include "tests/service/daemon.h"
#include "tests/support/lettering.h"
#include "tests/support/pictures.h"
#include "tests/support/program.h"
#include "tests/support/restorations.h"

#define WRITTEN "DISMANES\nHONORATE\nFLORENTI"
#define READING "Dis Man<i>es\nhon[o]rate\nFlorenti"
#define SCENE "image=@text.png", "mask=@hole.png", "letter_height=24"
#define JSON .headers = LIST("Content-Type: application/json")

enum { LETTERS = 24, LOST = 11, FIRST_O = 9, LAST_O = 18 };

static stele_box boxes[LETTERS];

static void save_boxes(const stele_plane *plane)
{
    stele_coco_letter letters[LETTERS];
    stele_coco_picture picture = {"text.png", plane->width, plane->height, letters, 0};
    const char *next = WRITTEN;
    for (int i = 0; i < LETTERS; i++, next += 1 + (next[1] == '\n'))
        if (i != LOST)
            letters[picture.count++] = (stele_coco_letter){(uint32_t)*next, boxes[i], .grade = 1};
    stele_error err;
    ck_assert(!stele_coco_save(&picture, scratch_path("boxes.json"), &err));
}

static void write_scene(void)
{
    stele_plane plane =
        lettering_write((lettering){.height = 24, .lines = 3, .letters = 10}, WRITTEN, boxes);
    raster image = raster_black(plane.width, plane.height, 1, 255);
    for (int i = 0; i < plane.width * plane.height; i++)
        image.samples[i] = (int)(255 * CLAMP(plane.values[i], 0, 1));
    stele_box lost = boxes[LOST], hole = {lost.x - 2, lost.y - 2, lost.width + 4, lost.height + 4};
    raster_fill(&image, hole, (int[]){128});
    raster mask = raster_mask(plane.width, plane.height, hole);
    raster_save(&image, "text.png");
    raster_save(&mask, "hole.png");
    raster face = raster_mask(plane.width, plane.height, stele_plane_box(&plane));
    raster_save(&face, "face.png");
    scratch_write("reading.txt", READING, strlen(READING));
    save_boxes(&plane);
    stele_plane_release(&plane);
}

static reply align_scene(void)
{
    reply aligned =
        POST("/v1/align", .form = LIST(SCENE, "transcription=@reading.txt", "letters=@boxes.json"));
    ck_assert_msg(aligned.status == 200, "%s", aligned.body);
    return aligned;
}

static json_t *box_json(stele_box box)
{
    return json_pack("[i, i, i, i]", box.x, box.y, box.width, box.height);
}

START_TEST(an_alignment_passes_a_running_restoration)
{
    int worker = await_worker(0);
    ck_assert_int_eq(kill(worker, SIGSTOP), 0);
    const char *running = submit(LIST(STONE, QUICK)), *queued = submit(LIST(STONE, QUICK));
    await_status(running, "running");

    reply aligned = align_scene();
    ck_assert_str_eq(header_of(aligned, "Content-Type"), "application/json");
    ck_assert_int_eq(json_array_size(json_object_get(aligned.json, "annotations")), LETTERS);
    json_t *job = GET(job_of(aligned)).json;
    ck_assert_str_eq(text_of(job, "kind"), "align");
    ck_assert(json_is_null(json_object_get(job, "backbone")));
    ck_assert(report_at(job, "links.result") && !report_at(job, "links.marked"));
    ck_assert_int_eq(output_of(job_of(aligned), "report").status, 200);
    assert_problem(output_of(job_of(aligned), "marked"), 409, "", "kind align has no marked");

    ck_assert_str_eq(text_of(GET(queued).json, "status"), "accepted");
    kill(worker, SIGCONT);
    await_status(queued, "successful");
}
END_TEST

START_TEST(file_field_json_and_flag_mean_the_same)
{
    reply aligned = align_scene();
    const char *coco = read_file(scratch_path("boxes.json"), NULL);
    ck_assert(same_body(
        aligned, POST("/v1/align", .form = LIST(SCENE, format("transcription=%s", READING),
                                                format("letters=%s", coco), "exemplar_letters="))));

    ck_assert_int_eq(RUN_STELE("align", scratch_path("text.png"), "--mask",
                               scratch_path("hole.png"), "--transcription",
                               scratch_path("reading.txt"), "--letters", scratch_path("boxes.json"),
                               "--letter-height", "24", "-o", scratch_path("out.json"), "--report",
                               scratch_path("report.json"))
                         .status,
                     0);
    ck_assert_str_eq(read_file(scratch_path("out.json"), NULL), aligned.body);

    /* In JSON a picture has no name but its input's. */
    g_autoptr(GString) expected = g_string_new(aligned.body);
    g_string_replace(expected, "text.png", "image", 0);
    const char *const texts[] = {
        format("\"transcription\": {\"text\": \"%s\"}, \"letters\": %s",
               (char *)keep(g_strescape(READING, NULL)), coco),
        format("\"transcription\": \"%s\", \"letters\": \"%s\"", base64_of("reading.txt"),
               base64_of("boxes.json")),
    };
    for (int i = 0; i < COUNT(texts); i++) {
        const char *body =
            format("{\"image\": \"%s\", \"mask\": \"%s\", \"letter_height\": 24, %s}",
                   base64_of("text.png"), base64_of("hole.png"), texts[i]);
        ck_assert_str_eq(POST("/v1/align", JSON, .body = body).body, expected->str);
    }
}
END_TEST

START_TEST(a_corrected_alignment_pins_a_place_and_a_glyph)
{
    json_t *coco = align_scene().json, *lost = report_at(coco, format("annotations.%d", LOST));
    ck_assert_str_eq(text_of(report_at(lost, "stele"), "status"), "supplied");
    stele_box moved = boxes[LOST];
    moved.x--;
    json_auto_t *place = box_json(moved), *glyph = box_json(boxes[_i ? LAST_O : FIRST_O]);
    json_object_set(lost, "bbox", place);
    json_object_set(report_at(lost, "stele.source"), "box", glyph);
    ck_assert_int_eq(json_dump_file(coco, scratch_path("corrected.json"), 0), 0);

    const char *job = submit(
        LIST(SCENE, "transcription=@reading.txt", "letters=@corrected.json", "iterations=1"));
    await_status(job, "successful");
    json_t *letter = report_at(output_of(job, "report").json, format("letters.%d", LOST));
    ck_assert_str_eq(text_of(letter, "status"), "supplied");
    ck_assert(json_equal(report_at(letter, "box"), place));
    ck_assert(json_equal(report_at(letter, "source.box"), glyph));
}
END_TEST

START_TEST(every_input_of_an_alignment_reaches_the_worker)
{
    reply aligned =
        POST("/v1/align", .form = LIST(SCENE, "transcription=@reading.txt", "face=@face.png",
                                       "exemplar=@text.png", "letters=@boxes.json",
                                       "exemplar_letters=@boxes.json"));
    json_t *provenance = report_at(output_of(job_of(aligned), "report").json, "provenance");
    const char *const *inputs = LIST("image", "mask", "face", "exemplars.0", "transcription",
                                     "letters", "exemplar_letters");
    for (; *inputs; inputs++)
        ck_assert_msg(report_at(provenance, format("%s.sha256", *inputs)), "%s", *inputs);
}
END_TEST

START_TEST(unfit_texts_are_refused_with_the_cause)
{
    assert_problem(POST("/v1/align", .form = LIST(SCENE)), 422, "transcription", "missing");
    assert_problem(POST("/v1/align", .form = LIST(SCENE, "transcription=reading.txt")), 422,
                   "transcription", "=@FILE");
    assert_problem(POST("/v1/align", .form = LIST(SCENE, "transcription=ab\nc[d")), 422,
                   "transcription", "line 2");
    assert_problem(
        POST("/v1/restore", .form = LIST(STONE, "transcription=ab", "letters=@boxes.json")), 422,
        "letters", "another picture");
    assert_problem(POST("/v1/align", JSON, .body = "{\"transcription\": \"IMP CAESAR\"}"), 422,
                   "transcription", "{\"text\"");
    assert_problem(POST("/v1/align", JSON, .body = "{\"transcription\": {\"text\": 1}}"), 422,
                   "transcription", "{\"text\"");
    assert_problem(POST("/v1/align", JSON, .body = "{\"image\": {\"text\": \"a\"}}"), 422, "image",
                   "base64");

    const char *reading = scratch_path("reading.txt");
    program_result result =
        RUN_STELE("align", scratch_path("text.png"), "--transcription", reading, "-o", reading);
    ck_assert_int_eq(result.status, 2);
    ck_assert(strstr(result.err, "would overwrite the transcription"));
}
END_TEST

TESTS(readings)
{
    tcase_add_checked_fixture(tests, set_up_service, tear_down_service);
    tcase_add_checked_fixture(tests, write_scene, NULL);
    tcase_add_test(tests, an_alignment_passes_a_running_restoration);
    tcase_add_test(tests, file_field_json_and_flag_mean_the_same);
    tcase_add_loop_test(tests, a_corrected_alignment_pins_a_place_and_a_glyph, 0, 2);
    tcase_add_test(tests, every_input_of_an_alignment_reaches_the_worker);
    tcase_add_test(tests, unfit_texts_are_refused_with_the_cause);
}
