/* Bad requests get a problem that names the input and the cause, and the service carries on. */
#include <string.h>

#include "tests/service/daemon.h"

#define FORM(...) {"POST", "/v1/restore", .form = LIST(__VA_ARGS__)}
#define BODY(type, text) {"POST", "/v1/jobs", LIST("Content-Type: " type), .body = (text)}
#define JSON(text) BODY("application/json", text)
#define MULTIPART(text) BODY("multipart/form-data; boundary=X", text)
#define HEADERS(...) {"POST", "/v1/jobs", LIST(__VA_ARGS__), .form = LIST(STONE)}
#define PATH(method, text) {method, .path = (text)}

typedef struct {
    request request;
    int status;
    const char *input, *cause;
} refusal;

static const refusal before_a_job[] = {
    {FORM("mask=@mask.png"), 422, "image", "missing"},
    {FORM("image=@image.png"), 422, "mask", "missing"},
    {FORM("image=@empty.png", "mask=@mask.png"), 422, "image", "empty"},
    {FORM("image=image.png", "mask=@mask.png"), 422, "image", "image=@FILE"},
    {FORM(STONE, "image=@other.png"), 422, "image", "twice"},
    {FORM(STONE, "exemplars=@large.png"), 422, "exemplars", "'exemplar'"},
    {FORM(STONE, "iteratons=3"), 422, "iteratons", "'iterations'"},
    {FORM(STONE, "iterations=-1"), 422, "iterations", "from 0"},
    {FORM(STONE, "seed=1", "seed=2"), 422, "seed", "twice"},
    {FORM(STONE, "note=@large.png"), 422, "note", "bytes"},
    {FORM(STONE, "note=\xFF"), 422, "note", "UTF-8"},
    {FORM(STONE, "\xFF=1"), 422, "\xEF\xBF\xBD", "unknown"},
    {FORM(STONE, "device=cuda"), 422, "device", "no working GPU"},
    {FORM(STONE, "backbone=vgg19"), 422, "backbone", "vgg19"},
    {{"POST", "/v1/jobs?seed=1%002", .form = LIST(STONE)}, 422, "seed", "whole number"},

    {JSON("{\"image\": "), 400, "", "line 1"},
    {JSON(""), 400, "", "broken JSON"},
    {JSON("{\"note\": \"\\u0000\"}"), 422, "", "NUL"},
    {JSON("[]"), 400, "", "object"},
    {JSON("{\"seed\": 1, \"seed\": 2}"), 400, "", "duplicate"},
    {JSON("{\"image\": \"stone.png\"}"), 422, "image", "base64"},
    {JSON("{\"image\": {\"file\": \"stone.png\"}}"), 422, "image", "string"},
    {JSON("{\"image\": \"\"}"), 422, "image", "empty"},
    {JSON("{\"tolerance\": 7}"), 422, "tolerance", "from 0 to 1"},
    {JSON("{\"metod\": null}"), 422, "metod", "'method'"},

    {BODY("multipart/form-data", "--X--"), 400, "Content-Type", "boundary"},
    {MULTIPART("hello"), 400, "", "boundary"},
    {MULTIPART("--X\r\nContent-Disposition: form-data; name=mask\r\n\r\nPN"), 400, "mask", "stops"},
    {BODY("image/png", "PNG"), 415, "", "multipart/form-data"},
    {PATH("POST", "/v1/restore"), 415, "", "multipart/form-data"},
    {HEADERS("Content-Encoding: gzip"), 415, "", "Content-Encoding"},
    {HEADERS("Idempotency-Key: \"\""), 422, "Idempotency-Key", "1 to 255"},
    {HEADERS("Content-Length: 9000000000", "Expect: 100-continue"), 413, "", "GiB"},
    {{"POST", "/v1/jobs",
      LIST("Content-Type: application/json", "Content-Length: 67108865", "Expect: 100-continue"),
      .body = "{"},
     413,
     "",
     "/v1/uploads"},

    {HEADERS("Origin: https://site.example"), 403, "", "another site"},
    {HEADERS("Origin: http://127.0.0.1:1"), 403, "", "another site"},
    {HEADERS("Origin: null"), 403, "", "another site"},
    {HEADERS("Sec-Fetch-Site: same-site"), 403, "", "another site"},
    {HEADERS("Host: site.example", "Origin: http://site.example"), 403, "", "Host"},
    {HEADERS("Host: 127.0.0.1.site.example"), 403, "", "Host"},
    {HEADERS("X-Forwarded-For: 192.0.2.1"), 403, "", "proxy"},
    {HEADERS("Forwarded: for=192.0.2.1"), 403, "", "proxy"},

    {PATH("GET", "/v2/jobs"), 404, "", "/openapi.yaml"},
    {PATH("GET", "/healthz%00x"), 404, "", "/openapi.yaml"},
    {PATH("GET", "/v1/jobs/%FF"), 404, "", "/openapi.yaml"},
    {PATH("GET", "/v1/jobs/1234"), 404, "", "no job 1234"},
    {PATH("GET", "/v1/jobs/1234/result"), 404, "", "no job 1234"},
    {PATH("POST", "/v1/jobs/1234/cancel"), 404, "", "no job 1234"},
    {PATH("DELETE", "/v1/jobs/1234"), 404, "", "no job 1234"},
    {PATH("GET", "/v1/align"), 405, "", "POST"},
    {PATH("GET", "/v1/jobs?limit=0"), 422, "limit", "from 1"},
    {PATH("GET", "/v1/jobs?status=done"), 422, "status", "successful"},
    {PATH("GET", "/v1/jobs?since=2030-01-01"), 422, "since", "zone"},
    {PATH("GET", "/v1/jobs?cursor=5"), 422, "cursor", "next"},
    {PATH("GET", "/v1/uploads?status=failed"), 422, "status", "limit and cursor"},

    {FORM(STONE, "priority=101"), 422, "priority", "to 100"},
    {FORM(STONE, "priorty=1"), 422, "priorty", "'priority'"},
    {FORM(STONE, "deadline=soon"), 422, "deadline", "seconds from now"},
    {FORM(STONE, "collection=none"), 422, "collection", "no collection none"},
    {JSON("{\"image\": {\"upload\": \"abc\"}}"), 422, "image", "SHA-256"},
    {JSON("{\"image\": {\"upload\": 1}}"), 422, "image", "strings"},
    {PATH("POST", "/v1/uploads"), 422, "file", "empty"},
    {{"POST", "/v1/uploads", .form = LIST("image=@image.png")}, 422, "image", "called file"},
    {{"PUT", "/v1/collections/a", .form = LIST(STONE)}, 422, "image", "exemplar"},
    {{"PUT", "/v1/collections/a%20b", .form = LIST("exemplar=@other.png")}, 422, "name", "ASCII"},
    {{"POST", "/v1/collections", .form = LIST("exemplar=@other.png")}, 422, "name", "ASCII"},
    {{"POST", "/v1/links", .body = "{\"path\": \"/v1/jobs\"}"}, 422, "path", "/v1/jobs/ID"},
    {{"POST", "/v1/links", .body = "{\"path\": \"/v1/jobs/1\"}"}, 404, "", "no job 1"},
};

static const refusal from_the_worker[] = {
    {FORM("image=@half.png", "mask=@mask.png", QUICK), 422, "image", ""},
    {FORM("image=@page.html", "mask=@mask.png", QUICK), 422, "image", "PNG"},
    {FORM("image=@image.png", "mask=@half.png", QUICK), 422, "mask", ""},
    {FORM("image=@image.png", "mask=@large-mask.png", QUICK), 422, "mask", "67"},
    {FORM(STONE, "exemplar=@half.png", QUICK), 422, "exemplar", "half.png"},
};

static void assert_refused(const refusal *rows, int count)
{
    for (const refusal *row = rows; row < rows + count; row++)
        assert_problem(send_request(row->request), row->status, row->input, row->cause);
}

START_TEST(a_bad_request_leaves_nothing_behind)
{
    assert_refused(before_a_job, COUNT(before_a_job));
    ck_assert_int_eq(json_array_size(json_object_get(GET("/v1/jobs").json, "jobs")), 0);
    ck_assert_int_eq(count_files(scratch_path("data/blobs")), 0);
    ck_assert_int_eq(count_files(scratch_path("data/staging")), 0);
    restore_stone();
}
END_TEST

START_TEST(a_bad_picture_fails_only_its_job)
{
    int worker = await_worker(0);
    assert_refused(from_the_worker, COUNT(from_the_worker));
    restore_stone();
    ck_assert_int_eq(await_worker(0), worker);
}
END_TEST

START_TEST(a_client_that_is_still_sending_hears_the_refusal)
{
    const char *commas = keep(g_strnfill(16 << 20, ','));
    assert_problem(POST("/v1/jobs", .headers = LIST("Content-Type: application/json", "Expect:"),
                        .body = commas),
                   413, "", "values");
}
END_TEST

START_TEST(the_services_own_pages_and_tunnels_are_let_in)
{
    const char *const *page = LIST("Host: localhost:9000", "Origin: http://localhost:9000",
                                   "Sec-Fetch-Site: same-origin");
    ck_assert_int_eq(POST("/v1/jobs", .headers = page, .form = LIST(STONE, QUICK)).status, 202);
    reply index = GET("/", .headers = LIST("Host: [::1]:80", "Sec-Fetch-Site: none"));
    reply contract = GET(text_of(json_object_get(index.json, "links"), "openapi"));
    ck_assert(g_str_has_prefix(contract.body, "openapi: 3"));
    ck_assert_str_eq(header_of(POST("/v1/jobs/1"), "Allow"), "GET, HEAD, DELETE");
}
END_TEST

START_TEST(without_weights_the_service_is_alive_but_not_ready)
{
    ck_assert_int_eq(remove(format("%s/vgg16.safetensors", g_getenv("STELE_MODELS"))), 0);
    ck_assert_int_eq(GET("/healthz").status, 200);
    reply unready = GET("/readyz"), refused = POST("/v1/jobs", .form = LIST(STONE));
    assert_problem(unready, 503, text_of(refused.json, "input"), "stele models fetch");
    ck_assert(same_body(unready, refused));
}
END_TEST

TESTS(refusals)
{
    tcase_add_checked_fixture(tests, set_up_service, tear_down_service);
    tcase_add_test(tests, a_bad_request_leaves_nothing_behind);
    tcase_add_test(tests, a_bad_picture_fails_only_its_job);
    tcase_add_test(tests, a_client_that_is_still_sending_hears_the_refusal);
    tcase_add_test(tests, the_services_own_pages_and_tunnels_are_let_in);
    tcase_add_test(tests, without_weights_the_service_is_alive_but_not_ready);
}
