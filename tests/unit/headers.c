/* Request headers, and the tokens of signed links. */
#include <glib.h>
#include <string.h>

#include "api/header.h"
#include "api/link.h"
#include "engine/random.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

#define WHOLE {STELE_RANGE_WHOLE, 0, 100}

static const struct {
    const char *header;
    stele_range want;
} ranges[] = {
    {"bytes=0-0", {STELE_RANGE_PART, 0, 1}},
    {"Bytes=10-19 ", {STELE_RANGE_PART, 10, 10}},
    {"bytes=90-", {STELE_RANGE_PART, 90, 10}},
    {"bytes=99-99999999999999999999999", {STELE_RANGE_PART, 99, 1}},
    {"bytes=-7", {STELE_RANGE_PART, 93, 7}},
    {"bytes=-700", {STELE_RANGE_PART, 0, 100}},
    {"bytes=100-", {STELE_RANGE_OUTSIDE, 0, 0}},
    {"bytes=-0", {STELE_RANGE_OUTSIDE, 0, 0}},
    {"bytes=5-4", WHOLE},
    {"bytes=0-1,5-6", WHOLE},
    {"bytes=-", WHOLE},
    {"bytes=", WHOLE},
    {"bytes", WHOLE},
    {"lines=1-2", WHOLE},
    {NULL, WHOLE},
};

START_TEST(ranges_are_read)
{
    for (int i = 0; i < COUNT(ranges); i++) {
        stele_range got = stele_header_range(ranges[i].header, 100), want = ranges[i].want;
        ck_assert_msg(got.kind == want.kind && got.offset == want.offset && got.size == want.size,
                      "%s", ranges[i].header);
    }
}
END_TEST

START_TEST(preferences_and_tags_are_read)
{
    ck_assert_uint_eq(stele_header_wait("wait=5"), 5);
    ck_assert_uint_eq(stele_header_wait("respond-async, Wait = \"30\"; x"), 30);
    ck_assert_uint_eq(stele_header_wait("await=3, wait=-1"), 0);
    ck_assert(stele_header_has_tag("\"a\", W/\"b\"", "\"b\"") &&
              stele_header_has_tag("*", "\"b\""));
    ck_assert(!stele_header_has_tag("\"ab\"", "\"b\"") && !stele_header_has_tag("", "\"b\""));
}
END_TEST

static bool opens(const char *text, const char *secret)
{
    stele_signed_link link;
    return stele_link_parse(&link, text) && stele_link_is_genuine(&link, secret);
}

START_TEST(a_link_covers_its_path_and_what_is_beneath)
{
    const char *link = keep(stele_link_sign("ann", "secret", 1900000000, "/iiif/abc"));
    ck_assert(opens(link, "secret") && !opens(link, "another"));
    ck_assert(opens(keep(g_strconcat(link, "/full/max/0/default.jpg", NULL)), "secret"));
    ck_assert(!opens(keep(g_strconcat(link, "d", NULL)), "secret"));
    for (size_t length = strlen(STELE_LINK_PREFIX); link[length]; length++)
        ck_assert(!opens(keep(g_strndup(link, length)), "secret"));
}
END_TEST

START_TEST(a_link_with_any_byte_changed_opens_nothing)
{
    stele_random random = {1};
    const char *link = keep(stele_link_sign("ann", "secret", 1900000000, "/v1/jobs/1/result"));
    for (size_t at = strlen(STELE_LINK_PREFIX); link[at]; at++)
        for (int round = 0; round < 20; round++) {
            g_autofree char *changed = g_strdup(link);
            changed[at] = (char)(round < 10 ? '0' + round : 1 + stele_random_below(&random, 255));
            ck_assert_msg(changed[at] == link[at] || !opens(changed, "secret"), "%s", changed);
        }
}
END_TEST

TESTS(headers)
{
    tcase_add_test(tests, ranges_are_read);
    tcase_add_test(tests, preferences_and_tags_are_read);
    tcase_add_test(tests, a_link_covers_its_path_and_what_is_beneath);
    tcase_add_test(tests, a_link_with_any_byte_changed_opens_nothing);
}
