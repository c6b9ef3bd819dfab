#include <fcntl.h>
#include <libxml/parser.h>
#include <unistd.h>

#include "api/archive/bag.h"
#include "api/archive/charts.h"
#include "api/archive/html.h"
#include "api/archive/layout.h"
#include "api/archive/manifest.h"
#include "tests/support/bags.h"
#include "tests/support/program.h"
#include "tests/support/restorations.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"
#include "tests/support/weights.h"

#define WORDS "<script>\"λίθος\" & 'more'\nPayload-Oxum: 1.1</script>"

static bool is_xml(const char *text)
{
    xmlDoc *document = xmlReadMemory(text, (int)strlen(text), NULL, NULL, XML_PARSE_NONET);
    xmlFreeDoc(document);
    return document;
}

START_TEST(the_command_writes_a_page_and_a_whole_bag)
{
    raster stone = raster_stone(64, 48, 12, (int[]){150, 140, 130}, 1),
           mask = raster_mask(64, 48, (stele_box){20, 20, 14, 9});
    const char *image = raster_save(&stone, "λίθος <i>\001.png"),
               *result = scratch_path("result.tif");
    use_seeded_models("vgg16");
    program_result run =
        RUN_STELE("restore", image, "--mask", raster_save(&mask, "mask.png"), "--exemplar", image,
                  "--iterations", "2", "--identifier", WORDS, "--note", WORDS, "-o", result,
                  "--html", scratch_path("page.html"), "--bag", scratch_path("bag.zip"));
    ck_assert_msg(run.status == 0, "%s", run.err);

    const char *page = read_file(scratch_path("page.html"), NULL);
    ck_assert(!strstr(page, "<script") && !strstr(page, "<i>") && !strstr(page, "nan<"));
    ck_assert(strstr(page, "&lt;script&gt;&quot;λίθος") && strstr(page, "<polyline"));
    ck_assert(!g_regex_match_simple("(src|href)=\"(?!data:|#)", page, 0, 0));
    ck_assert_ptr_nonnull(strstr(page, "<img src=\"data:image/jpeg;base64,/9j/"));

    size_t size = 0;
    const char *zip = read_file(scratch_path("bag.zip"), &size);
    GHashTable *bag = unpack_valid_bag(zip, size);
    ck_assert_str_eq(bagged(bag, "data/metadata/report.html"), page);
    ck_assert(g_hash_table_contains(bag, "data/inputs/exemplar-1/λίθος _i__.png"));
    ck_assert(g_hash_table_contains(bag, "data/outputs/marked.png"));
    const char *premis = bagged(bag, "data/metadata/premis.xml");
    ck_assert(is_xml(premis));
    ck_assert(strstr(premis, "<originalName>data/outputs/restored.tiff<") &&
              strstr(premis, "has source"));
    ck_assert_ptr_null(strstr(bagged(bag, "bag-info.txt"), "\nPayload-Oxum: 1.1"));
}
END_TEST

START_TEST(a_large_picture_is_previewed_whole_and_from_closer)
{
    raster stone = raster_random(2500, 24, 1, 65535, 1),
           mask = raster_mask(2500, 24, (stele_box){1900, 8, 9, 9});
    use_seeded_models("vgg16");
    ck_assert_int_eq(RUN_STELE("restore", raster_save(&stone, "a.png"), "--mask",
                               raster_save(&mask, "m.png"), "--method=mesa",
                               "--layer-weights=equal", "--letter-height=8", "--iterations=0", "-o",
                               scratch_path("b.png"), "--html", scratch_path("page.html"))
                         .status,
                     0);
    g_auto(GStrv) parts = g_strsplit(read_file(scratch_path("page.html"), NULL),
                                     "<img src=\"data:image/jpeg;base64,", -1);
    ck_assert_uint_eq(g_strv_length(parts), 1 + 6);
    for (int i = 1; i <= 6; i++) {
        gsize size = 0;
        *strchr(parts[i], '"') = '\0';
        const guchar *jpeg = g_base64_decode_inplace(parts[i], &size);
        raster shown = raster_load(scratch_write(keep(g_strdup_printf("%d.jpg", i)), jpeg, size));
        ck_assert_int_eq(shown.width, i <= 3 ? 1200 : 9 + 2 * 64);
        if (i == 6)
            ck_assert_double_gt(raster_mean(&shown, (stele_box){66, 10, 5, 5}, 0),
                                raster_mean(&shown, (stele_box){66, 10, 5, 5}, 1) + 40);
    }
}
END_TEST

static const char *const names[][2] = {
    {"../../etc/passwd", "_._.._etc_passwd"},
    {"..", "__"},
    {"", "image"},
    {"a%0A\r\nb ", "a_0A__b_"},
    {"C:\\stone.tif", "C__stone.tif"},
    {"e\u0301 1.png", "é 1.png"},
};

START_TEST(a_name_stays_one_name)
{
    ck_assert_str_eq(keep(stele_layout_input("image", 0, names[_i][0])),
                     keep(g_strconcat("data/inputs/image/", names[_i][1], NULL)));
}
END_TEST

START_TEST(a_file_that_has_changed_is_not_bagged)
{
    json_auto_t *report = json_pack("{s:{s:{s:s}}}", "provenance", "image", "sha256", "0123");
    stele_bag *bag = stele_bag_new(report, NULL, 0);
    stele_bag_add_input(bag, "image", open(scratch_write("a", "other", 5), O_RDONLY));
    stele_error err = {0};
    char block[64];
    for (size_t size = sizeof block; size && !stele_bag_read(bag, block, &size, &err);) {
    }
    ck_assert_ptr_nonnull(strstr(err.detail, "has changed"));
    stele_bag_free(bag);
}
END_TEST

static json_t *lettered_report(void)
{
    return json_pack("{s:{s:s, s:s}, s:{s:{s:i, s:i}}, s:[{s:[iiii], s:s}], s:[{s:s, s:s, s:s, "
                     "s:[iiii], s:{s:s, s:[iiii]}}]}",
                     "options", "identifier", WORDS, "rights",
                     "https://creativecommons.org/licenses/by/4.0/", "provenance", "image", "width",
                     90, "height", 60, "regions", "box", 1, 2, 30, 40, "treatment", "letters",
                     "letters", "character", "Ω", "line", "<2>", "status", "supplied", "box", 5, 5,
                     20, 30, "source", "name", "<b>.png", "box", 7, 8, 9, 10);
}

START_TEST(the_page_gives_each_letters_source)
{
    json_auto_t *report = lettered_report();
    g_autoptr(GBytes) bytes = stele_report_html(report, NULL);
    const char *page = g_bytes_get_data(bytes, NULL);
    ck_assert_ptr_nonnull(strstr(page, "<th>&lt;2&gt;</th><td><span class=\"supplied\""));
    ck_assert_ptr_nonnull(strstr(page, "&lt;b&gt;.png, 9 × 10 at x 7, y 8"));
}
END_TEST

START_TEST(the_manifest_offers_a_choice_and_marks_the_regions)
{
    json_auto_t *report = lettered_report();
    json_auto_t *manifest = stele_manifest_json(report, (stele_manifest_links){"j", "o", "r"});
    const char *members[][2] = {
        {"items.0.items.0.items.0.body.type", "Choice"},
        {"items.0.items.0.items.0.body.items.0.service.0.id", "o"},
        {"items.0.items.0.items.0.body.items.1.id", "r/full/max/0/default.jpg"},
        {"items.0.annotations.0.items.0.target", "j/iiif/canvas#xywh=1,2,30,40"},
        {"items.0.annotations.0.items.0.body.value",
         "Made up: letters drawn because the reading gives them (Ω)."},
        {"rights", "http://creativecommons.org/licenses/by/4.0/"},
    };
    for (int i = 0; i < COUNT(members); i++)
        ck_assert_pstr_eq(json_string_value(report_at(manifest, members[i][0])), members[i][1]);
    ck_assert_ptr_null(strstr(keep(json_dumps(manifest, 0)), "<script"));
}
END_TEST

static const char *const series[] = {
    "[]", "[0]", "[3, 3, 3]", "[null, 1e-30, 2e12]", "[-1, 0.5]", "[1e-9, 1.1e-9]"};

START_TEST(any_numbers_make_a_chart)
{
    json_auto_t *values = json_loads(series[_i], 0, NULL);
    g_autoptr(GString) page = g_string_new("<p>");
    stele_chart_curve(page, (stele_chart_labels){"<", "&", ""}, values);
    stele_chart_histogram(page, (stele_chart_labels){"", "", ""}, values, values);
    ck_assert(is_xml(g_string_append(page, "</p>")->str));
    ck_assert_msg(!strstr(page->str, "nan") && !strstr(page->str, "inf") && page->len < 8000, "%s",
                  page->str);
}
END_TEST

TESTS(archive)
{
    tcase_add_test(tests, the_command_writes_a_page_and_a_whole_bag);
    tcase_add_test(tests, a_large_picture_is_previewed_whole_and_from_closer);
    tcase_add_loop_test(tests, a_name_stays_one_name, 0, COUNT(names));
    tcase_add_test(tests, a_file_that_has_changed_is_not_bagged);
    tcase_add_test(tests, the_page_gives_each_letters_source);
    tcase_add_test(tests, the_manifest_offers_a_choice_and_marks_the_regions);
    tcase_add_loop_test(tests, any_numbers_make_a_chart, 0, COUNT(series));
}
