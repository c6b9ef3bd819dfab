#include <string.h>

#include "tests/service/daemon.h"
#include "tests/support/bags.h"

START_TEST(a_restoration_has_a_page_a_bag_and_a_manifest)
{
    reply restored = POST("/v1/restore", .form = LIST(STONE, QUICK, "exemplar=@other.png"));
    const char *job = job_of(restored);
    const json_t *links = json_object_get(GET(job).json, "links");

    reply page = GET(text_of(links, "html"));
    ck_assert_str_eq(header_of(page, "Content-Type"), "text/html; charset=utf-8");
    ck_assert_ptr_nonnull(strstr(header_of(page, "Content-Security-Policy"), "default-src 'none'"));
    ck_assert_ptr_nonnull(strstr(page.body, "<img src=\"data:image/jpeg"));

    reply zip = GET(text_of(links, "bag"));
    GHashTable *bag = unpack_valid_bag(zip.body, zip.size);
    ck_assert_mem_eq(bagged(bag, "data/outputs/restored.png"), restored.body, restored.size);
    ck_assert_str_eq(bagged(bag, "data/metadata/report.json"), output_of(job, "report").body);
    ck_assert(g_hash_table_contains(bag, "data/inputs/exemplar-1/other.png"));
    ck_assert(same_body(zip, GET(text_of(links, "bag"))));

    reply manifest = GET(text_of(links, "manifest"));
    const char *hash = keep(g_compute_checksum_for_data(
        G_CHECKSUM_SHA256, (const guchar *)restored.body, restored.size));
    ck_assert(g_str_has_prefix(header_of(manifest, "Content-Type"), "application/ld+json"));
    ck_assert_ptr_nonnull(strstr(manifest.body, format("/iiif/%s/full/max/0/default.jpg", hash)));
}
END_TEST

START_TEST(an_evaluation_does_not_wait_behind_a_restoration)
{
    const char *endless = submit(LIST(ENDLESS));
    await_status(endless, "running");
    reply scored =
        POST("/v1/evaluate", .form = LIST(STONE, "reference=@image.png", "before=@image.png"));
    ck_assert_int_eq(scored.status, 200);
    ck_assert_double_eq(json_number_value(json_object_get(scored.json, "ssim_masked")), 1);
    ck_assert(json_is_object(json_object_get(scored.json, "metrics_before")));
    assert_problem(GET(format("%s/bag", job_of(scored))), 409, "", "only a restoration");
    assert_problem(GET(format("%s/report.html", endless)), 409, "", "running");
    assert_problem(POST("/v1/evaluate", .form = LIST("image=@image.png")), 422, "reference",
                   "missing");
}
END_TEST

TESTS(archive)
{
    tcase_add_checked_fixture(tests, set_up_service, tear_down_service);
    tcase_add_test(tests, a_restoration_has_a_page_a_bag_and_a_manifest);
    tcase_add_test(tests, an_evaluation_does_not_wait_behind_a_restoration);
}
