/* What clients build on: waiting, repeating, listing, events, uploads, collections and ranges. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "tests/service/daemon.h"

static const char *hash_of(const char *name)
{
    size_t size = 0;
    const char *bytes = read_file(scratch_path(name), &size);
    return keep(g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes, size));
}

static const json_t *item(reply reply, const char *array, size_t index)
{
    return json_array_get(json_object_get(reply.json, array), index);
}

#define QUICK_QUERY "?iterations=3&layer_weights=equal&letter_height=24"

START_TEST(uploads_and_collections_stand_for_files)
{
    reply direct = POST("/v1/restore", .form = LIST(STONE, "exemplar=@other.png", QUICK));
    ck_assert_int_eq(DELETE(job_of(direct)).status, 204);
    reply image = POST("/v1/uploads?name=%CE%BB.png", .form = LIST("file=@image.png"));
    ck_assert_str_eq(text_of(image.json, "id"), hash_of("image.png"));
    ck_assert(same_body(POST("/v1/uploads", .form = LIST("file=@image.png", "name=λ.png")), image));
    const char *const *hand = LIST("name=hand", "exemplar=@large.png");
    ck_assert_int_eq(POST("/v1/collections", .form = hand).status, 201);
    assert_problem(POST("/v1/collections", .form = hand), 409, "name", "PUT");
    ck_assert_int_eq(PUT("/v1/collections/hand", .form = LIST("exemplar=@other.png")).status, 200);

    reply restored = POST_JSON(
        "/v1/restore" QUICK_QUERY,
        format("{\"image\": {\"upload\": \"%s\"}, \"mask\": \"%s\", \"collection\": \"hand\"}",
               hash_of("image.png"), base64_of("mask.png")));
    ck_assert_msg(same_body(restored, direct), "%.500s", restored.body);
    reply job = GET(job_of(restored));
    ck_assert_str_eq(text_of(item(job, "inputs", 0), "name"), "λ.png");
    ck_assert_str_eq(text_of(item(job, "inputs", 2), "name"), "other.png");

    /* The job keeps what it used, and nothing stays after it. */
    ck_assert_int_eq(DELETE(header_of(image, "Location")).status, 204);
    ck_assert_int_eq(DELETE("/v1/collections/hand").status, 204);
    ck_assert_int_eq(count_of(GET("/v1/uploads"), "uploads"), 0);
    reply content = GET(format("/v1/uploads/%s/content", hash_of("image.png")));
    ck_assert_int_eq(content.size, json_integer_value(json_object_get(image.json, "size")));
    ck_assert(
        strstr(header_of(content, "Content-Disposition"), "attachment; filename*=UTF-8''%CE%BB"));
    ck_assert_int_eq(DELETE(job_of(restored)).status, 204);
    AWAIT(count_files(scratch_path("data/blobs")) == 0);
}
END_TEST

#define BOXES                                                                                      \
    "exemplar_letters={\"images\": [{\"id\": 1, \"file_name\": \"other.png\"}], "                  \
    "\"categories\": [], \"annotations\": []}"

START_TEST(a_collections_letters_come_along_and_cannot_be_confused)
{
    reply made = PUT("/v1/collections/c", .form = LIST("exemplar=@other.png", BOXES));
    const char *letters = text_of(json_object_get(made.json, "exemplar_letters"), "hash");
    reply job = GET(submit(LIST(STONE, QUICK, "collection=c", "exemplar=@other.png")),
                    LIST("Prefer: wait=600"));
    ck_assert_str_eq(text_of(job.json, "status"), "successful");
    ck_assert_int_eq(count_of(job, "inputs"), 4);
    ck_assert(*letters && g_str_equal(text_of(item(job, "inputs", 3), "hash"), letters));

    scratch_write("mine/other.png", "other bytes", 11);
    assert_problem(
        POST("/v1/jobs", .form = LIST(STONE, "collection=c", "exemplar=@mine/other.png")), 422,
        "exemplar", "rename");
    assert_problem(POST("/v1/jobs", .form = LIST(STONE, "collection=c", "exemplar_letters={}")),
                   422, "exemplar_letters", "its own");
}
END_TEST

START_TEST(a_mask_may_be_a_selector_in_any_body)
{
    const char *selector = "{\"type\": \"FragmentSelector\", \"value\": \"xywh=22,18,22,18\"}";
    const char *masks[] = {selector, "{\"text\": \"#xywh=22,18,22,18\"}"};
    reply drawn = restore_stone();
    for (int i = 0; i < COUNT(masks); i++)
        ck_assert(same_body(
            drawn, POST_JSON("/v1/restore" QUICK_QUERY, format("{\"image\": \"%s\", \"mask\": %s}",
                                                               base64_of("image.png"), masks[i]))));
    ck_assert(same_body(
        drawn,
        POST("/v1/restore", .form = LIST("image=@image.png", format("mask=%s", selector), QUICK))));
}
END_TEST

START_TEST(a_repeat_gets_the_same_job_after_a_restart_too)
{
    reply first = POST("/v1/jobs", LIST("Idempotency-Key: a-1", "Prefer: wait=600"),
                       .form = LIST(STONE, QUICK));
    ck_assert_str_eq(text_of(first.json, "status"), "successful");
    ck_assert_str_eq(header_of(first, "Preference-Applied"), "wait=600");
    stop_daemon(SIGTERM);
    start_daemon();
    reply again = POST("/v1/jobs" QUICK_QUERY,
                       LIST("Idempotency-Key: \"a-1\"", "Content-Type: application/json"),
                       .body = format("{\"mask\": \"%s\", \"image\": \"%s\"}",
                                      base64_of("mask.png"), base64_of("image.png")));
    ck_assert(same_body(again, first));
    const char *const *others[] = {LIST(STONE, QUICK, "seed=1"), LIST(STONE, QUICK, "priority=1"),
                                   LIST("image=@other.png", "mask=@mask.png", QUICK)};
    for (int i = 0; i < COUNT(others); i++)
        assert_problem(POST("/v1/jobs", LIST("Idempotency-Key: a-1"), .form = others[i]), 422,
                       "Idempotency-Key", "");
    ck_assert_int_eq(count_of(GET("/v1/jobs"), "jobs"), 1);
}
END_TEST

START_TEST(a_stream_follows_a_job_to_its_end)
{
    const char *blocker = submit(LIST(ENDLESS)), *job = submit(LIST(STONE, QUICK));
    const char *doomed = submit(LIST(STONE, QUICK)), *events = format("%s/events", job);
    call *stream = begin_request((request){"GET", .path = events});
    call *orphan = begin_request((request){"GET", .path = format("%s/events", doomed)});
    call *busy = begin_request((request){"GET", .path = format("%s/events", blocker)});
    await_text(stream, "\"status\":\"accepted\"");
    await_text(orphan, "\n\n");
    await_text(busy, "\"stage\":\"optimizing\"");
    hang_up(busy);
    DELETE(doomed);
    ck_assert_int_eq(finish_request(orphan).status, 200);
    ck_assert_str_eq(text_of(GET(job, LIST("Prefer: wait=1")).json, "status"), "accepted");
    ck_assert_str_eq(text_of(GET(blocker).json, "status"), "running");

    POST(format("%s/cancel", blocker));
    reply whole = finish_request(stream);
    ck_assert_str_eq(header_of(whole, "Content-Type"), "text/event-stream");
    json_auto_t *last = json_loads(g_strrstr(whole.body, "data: ") + strlen("data: "), 0, NULL);
    ck_assert_str_eq(text_of(last, "status"), "successful");
    ck_assert(json_equal(last, GET(job).json));
    ck_assert_int_eq(GET(events, LIST("Last-Event-ID: successful")).status, 204);

    stream = begin_request((request){"GET", .path = format("%s/events", submit(LIST(ENDLESS)))});
    await_text(stream, "\n\n");
    stop_daemon(SIGTERM);
    ck_assert_int_eq(finish_request(stream).status, 200);
}
END_TEST

/* The `name` of every item on every page. */
static const char *list_all(const char *path, const char *array, const char *name)
{
    const char *all = "";
    while (*path) {
        reply page = GET(path);
        for (size_t i = 0; i < count_of(page, array); i++)
            all = format("%s %s", all, text_of(item(page, array, i), name));
        path = text_of(page.json, "next");
    }
    return all;
}

START_TEST(lists_are_paged_and_filtered)
{
    const char *all = format(" %s", strrchr(submit(LIST(ENDLESS)), '/') + 1), *dismissed = "";
    for (int i = 0; i < 5; i++) {
        const char *job = submit(LIST(STONE, QUICK)), *id = strrchr(job, '/') + 1;
        all = format(" %s%s", id, all);
        if (i % 2 == 0 && POST(format("%s/cancel", job)).status == 200)
            dismissed = format(" %s%s", id, dismissed);
        POST(format("/v1/uploads?name=%d", i), .body = format("%d", i));
        PUT(format("/v1/collections/%d", i), .form = LIST("exemplar=@other.png"));
    }
    ck_assert_str_eq(list_all("/v1/jobs?limit=2", "jobs", "id"), all);
    ck_assert_str_eq(list_all("/v1/jobs?limit=1&status=failed,dismissed", "jobs", "id"), dismissed);
    ck_assert_str_eq(list_all("/v1/jobs?limit=4&since=2020-01-01T00:00:00+01:00", "jobs", "id"),
                     all);
    for (const char *const *none =
             LIST("kind=align", "needs_review=true", "until=2020-01-01T00:00:00Z");
         *none; none++)
        ck_assert_int_eq(count_of(GET(format("/v1/jobs?%s", *none)), "jobs"), 0);
    ck_assert(json_is_null(json_object_get(GET("/v1/jobs?limit=6").json, "next")));
    ck_assert_str_eq(list_all("/v1/uploads?limit=2", "uploads", "name"), " 4 3 2 1 0");
    ck_assert_str_eq(list_all("/v1/collections?limit=3", "collections", "name"), " 4 3 2 1 0");
}
END_TEST

START_TEST(a_full_queue_says_when_to_retry_and_a_deadline_ends_a_job)
{
    restart_with("STELE_MAX_QUEUED", "1");
    await_status(submit(LIST(ENDLESS)), "running");
    await_status(submit(LIST(STONE, "deadline=0.01")), "failed");
    const char *const *form = LIST(STONE, "priority=-3"), *const *key = LIST("Idempotency-Key: 1");
    reply waiting = POST("/v1/jobs", key, form), refused = POST("/v1/jobs", .form = form);
    ck_assert_int_eq(json_integer_value(json_object_get(waiting.json, "priority")), -3);
    assert_problem(refused, 429, "", "");
    ck_assert_str_eq(header_of(refused, "Retry-After"), "10");
    ck_assert(same_body(POST("/v1/jobs", key, form), waiting));
    ck_assert_int_eq(POST("/v1/uploads", .body = "room").status, 201);
}
END_TEST

START_TEST(files_have_tags_and_ranges)
{
    reply whole = restore_stone();
    const char *result = format("%s/result", job_of(whole)), *tag = header_of(GET(result), "ETag");
    ck_assert_str_eq(tag,
                     format("\"%s\"", text_of(item(GET(job_of(whole)), "outputs", 0), "hash")));
    reply known = GET(result, LIST(format("If-None-Match: %s", tag)));
    ck_assert(known.status == 304 && known.size == 0);
    reply part = GET(result, LIST("Range: bytes=1-3", format("If-Range: %s", tag)));
    ck_assert_int_eq(part.status, 206);
    ck_assert_str_eq(part.body, "PNG");
    ck_assert_str_eq(header_of(part, "Content-Range"), format("bytes 1-3/%zu", whole.size));
    ck_assert(same_body(GET(result, LIST("Range: bytes=1-3", "If-Range: \"old\"")), whole));
    assert_problem(GET(result, LIST("Range: bytes=99999999-")), 416, "", "past the end");
}
END_TEST

START_TEST(requests_are_counted_and_logged)
{
    restore_stone();
    ck_assert_str_eq(header_of(GET("/v1/jobs/%0A%22", LIST("X-Request-Id: r-1")), "X-Request-Id"),
                     "r-1");
    ck_assert(
        g_uuid_string_is_valid(header_of(GET("/", LIST("X-Request-Id: <>")), "X-Request-Id")));
    AWAIT(strstr(GET("/metrics").body,
                 "requests_total{method=\"GET\",route=\"/v1/jobs/{id}\",status=\"404\"} 1\n"));
    ck_assert(
        strstr(GET("/metrics").body, "stele_jobs{kind=\"restore\",status=\"successful\"} 1\n"));

    stop_daemon(SIGTERM);
    g_auto(GStrv) lines = g_strsplit(read_file(scratch_path("log"), NULL), "\n", -1);
    const char *path = "";
    for (char **line = lines; **line; line++) {
        json_auto_t *event = json_loads(*line, 0, NULL);
        ck_assert_msg(*text_of(event, "time") && *text_of(event, "message"), "%s", *line);
        if (g_str_equal(text_of(event, "request_id"), "r-1"))
            path = format("%s", text_of(event, "path"));
    }
    ck_assert_str_eq(path, "/v1/jobs/\n\"");
}
END_TEST

TESTS(protocol)
{
    tcase_add_checked_fixture(tests, set_up_service, tear_down_service);
    tcase_add_test(tests, uploads_and_collections_stand_for_files);
    tcase_add_test(tests, a_collections_letters_come_along_and_cannot_be_confused);
    tcase_add_test(tests, a_mask_may_be_a_selector_in_any_body);
    tcase_add_test(tests, a_repeat_gets_the_same_job_after_a_restart_too);
    tcase_add_test(tests, a_stream_follows_a_job_to_its_end);
    tcase_add_test(tests, lists_are_paged_and_filtered);
    tcase_add_test(tests, a_full_queue_says_when_to_retry_and_a_deadline_ends_a_job);
    tcase_add_test(tests, files_have_tags_and_ranges);
    tcase_add_test(tests, requests_are_counted_and_logged);
}
