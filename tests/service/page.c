/* The page's files and the IIIF Image API. tests/browser/ tries the page itself. */
#include <string.h>

#include "tests/service/daemon.h"
#include "tests/support/pictures.h"

START_TEST(only_a_browser_gets_the_page)
{
    reply page = GET("/", .headers = LIST("Accept: text/html,*/*;q=0.8"));
    ck_assert(g_str_has_prefix(page.body, "<!doctype html>"));
    ck_assert(g_str_has_prefix(header_of(page, "Content-Security-Policy"), "default-src 'none'"));
    ck_assert_str_eq(text_of(GET("/").json, "name"), "stele");
    ck_assert_str_eq(header_of(GET("/web/sample/image.png"), "Content-Type"), "image/png");
    ck_assert_int_eq(GET("/web/tsconfig.json").status, 404);
}
END_TEST

static const char *image_service(const char *name)
{
    reply sent = POST("/v1/uploads", .form = LIST(format("file=@%s", name)));
    return format("/iiif/%s", text_of(sent.json, "id"));
}

START_TEST(an_upload_is_an_image_service)
{
    raster picture = raster_random(700, 30, 3, 255, 1);
    raster_save(&picture, "wide.png");
    const char *base = image_service("wide.png");
    reply moved = GET(base), described = GET(format("%s/info.json", base));
    json_auto_t *info = json_loads(described.body, 0, NULL);
    ck_assert_int_eq(moved.status, 303);
    ck_assert_str_eq(header_of(moved, "Location"), format("%s/info.json", text_of(info, "id")));
    ck_assert(g_str_has_suffix(text_of(info, "id"), base));
    ck_assert_int_eq(json_integer_value(json_object_get(info, "width")), 700);

    reply tile = GET(format("%s/512,0,512,512/max/0/default.png", base));
    raster seen = raster_load(scratch_write("tile.png", tile.body, tile.size));
    ck_assert_int_eq(seen.width, 700 - 512);
    ck_assert_mem_eq(raster_at(&seen, 0, 29), raster_at(&picture, 512, 29), 3 * sizeof(int));
    ck_assert_str_eq(
        header_of(GET(format("%s/full/%%5Epct:150.5/0/gray.jpg", base)), "Content-Type"),
        "image/jpeg");
    assert_problem(GET(format("%s/full/701,/0/default.jpg", base)), 400, "size", "larger");
    ck_assert_int_eq(GET(format("%s/%%FF/max/0/default.jpg", base)).status, 404);

    DELETE(format("/v1/uploads/%s", strrchr(base, '/') + 1));
    ck_assert_int_eq(GET(format("%s/full/max/0/default.jpg", base)).status, 404);

    scratch_write("scan.pdf", "%PDF-1.7\n", 9);
    reply refused = GET(format("%s/info.json", image_service("scan.pdf")));
    assert_problem(refused, 422, "image", "PDF");
}
END_TEST

TESTS(page)
{
    tcase_add_checked_fixture(tests, set_up_service, tear_down_service);
    tcase_add_test(tests, only_a_browser_gets_the_page);
    tcase_add_test(tests, an_upload_is_an_image_service);
}
