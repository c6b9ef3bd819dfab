/* Webhooks, inputs by URL and Islandora's GET, against a mock on loopback. */
#include <arpa/inet.h>
#include <microhttpd.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

#include "api/webhook.h"
#include "tests/service/daemon.h"
#include "tests/support/program.h"

typedef struct {
    GString *body;
    char *id, *timestamp, *signature;
} delivery;

static struct {
    int port;
    atomic_int status, hanging, requests;
    GAsyncQueue *deliveries;
    char *authorization[2]; /* As /image.png and /mask.png last saw it. */
} mock;

static char *header(struct MHD_Connection *connection, const char *name)
{
    return g_strdup(MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name));
}

static enum MHD_Result respond(struct MHD_Connection *connection, int status, const char *bytes,
                               size_t size, const char *location)
{
    struct MHD_Response *response =
        MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_MUST_COPY);
    if (location) MHD_add_response_header(response, "Location", location);
    enum MHD_Result result = MHD_queue_response(connection, (unsigned)status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result serve_file(struct MHD_Connection *connection, const char *folder,
                                  const char *url)
{
    g_autofree char *other = g_strdup_printf("http://localhost:%d/image.png", mock.port);
    if (g_str_equal(url, "/elsewhere")) return respond(connection, 302, "", 0, other);
    if (g_str_equal(url, "/iiif")) return respond(connection, 303, "", 0, "/info.json");
    if (g_str_equal(url, "/iiif/full/max/0/default.png")) url = "/image.png";
    char **seen = &mock.authorization[g_str_equal(url, "/mask.png")];
    g_free(*seen);
    *seen = header(connection, "Authorization");
    g_autofree char *path = g_strconcat(folder, url, NULL), *bytes = NULL;
    size_t size = 0;
    return g_file_get_contents(path, &bytes, &size, NULL)
               ? respond(connection, 200, bytes, size, NULL)
               : respond(connection, 404, "No", 2, NULL);
}

static enum MHD_Result answer(void *folder, struct MHD_Connection *connection, const char *url,
                              const char *method, const char *, const char *upload, size_t *size,
                              void **body)
{
    if (!*body) mock.requests++;
    if (g_str_equal(url, "/hang")) {
        mock.hanging++;
        g_usleep(G_MAXINT);
    }
    if (g_str_equal(method, "GET")) return serve_file(connection, folder, url);
    if (!*body || *size) {
        *body = g_string_append_len(*body ? *body : g_string_new(NULL), upload, (gssize)*size);
        *size = 0;
        return MHD_YES;
    }
    int status = mock.status;
    delivery came = {*body, header(connection, "webhook-id"),
                     header(connection, "webhook-timestamp"),
                     header(connection, "webhook-signature")};
    g_async_queue_push(mock.deliveries, g_memdup2(&came, sizeof came));
    return respond(connection, status, "Noted", 5, NULL);
}

static void set_up(void)
{
    static struct MHD_Daemon *daemon;
    setenv("STELE_ALLOW_HOSTS", "127.0.0.1", 1);
    set_up_service();
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    daemon = MHD_start_daemon(MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_THREAD_PER_CONNECTION, 0,
                              NULL, NULL, answer, (void *)scratch_path(""), MHD_OPTION_SOCK_ADDR,
                              &address, MHD_OPTION_END);
    mock.port = MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
    mock.deliveries = g_async_queue_new();
    mock.status = 200;
}

static const char *at_mock(const char *path)
{
    return format("http://127.0.0.1:%d%s", mock.port, path);
}

static const char *hook(const char *path)
{
    return format("webhook=%s", at_mock(path));
}

/* The next one, which must be signed and tell this of the job. */
static void expect_delivery(const char *job, const char *type)
{
    const delivery *came = keep(g_async_queue_pop(mock.deliveries));
    const char *body = keep(g_string_free(came->body, FALSE)),
               *secret = text_of(GET("/v1/webhooks/secret").json, "secret");
    ck_assert_str_eq(
        keep(came->signature),
        keep(stele_webhook_signature(secret, came->id,
                                     g_ascii_strtoll(keep(came->timestamp), NULL, 10), body)));
    json_auto_t *event = json_loads(body, 0, NULL);
    ck_assert_str_eq(text_of(event, "type"), type);
    ck_assert(g_str_has_suffix(job, keep(came->id)) &&
              g_str_has_suffix(job, text_of(json_object_get(event, "data"), "id")));
}

START_TEST(a_webhook_is_sent_until_it_is_taken_even_past_a_crash)
{
    mock.status = 500;
    const char *job = submit(LIST(STONE, QUICK, hook("/hook")));
    expect_delivery(job, "job.successful");
    AWAIT(strstr(read_file(scratch_path("log"), NULL), "will be sent again"));
    ck_assert_int_eq(POST("/v1/webhooks/secret").status, 200);
    stop_daemon(SIGKILL);
    /* On a busy machine, some have been sent again by now, perhaps with the old secret. */
    for (delivery *came; (came = g_async_queue_try_pop(mock.deliveries)); g_free(came)) {
        g_string_free(came->body, TRUE);
        g_free(came->id), g_free(came->timestamp), g_free(came->signature);
    }
    mock.status = 204;
    start_daemon();
    expect_delivery(job, "job.successful");
}
END_TEST

START_TEST(a_receiver_that_hangs_or_is_gone_holds_nothing_up)
{
    submit(LIST(STONE, QUICK, hook("/hang")));
    AWAIT(mock.hanging);
    mock.status = 410;
    const char *endless = submit(LIST(ENDLESS, hook("/old"))),
               *dropped = submit(LIST(STONE, QUICK, hook("/old")));
    const char *deleted = submit(LIST(STONE, QUICK, hook("/old"))),
               *last = submit(LIST(STONE, QUICK, hook("/new")));
    await_status(endless, "running");
    ck_assert_int_eq(DELETE(deleted).status, 204);
    expect_delivery(deleted, "job.dismissed");
    AWAIT(strstr(read_file(scratch_path("log"), NULL), "is given up"));
    ck_assert_int_eq(POST(format("%s/cancel", endless)).status, 200);
    await_status(dropped, "successful");
    expect_delivery(last, "job.successful");
}
END_TEST

static reply restore_from(const char *url)
{
    return POST("/v1/restore?iterations=3&layer_weights=equal&letter_height=24",
                LIST("Content-Type: application/json"),
                .body = format("{\"image\": {\"url\": \"%s\"}, \"mask\": \"%s\"}", url,
                               base64_of("mask.png")));
}

START_TEST(inputs_come_by_url_from_allowed_hosts_only)
{
    const char *info = format(
        "{\"protocol\": \"http://iiif.io/api/image\", \"id\": \"%s\", \"profile\": \"level2\"}",
        at_mock("/iiif"));
    scratch_write("info.json", info, strlen(info));
    reply sent = restore_stone();
    ck_assert(same_body(restore_from(at_mock("/image.png")), sent));
    ck_assert(same_body(restore_from(at_mock("/iiif")), sent));
    assert_problem(restore_from(at_mock("/absent.png")), 422, "image", "answered 404");
    assert_problem(restore_from(at_mock("/elsewhere")), 422, "image", "host localhost");

    int requests = mock.requests;
    restart_with("STELE_ALLOW_HOSTS", "localhost");
    assert_problem(restore_from(format("http://localhost:%d/image.png", mock.port)), 422, "image",
                   "private address");
    assert_problem(POST("/v1/jobs", .form = LIST(STONE, hook("/hook"))), 422, "webhook",
                   "--allow-hosts");
    ck_assert_int_eq(mock.requests, requests);

    setenv("STELE_MAX_UPLOAD", "1K", 1);
    restart_with("STELE_ALLOW_HOSTS", "127.0.0.1");
    assert_problem(restore_from(at_mock("/large.png")), 413, "image", "limit");
}
END_TEST

START_TEST(a_repeat_needs_neither_its_url_nor_its_upload)
{
    reply mask = POST("/v1/uploads", .form = LIST("file=@mask.png"));
    const char *const *headers = LIST("Content-Type: application/json", "Idempotency-Key: 1");
    const char *body = format("{\"image\": {\"url\": \"%s\"}, \"mask\": {\"upload\": \"%s\"}}",
                              at_mock("/image.png"), text_of(mask.json, "id"));
    reply first = POST("/v1/jobs?iterations=0", headers, .body = body);
    ck_assert_int_eq(DELETE(header_of(mask, "Location")).status, 204);
    int requests = mock.requests;
    reply again = POST("/v1/jobs?iterations=0", headers, .body = body);
    ck_assert(first.status == 202 && again.status == 202);
    ck_assert_str_eq(text_of(again.json, "id"), text_of(first.json, "id"));
    ck_assert_int_eq(mock.requests, requests);
}
END_TEST

START_TEST(islandoras_token_goes_only_to_the_pictures_server)
{
    restart_with("STELE_ALLOW_HOSTS", "localhost,127.0.0.1");
    const char *key = g_strchomp(
        (char *)RUN_STELE("keys", "create", "drupal", "--data", scratch_path("data")).out);
    const char *args = format("X-Islandora-Args: --key %s --mask %s --iterations=3 --note 'a b'",
                              key, at_mock("/mask.png"));
    const char *image = format("Apix-Ldp-Resource: %s", at_mock("/image.png")),
               *token = "Authorization: Bearer drupal";
    reply restored =
        GET("/v1/restore?layer_weights=equal", LIST(args, image, token, "Accept: image/tiff"));
    ck_assert_str_eq(header_of(restored, "Content-Type"), "image/tiff");
    ck_assert_pstr_eq(mock.authorization[0], "Bearer drupal");
    ck_assert_ptr_null(mock.authorization[1]);

    ck_assert_int_eq(GET("/v1/restore",
                         LIST(args, format("Apix-Ldp-Resource: %s", at_mock("/elsewhere")), token))
                         .status,
                     200);
    ck_assert_ptr_null(mock.authorization[0]);
    ck_assert_int_eq(
        GET("/v1/restore", LIST(args, image, format("Authorization: Bearer %s", key))).status, 200);
    ck_assert_ptr_null(mock.authorization[0]);
    assert_problem(GET("/v1/restore", LIST(args, image, "Accept: image/jpeg")), 422, "Accept",
                   "image/png");
    ck_assert_int_eq(GET("/v1/restore", LIST(image, token)).status, 401);
}
END_TEST

TESTS(outbound)
{
    tcase_add_checked_fixture(tests, set_up, tear_down_service);
    tcase_add_test(tests, a_webhook_is_sent_until_it_is_taken_even_past_a_crash);
    tcase_add_test(tests, a_receiver_that_hangs_or_is_gone_holds_nothing_up);
    tcase_add_test(tests, inputs_come_by_url_from_allowed_hosts_only);
    tcase_add_test(tests, a_repeat_needs_neither_its_url_nor_its_upload);
    tcase_add_test(tests, islandoras_token_goes_only_to_the_pictures_server);
}
