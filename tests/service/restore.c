/* Restoring over HTTP, in each way that a request can be spelt. */
#include <string.h>

#include "tests/service/daemon.h"
#include "tests/support/pictures.h"

static raster picture_in(reply reply, const char *name)
{
    return raster_load(scratch_write(name, reply.body, reply.size));
}

START_TEST(only_masked_pixels_change)
{
    reply restored = restore_stone();
    ck_assert_str_eq(header_of(restored, "Content-Type"), "image/png");
    raster before = raster_load(scratch_path("image.png")),
           after = picture_in(restored, "after.png");
    ck_assert_int_eq(raster_changes_outside(&before, &after, stone_damage), 0);
    ck_assert_int_gt(raster_changes_outside(&before, &after, (stele_box){0}), 0);

    raster sent = raster_load(scratch_path("mask.png"));
    raster used = picture_in(output_of(job_of(restored), "mask"), "used.png");
    ck_assert_int_eq(raster_changes_outside(&sent, &used, (stele_box){0}), 0);
    raster marked = picture_in(output_of(job_of(restored), "marked"), "marked.png");
    ck_assert_int_gt(raster_changes_outside(&after, &marked, (stele_box){0}), 0);
}
END_TEST

START_TEST(a_queued_job_gives_the_same_bytes_and_does_not_expire)
{
    reply restored = restore_stone();
    ck_assert_str_ne(text_of(GET(job_of(restored)).json, "expires"), "");

    const char *path = submit(LIST(STONE, QUICK));
    json_t *job = await_status(path, "successful"), *links = json_object_get(job, "links");
    ck_assert(json_is_null(json_object_get(job, "expires")));
    ck_assert_str_eq(text_of(job, "backbone"), "vgg16");
    ck_assert_str_eq(text_of(links, "self"), path);
    ck_assert(same_body(GET(text_of(links, "result")), restored));
    ck_assert_str_eq(text_of(GET(text_of(links, "report")).json, "backbone"), "vgg16");

    reply head = send_request((request){"HEAD", .path = text_of(links, "result")});
    ck_assert_str_eq(header_of(head, "Content-Length"), format("%zu", restored.size));

    json_t *listed = json_object_get(GET("/v1/jobs").json, "jobs");
    ck_assert_int_eq(json_array_size(listed), 2);
    ck_assert(json_equal(json_array_get(listed, 0), job));
    ck_assert_int_eq(json_array_size(json_object_get(GET("/v1/jobs?limit=1").json, "jobs")), 1);
}
END_TEST

START_TEST(form_query_and_json_mean_the_same)
{
    reply form = POST("/v1/restore", .form = LIST(STONE, "exemplar=@other.png", "iterations=3",
                                                  "layer_weights=1,2,1,0,0", "letter_height=12"));
    ck_assert_int_eq(form.status, 200);
    ck_assert(!same_body(form, restore_stone()));
    ck_assert(
        same_body(form, POST("/v1/restore?iterations=3&layer_weights=1%2C2,1,0,0",
                             .headers = LIST("Transfer-Encoding: chunked"),
                             .form = LIST("letter_height=12", "exemplar=@other.png", STONE))));

    const char *image = base64_of("image.png"), *mask = base64_of("mask.png");
    const char *exemplar = base64_of("other.png");
    const char *const bodies[] = {
        format("{\"image\": \"%s\", \"mask\": \"%s\", \"exemplar\": \"%s\", \"iterations\": 3,"
               " \"layer_weights\": [1, 2.0, 1, 0, 0], \"letter_height\": 12, \"strict\": false}",
               image, mask, exemplar),
        format("\xEF\xBB\xBF{\"image\": \"data:image/png;base64,%s\", \"mask\": \"%s\\r\\n\","
               " \"exemplar\": [\"%s\"], \"iterations\": \"3\", \"layer_weights\": \"1,2,1,0,0\","
               " \"letter_height\": 12.0, \"seed\": null}",
               image, mask, exemplar),
    };
    for (int i = 0; i < COUNT(bodies); i++) {
        reply json = POST("/v1/restore", .body = bodies[i],
                          .headers = LIST("Content-Type: application/json; charset=utf-8"));
        ck_assert_msg(same_body(json, form), "body %d: %.300s", i, json.body);
    }
}
END_TEST

START_TEST(the_callers_words_reach_the_report_unchanged)
{
    const char *note = "ΑΒΓ \"'); DROP TABLE jobs; --\r\n<b>%s\\";
    ck_assert_int_eq(rename(scratch_path("other.png"), scratch_path("λίθος 1.png")), 0);
    const char *job = submit(LIST(STONE, QUICK, "exemplar=@λίθος 1.png", format("note=%s", note)));
    await_status(job, "successful");
    reply report = output_of(job, "report");
    ck_assert_str_eq(text_of(json_object_get(report.json, "options"), "note"), note);
    ck_assert(strstr(report.body, "\"λίθος 1.png\""));
    ck_assert(!strstr(report.body, scratch_path("")));
}
END_TEST

START_TEST(a_tiff_is_served_as_one)
{
    reply restored = POST("/v1/restore", .form = LIST(STONE, QUICK, "format=tiff"));
    ck_assert_str_eq(header_of(restored, "Content-Type"), "image/tiff");
    ck_assert(g_str_has_prefix(restored.body, "II") || g_str_has_prefix(restored.body, "MM"));
}
END_TEST

START_TEST(a_failed_job_never_gets_anothers_result)
{
    reply first = restore_stone();
    reply refused = POST("/v1/restore", .form = LIST("image=@half.png", "mask=@mask.png", QUICK));
    json_t *job = await_status(job_of(refused), "failed");
    ck_assert(json_equal(json_object_get(job, "error"), refused.json));
    for (const char *const *name = LIST("result", "report", "mask", "marked"); *name; name++)
        assert_problem(output_of(job_of(refused), *name), 409, "", "failed");

    reply other = POST("/v1/restore", .form = LIST("image=@other.png", "mask=@mask.png", QUICK));
    ck_assert_int_eq(other.status, 200);
    ck_assert(!same_body(other, first));
    ck_assert(same_body(restore_stone(), first));
}
END_TEST

TESTS(restore)
{
    tcase_add_checked_fixture(tests, set_up_service, tear_down_service);
    tcase_add_test(tests, only_masked_pixels_change);
    tcase_add_test(tests, a_queued_job_gives_the_same_bytes_and_does_not_expire);
    tcase_add_test(tests, form_query_and_json_mean_the_same);
    tcase_add_test(tests, the_callers_words_reach_the_report_unchanged);
    tcase_add_test(tests, a_tiff_is_served_as_one);
    tcase_add_test(tests, a_failed_job_never_gets_anothers_result);
}
