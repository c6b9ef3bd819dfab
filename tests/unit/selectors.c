#include "engine/selectors/selectors.h"

#include <stdlib.h>
#include <string.h>

#include "engine/random.h"
#include "tests/support/restorations.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

enum { WIDTH = 100, HEIGHT = 80 };

/* The rows write ' for JSON's quotation mark, and ` for SVG's. */
#define SVG(shapes) "{'type': 'SvgSelector', 'value': '<svg>" shapes "</svg>'}"
#define FRAGMENT(box) "{'type': 'FragmentSelector', 'value': 'xywh=" box "'}"
#define ON_400(selector)                                                                           \
    "{'type': 'Annotation', 'target': {'source': {'id': 'c', 'type': 'Canvas', 'width': 400, "     \
    "'height': 320}, 'selector': " selector "}}"

static char *spell(const char *text)
{
    return keep(g_strdelimit(g_strdelimit(g_strdup(text), "'", '"'), "`", '\''));
}

static const struct {
    const char *text;
    stele_box bounds;
    int area; /* To 3%; 0 for all of the bounds. */
} drawn[] = {
    {"#xywh=10,20,30,10", {10, 20, 30, 10}, 0},
    {"{'target': 'https://example.org/c#xywh=pixel:10.2,19.8,30,10'}", {10, 20, 30, 10}, 0},
    {FRAGMENT("percent:10,25,30,12.5"), {10, 20, 30, 10}, 0},
    {"{'selector': {'type': 'ImageApiSelector', 'region': 'pct:90,0,20,50'}}", {90, 0, 10, 40}, 0},
    {ON_400(FRAGMENT("40,80,120,40")), {10, 20, 30, 10}, 0},
    {ON_400(SVG("<circle cx=`200` cy=`160` r=`80`/>")), {30, 20, 40, 40}, 1257},
    {ON_400(SVG("<ellipse cx=`200` cy=`160` rx=`120` ry=`60`/>")), {20, 25, 60, 30}, 1414},
    {SVG("<path d=`M20 40Q50-20 80 40z` fill-opacity=`0` stroke=`blue`/>"), {20, 10, 60, 30}, 1200},
    {SVG("<path d=`M30 40a20 20 0 0 1 40 0z` style=`fill: none`/>"), {30, 20, 40, 20}, 628},
    {"[" FRAGMENT("0,0,5,5") ", " FRAGMENT("10,10,5,5") "]", {0, 0, 15, 15}, 50},
    {"{'selector': [" FRAGMENT("30,20,40,40") ", " SVG("<circle cx=`50` cy=`40` r=`20`/>") "]}",
     {30, 20, 40, 40},
     1257},
    {"{'selector': [{'type': 'FragmentSelector', 'value': 'c#t=0,9'}, " SVG(
         "<rect x=`10` y=`20` width=`30` height=`10`/>") "]}",
     {10, 20, 30, 10},
     0},
    {"{'on': [{'full': 'c', 'selector': {'@type': 'oa:Choice', 'default': " FRAGMENT(
         "10,10,40,40") ", 'item': " SVG("<polygon points=`10,10 50,10 50,30 30,30 30,50 "
                                         "10,50`/>") "}}]}",
     {10, 10, 40, 40},
     1200},
    {"{'type': 'Manifest', 'items': [{'id': 'c', 'type': 'Canvas', 'width': 200, 'height': "
     "160, "
     "'items': [{'items': [{'motivation': 'painting', 'body': {}, 'target': "
     "'c#xywh=0,0,200,160'}]}], "
     "'annotations': [{'items': [{'target': 'c'}, {'target': 'c#xywh=20,40,60,20'}]}]}]}",
     {10, 20, 30, 10},
     0},
    {"<svg viewBox='0 0 50 40' width='10cm'><image href='a.png'/><defs><rect width='50' "
     "height='9'/>"
     "</defs><g transform='translate(5 10)'><rect width='15' height='5'/></g>"
     "<g style='display:none'><rect width='9' height='9'/></g></svg>",
     {10, 20, 30, 10},
     0},
    {"<svg width='200' height='160'><rect width='100%' height='100%'/>"
     "<rect x='20' y='40' width='60' height='20' fill='white'/></svg>",
     {10, 20, 30, 10},
     0},
    {"<svg><style>/* a{b} */ .a, #b {fill: #FFF} rect.c {display: none} .d {fill: none}</style>"
     "<rect width='100' height='80'/><rect class='e a' x='10' y='20' width='30' height='10'/>"
     "<rect class='a c' width='9' height='9'/><rect class='d' width='100' height='80'/>"
     "<rect id='b' visibility='hidden' width='9' height='9'/></svg>",
     {10, 20, 30, 10},
     0},
    {"<svg><g transform='translate(10)' clip-path='url(#A)'><circle r='99'/></g><defs>"
     "<clipPath id='A'><rect y='20' width='30' height='10' fill='none'/></clipPath></defs></svg>",
     {10, 20, 30, 10},
     0},
    {"<svg><polyline points='20,20 80,20' fill='none' stroke='red' stroke-width='8'/></svg>",
     {16, 16, 68, 8},
     530},
};

START_TEST(shapes_are_scaled_and_drawn)
{
    stele_region *region = NULL;
    stele_error err = {0};
    ck_assert_msg(
        !stele_selectors_draw(&region, spell(drawn[_i].text), "mask", WIDTH, HEIGHT, &err), "%s",
        err.detail);
    stele_box bounds = stele_region_bounds(region);
    ck_assert_mem_eq(&bounds, &drawn[_i].bounds, sizeof bounds);
    int area = drawn[_i].area ? drawn[_i].area : bounds.width * bounds.height;
    ck_assert_int_le(abs((int)region->area - area), 3 * drawn[_i].area / 100);
    stele_region_free(region);
}
END_TEST

static const struct {
    const char *text, *cause;
} refused[] = {
    {"{'error': 404}", "no selector"},
    {"{'target': ", "broken JSON"},
    {"<svg><rect></svg>", "broken SVG"},
    {FRAGMENT("1,2,3"), "not x,y,width,height"},
    {"[" FRAGMENT("1,2,3,4") ", " FRAGMENT("200,200,9,9") "]", "off its canvas of 100 x 80"},
    {"{'selector': {'type': 'PointSelector', 'x': 1, 'y': 1}}", "PointSelector"},
    {"{'items': [{'target': 'a#xywh=1,1,5,5'}, {'target': 'b#xywh=1,1,5,5'}]}", "several canvases"},
    {"<svg viewBox='0 0 80 100'><rect width='9' height='9'/></svg>", "80 x 100"},
    {"<svg><rect width='9' height='9'/><use href='#a'/></svg>", "<use>"},
    {"<svg><style>g > rect {fill: red}</style><rect width='9' height='9'/></svg>", "'g > rect'"},
    {"<svg><rect width='9' height='9' mask='url(#a)'/></svg>", "<mask>"},
    {"<svg><path d='M0 0L9 0L9 9LNaN 5z'/></svg>", "broken outline"},
};

START_TEST(what_cannot_be_drawn_is_never_skipped)
{
    stele_region *region = NULL;
    stele_error err = {0};
    ck_assert_int_eq(
        stele_selectors_draw(&region, spell(refused[_i].text), "mask", WIDTH, HEIGHT, &err),
        STELE_ERR_INPUT);
    ck_assert_msg(strstr(err.detail, refused[_i].cause), "%s", err.detail);
}
END_TEST

START_TEST(any_text_gives_a_region_on_the_picture_or_an_error)
{
    stele_random random = {1};
    for (int i = 0; i < 300; i++) {
        char *text = spell(drawn[i % COUNT(drawn)].text);
        int length = (int)strlen(text);
        text[stele_random_below(&random, length)] = "9e-.,0 "[stele_random_below(&random, 7)];
        stele_region *region = NULL;
        stele_error err = {0};
        if (stele_selectors_draw(&region, text, "mask", WIDTH, HEIGHT, &err)) {
            ck_assert(!region && g_str_has_prefix(err.detail, "mask "));
            continue;
        }
        stele_box box = stele_region_bounds(region);
        ck_assert(box.x >= 0 && box.y >= 0 && box.x + box.width <= WIDTH &&
                  box.y + box.height <= HEIGHT);
        stele_region_free(region);
    }
}
END_TEST

START_TEST(a_selector_restores_as_its_mask_does)
{
    raster picture = raster_random(WIDTH, HEIGHT, 3, 255, 1);
    raster mask = raster_mask(WIDTH, HEIGHT, (stele_box){10, 20, 30, 10});
    const char *text = spell("\xef\xbb\xbf\r\n" ON_400(FRAGMENT("40,80,120,40")) "\r\n");
    restoration job = {raster_save(&picture, "a.png"), .mask = raster_save(&mask, "mask.png")};
    outcome painted = restore(job);
    job.mask = scratch_write("mask.json", text, strlen(text));
    ck_assert(same_bytes(painted.picture, restore(job).picture));
}
END_TEST

TESTS(selectors)
{
    tcase_add_loop_test(tests, shapes_are_scaled_and_drawn, 0, COUNT(drawn));
    tcase_add_loop_test(tests, what_cannot_be_drawn_is_never_skipped, 0, COUNT(refused));
    tcase_add_test(tests, any_text_gives_a_region_on_the_picture_or_an_error);
    tcase_add_test(tests, a_selector_restores_as_its_mask_does);
}
