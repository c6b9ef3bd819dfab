/* Keys, and what each can reach. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "server/routes/routes.h"
#include "tests/service/daemon.h"
#include "tests/support/program.h"

static const char *new_key(const char *action, const char *name)
{
    program_result made = RUN_STELE("keys", action, name);
    ck_assert_msg(made.status == 0 && g_str_has_prefix(made.out, "stele_"), "%s", made.err);
    return g_strchomp(keep(g_strdup(made.out)));
}

static const char *link_to(const char *path, int seconds)
{
    reply made =
        POST_JSON("/v1/links", format("{\"path\": \"%s\", \"seconds\": %d}", path, seconds));
    ck_assert_msg(made.status == 201, "%s", made.body);
    ck_assert(g_str_has_suffix(text_of(made.json, "url"), text_of(made.json, "path")));
    return text_of(made.json, "path");
}

/* One of each thing that a key can have. */
typedef struct {
    const char *job, *hash, *collection;
} estate;

static estate make_estate(void)
{
    reply upload = POST("/v1/uploads", .form = LIST("file=@image.png"));
    ck_assert_int_eq(PUT("/v1/collections/hers", .form = LIST("exemplar=@other.png")).status, 201);
    return (estate){strrchr(job_of(restore_stone()), '/') + 1, text_of(upload.json, "id"), "hers"};
}

static const char *survey_estate(void)
{
    return format("%s%s%s", GET("/v1/jobs").body, GET("/v1/uploads").body,
                  GET("/v1/collections").body);
}

/* A parameter that is not listed fails the test: somebody must decide whose data it can name. */
static const char *fill_path(const stele_route *route, estate whose)
{
    const char *const fillings[][2] = {
        {"{id}", whose.job},      {"{hash}", whose.hash}, {"{name}", whose.collection},
        {"{region}", "full"},     {"{size}", "max"},      {"{rotation}", "0"},
        {"{quality}", "default"}, {"{format}", "png"},    {"/web/{path}", "/web/main.js"},
    };
    GString *path = g_string_new(route->path);
    for (int i = 0; i < COUNT(fillings); i++)
        g_string_replace(path, fillings[i][0], fillings[i][1], 0);
    ck_assert_msg(!strchr(path->str, '{'), "this test cannot fill %s", route->path);
    return keep(g_string_free(path, FALSE));
}

/* Every body by which the route could be made to use the estate. */
static const char *const *bodies_naming(const stele_route *route, estate whose)
{
    const char **bodies = keep(g_new0(const char *, 3));
    const char *upload = format("{\"upload\": \"%s\"}", whose.hash);
    stele_route_body body = g_str_equal(route->method, "GET") ? STELE_NO_BODY : route->body;
    switch (body) {
    case STELE_NO_BODY:
    case STELE_FILE: break;
    case STELE_DOCUMENT:
        bodies[0] = format("{\"path\": \"/v1/jobs/%s\"}", whose.job);
        bodies[1] = format("{\"path\": \"/v1/uploads/%s/content\"}", whose.hash);
        break;
    case STELE_EXEMPLARS:
        bodies[0] = format("{\"exemplar\": %s%s}", upload,
                           strchr(route->path, '{') ? "" : ", \"name\": \"his\"");
        break;
    case STELE_JOB_INPUTS: {
        GString *own = g_string_new(NULL);
        for (const stele_input *input = stele_input_table; input->name; input++)
            if (input->required[route->kind] && !g_str_equal(input->name, "image"))
                g_string_append_printf(own, ", \"%s\": \"YQ==\"", input->name);
        bodies[0] = format("{\"image\": %s%s}", upload, own->str);
        bodies[1] =
            format("{\"image\": \"YQ==\", \"collection\": \"%s\"%s}", whose.collection, own->str);
        g_string_free(own, TRUE);
    }
    }
    return bodies;
}

static reply ask(const stele_route *route, const char *path, const char *body)
{
    return send_request(
        (request){route->method, path, LIST("Content-Type: application/json"), .body = body});
}

static void assert_names_nothing_of(reply reply, estate whose, const stele_route *route)
{
    ck_assert_msg(!strstr(reply.body, whose.job) && !strstr(reply.body, whose.hash) &&
                      !strstr(reply.body, format("\"%s\"", whose.collection)),
                  "%s %s: %.500s", route->method, route->path, reply.body);
}

/* The answer is the very one that would come if she had nothing. */
static void assert_out_of_reach(const stele_route *route, estate hers)
{
    static const estate nobodys = {
        "00000000-0000-4000-8000-000000000000",
        "0000000000000000000000000000000000000000000000000000000000000000", "none"};
    const char *const *bodies = bodies_naming(route, hers);
    bool names_hers = bodies[0] || !g_str_equal(fill_path(route, hers), fill_path(route, nobodys));
    for (int i = 0; i == 0 || bodies[i]; i++) {
        reply got = ask(route, fill_path(route, hers), bodies[i]);
        if (!names_hers) {
            assert_names_nothing_of(got, hers, route);
            continue;
        }
        reply none = ask(route, fill_path(route, nobodys), bodies_naming(route, nobodys)[i]);
        g_autoptr(GString) alike = g_string_new(got.body);
        g_string_replace(alike, hers.job, nobodys.job, 0);
        g_string_replace(alike, hers.hash, nobodys.hash, 0);
        g_string_replace(alike, format(" %s", hers.collection), " none", 0);
        ck_assert_msg((got.status == 404 || got.status == 422) && strstr(got.body, "there is no") &&
                          g_str_equal(alike->str, none.body),
                      "%s %s: %d %.500s", route->method, route->path, got.status, got.body);
    }
}

START_TEST(no_route_lets_one_key_reach_anothers_data)
{
    const char *ann = new_key("create", "ann"), *bob = new_key("create", "bob");
    client_use_key(ann);
    estate hers = make_estate();
    const char *before = survey_estate();
    client_use_key(bob);
    const char *own = text_of(POST("/v1/uploads", .body = "his").json, "id");
    const char *link = link_to(format("/v1/uploads/%s", own), 60);
    const char *token = format("%.*s", (int)(strstr(link, "/v1/") - link), link);

    for (const stele_route *route = stele_routes(); route->method; route++) {
        const char *path = fill_path(route, hers);
        bool is_public = route->audience == STELE_PUBLIC;
        ck_assert_int_ne(route->audience, STELE_NOBODY);
        client_use_key(bob);
        assert_out_of_reach(route, hers);
        client_use_key("stele_guess");
        ck_assert_int_eq(ask(route, path, NULL).status, is_public ? 200 : 401);
        client_use_key(NULL);
        ck_assert_int_eq(ask(route, path, NULL).status, is_public ? 200 : 401);
        ck_assert_int_eq(ask(route, format("%s%s", token, path), NULL).status, 403);
        /* The paths are real ones, then. */
        client_use_key(ann);
        if (g_str_equal(route->method, "GET") && strchr(route->path, '{'))
            ck_assert_msg(GET(path).status != 404, "%s", path);
    }
    ck_assert_str_eq(survey_estate(), before);
    const char *secret = GET("/v1/webhooks/secret").body;
    client_use_key(bob);
    ck_assert_str_ne(GET("/v1/webhooks/secret").body, secret);
}
END_TEST

START_TEST(the_same_bytes_and_names_stay_apart)
{
    const char *keys[] = {new_key("create", "ann"), new_key("create", "bob")}, *jobs[2], *hash;
    for (int i = 0; i < 2; i++) {
        client_use_key(keys[i]);
        reply upload = POST(format("/v1/uploads?name=%d", i), .body = "same");
        ck_assert_int_eq(upload.status, 201);
        hash = text_of(upload.json, "id");
        ck_assert_int_eq(PUT("/v1/collections/c", .form = LIST("exemplar=@other.png")).status, 201);
        reply job = POST("/v1/jobs", LIST("Idempotency-Key: 1"), .form = LIST(STONE, QUICK));
        jobs[i] = text_of(job.json, "id");
    }
    ck_assert_str_ne(jobs[0], jobs[1]);
    ck_assert_int_eq(DELETE(format("/v1/uploads/%s", hash)).status, 204);
    ck_assert_int_eq(DELETE("/v1/collections/c").status, 204);
    client_use_key(keys[0]);
    ck_assert_str_eq(text_of(GET(format("/v1/uploads/%s", hash)).json, "name"), "0");
    ck_assert_str_eq(GET(format("/v1/uploads/%s/content", hash)).body, "same");
    ck_assert_int_eq(count_of(GET("/v1/collections/c"), "exemplars"), 1);
}
END_TEST

START_TEST(keys_are_made_rotated_and_revoked_while_it_runs)
{
    const char *upload = header_of(POST("/v1/uploads", .body = "early"), "Location");
    const char *early_link = link_to(upload, 60), *ann = new_key("create", "ann");
    assert_problem(GET(upload), 401, "", "stele keys create");
    ck_assert_int_eq(GET(early_link).status, 403);
    client_use_key(ann);
    ck_assert_int_eq(GET(upload).status, 404);

    client_use_key(new_key("create", "operator"));
    const char *link = link_to(upload, 60), *rotated = new_key("rotate", "operator");
    ck_assert(strstr(header_of(GET(upload), "WWW-Authenticate"), "invalid_token"));
    ck_assert_int_eq(GET(link).status, 403);
    client_use_key(rotated);
    ck_assert_int_eq(GET(upload).status, 200);

    ck_assert_int_eq(RUN_STELE("keys", "create", "ann").status, 2);
    ck_assert_int_eq(RUN_STELE("keys", "revoke", "nobody").status, 2);
    ck_assert_int_eq(RUN_STELE("keys", "revoke", "ann").status, 0);
    ck_assert_int_eq(RUN_STELE("keys", "revoke", "operator").status, 0);
    ck_assert(
        g_regex_match_simple("^ann .* revoked .*\noperator", RUN_STELE("keys", "list").out, 0, 0));
    ck_assert_int_eq(GET(upload).status, 401);
    client_use_key(NULL);
    ck_assert_int_eq(GET(upload).status, 401);

    stop_daemon(SIGTERM);
    size_t size = 0;
    const char *database = read_file(scratch_path("data/stele.db"), &size);
    ck_assert(memmem(database, size, "operator", 8) && !memmem(database, size, ann, strlen(ann)));
    const char *log = read_file(scratch_path("log"), NULL);
    ck_assert(strstr(log, "\"key\":\"ann\"") && !strstr(log, ann) && !strstr(log, "/signed/"));
}
END_TEST

START_TEST(off_loopback_the_first_start_makes_a_key)
{
    const char *upload = header_of(POST("/v1/uploads", .body = "early"), "Location");
    stop_daemon(SIGTERM);
    const char *key = strstr(start_daemon_at("0.0.0.0:0"), "stele_");
    ck_assert_ptr_nonnull(key);
    ck_assert_int_eq(GET("/v1/jobs").status, 401);
    ck_assert_int_eq(GET("/healthz", LIST("Host: stele.example")).status, 200);
    client_use_key(format("%.*s", (int)strcspn(key, "\n"), key));
    stop_daemon(SIGTERM);
    ck_assert_ptr_null(strstr(start_daemon_at("0.0.0.0:0"), "stele_"));
    ck_assert_int_eq(GET(upload, LIST("Host: stele.example", "Via: 1.1 proxy")).status, 200);
}
END_TEST

START_TEST(a_link_reads_one_thing_for_a_time)
{
    client_use_key(new_key("create", "ann"));
    reply restored = restore_stone();
    const char *job = job_of(restored), *brief = link_to(job, 1), *whole = link_to(job, 60);
    const char *mask = link_to(format("%s/mask", job), 60);
    const char *link_to_manifest = link_to(format("%s/iiif/manifest.json", job), 60);
    client_use_key(NULL);
    reply seen = GET(format("%s/result", whole), LIST("Sec-Fetch-Site: cross-site"));
    ck_assert(same_body(seen, restored));
    ck_assert_str_eq(header_of(seen, "Cross-Origin-Resource-Policy"), "cross-origin");
    ck_assert_str_eq(header_of(seen, "Access-Control-Allow-Origin"), "*");
    assert_problem(DELETE(whole), 403, "", "only for reading");
    assert_problem(POST(format("%s/cancel", whole)), 403, "", "only for reading");
    ck_assert_int_eq(GET(mask).status, 200);
    assert_problem(GET(format("%.*sresult", (int)strlen(mask) - 4, mask)), 403, "", "cover");
    reply manifest = GET(link_to_manifest);
    const char *own = strstr(text_of(manifest.json, "id"), "/signed/");
    ck_assert_pstr_eq(own, link_to_manifest);
    const char *picture = strstr(manifest.body, "/full/");
    ck_assert_ptr_nonnull(picture);
    const char *service = g_strrstr_len(manifest.body, picture - manifest.body, "/signed/");
    ck_assert_int_eq(GET(format("%.*s/info.json", (int)(picture - service), service)).status, 200);
    while (GET(brief).status == 200)
        g_usleep(100000);
    assert_problem(GET(brief), 403, "", "expired");
}
END_TEST

START_TEST(only_listed_origins_may_read)
{
    restart_with("STELE_ALLOW_ORIGINS", "https://a.example/, https://b.example");
    for (int keyed = 0; keyed < 2; keyed++) {
        if (keyed) client_use_key(new_key("create", "ann"));
        for (int site = 'a'; site <= 'c'; site++) {
            const char *origin = format("https://%c.example", site);
            const char *header = format("Origin: %s", origin), *want = site < 'c' ? origin : "";
            reply asked = send_request(
                (request){"OPTIONS", "/v1/jobs",
                          .headers = LIST(header, "Access-Control-Request-Method: POST")});
            reply read = GET("/v1/jobs", LIST(header));
            ck_assert_int_eq(asked.status, *want ? 204 : 403);
            ck_assert_int_eq(read.status, *want || keyed ? 200 : 403);
            ck_assert_str_eq(header_of(asked, "Access-Control-Allow-Origin"), want);
            ck_assert_str_eq(header_of(read, "Access-Control-Allow-Origin"), want);
            ck_assert_str_eq(header_of(read, "Vary"), "Origin");
        }
    }
}
END_TEST

TESTS(access)
{
    tcase_add_checked_fixture(tests, set_up_service, tear_down_service);
    tcase_add_test(tests, no_route_lets_one_key_reach_anothers_data);
    tcase_add_test(tests, the_same_bytes_and_names_stay_apart);
    tcase_add_test(tests, keys_are_made_rotated_and_revoked_while_it_runs);
    tcase_add_test(tests, off_loopback_the_first_start_makes_a_key);
    tcase_add_test(tests, a_link_reads_one_thing_for_a_time);
    tcase_add_test(tests, only_listed_origins_may_read);
}
