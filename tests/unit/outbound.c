/* What may be fetched, and how webhooks are signed, as pure functions: nothing here opens a socket.
 */
#include <glib.h>
#include <string.h>

#include "api/iiif_source.h"
#include "api/webhook.h"
#include "server/outbound/allowlist.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(stele_allowlist, stele_allowlist_free)

static stele_allowlist *allowing(const char *list)
{
    stele_allowlist *allowlist = NULL;
    ck_assert(!stele_allowlist_parse(&allowlist, list, &(stele_error){0}));
    return allowlist;
}

static const struct {
    const char *list, *address;
    bool admitted;
} addresses[] = {
    {"*", "9.255.255.255", true},
    {"*", "10.0.0.0", false},
    {"*", "172.31.255.255", false},
    {"*", "172.32.0.0", true},
    {"*", "0.0.0.0", false},
    {"*", "169.254.1.1", false},
    {"*", "100.127.0.1", false},
    {"*", "255.255.255.255", false},
    {"*", "::1", false},
    {"*", "::", false},
    {"*", "::ffff:127.0.0.1", false},
    {"*", "64:ff9b::a00:1", false},
    {"*", "fd00::1", false},
    {"*", "fe80::1%lo", false},
    {"*", "2002:a00:1::", false},
    {"*", "2001:0:1::", false},
    {"*", "2a00::1", true},
    {"*", "a name", false},
    {"10.1.0.0/16", "10.1.2.3", true},
    {"10.1.0.0/16", "10.2.0.0", false},
    {"::1", "::1", true},
    {"::1", "127.0.0.1", false},
};

START_TEST(a_private_address_must_be_listed)
{
    g_autoptr(stele_allowlist) allowlist = allowing(addresses[_i].list);
    ck_assert(stele_allowlist_admits(allowlist, addresses[_i].address) == addresses[_i].admitted);
}
END_TEST

START_TEST(no_spelling_of_a_private_address_passes)
{
    static const struct {
        guint32 first;
        int bits;
    } ranges[] = {{0x7F000000, 8}, {0x0A000000, 8}, {0xA9FE0000, 16}, {0xC0A80000, 16}};
    g_autoptr(stele_allowlist) allowlist = allowing("*");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 400; round++) {
        guint32 number = ranges[round % 4].first | g_rand_int(random) >> ranges[round % 4].bits;
        char *urls[] = {g_strdup_printf("http://%u/", number),
                        g_strdup_printf("http://0x%x/", number),
                        g_strdup_printf("http://0%o.%u/", number >> 24, number & 0xFFFFFF),
                        g_strdup_printf("http://[::ffff:%x:%x]/", number >> 16, number & 0xFFFF)};
        for (int i = 0; i < COUNT(urls); i++) {
            ck_assert_msg(stele_allowlist_check_url(allowlist, urls[i], "image", &(stele_error){0}),
                          "%s", urls[i]);
            g_free(urls[i]);
        }
    }
}
END_TEST

static const struct {
    const char *list, *url;
    bool allowed;
} urls[] = {
    {NULL, "https://a.example/x", false},
    {"b.example, A.example", "HTTPS://a.EXAMPLE:8443/x?y", true},
    {"a.example", "https://xa.example/", false},
    {"a.example", "https://a.example.b.example/", false},
    {"a.example", "https://a.example@b.example/", false},
    {"a.example", "https://b.example#@a.example/", false},
    {"*.a.example", "https://x.y.a.example/", true},
    {"*.a.example", "https://a.example/", false},
    {"*", "file:///a.png", false},
    {"*", "a.example/x", false},
    {"*", "http://a.example/x\r\nHost: b", false},
    {"::1", "http://[::1]:80/", true},
    {"127.0.0.1", "http://localhost/", false},
};

START_TEST(a_urls_host_must_be_listed)
{
    g_autoptr(stele_allowlist) allowlist = allowing(urls[_i].list);
    ck_assert(!stele_allowlist_check_url(allowlist, urls[_i].url, "image", &(stele_error){0}) ==
              urls[_i].allowed);
}
END_TEST

START_TEST(a_mistyped_list_is_refused)
{
    static const char *const lists[] = {"https://a.example", "a.example:443", "*a.example",
                                        "10.1.2.3/8", "10.1.*"};
    for (int i = 0; i < COUNT(lists); i++) {
        stele_error err;
        stele_allowlist *allowlist = NULL;
        ck_assert_int_eq(stele_allowlist_parse(&allowlist, lists[i], &err), STELE_ERR_OPTION);
        ck_assert(!allowlist && strstr(err.detail, lists[i]));
    }
}
END_TEST

static const char *const services[][2] = {
    {"'id': 'S', 'profile': 'level0'", "S/full/max/0/default.jpg"},
    {"'id': 'S/', 'profile': 'level1', 'extraFormats': ['tif'], 'maxArea': 600",
     "S/full/max/0/default.tif"},
    {"'@id': 'S', 'profile': ['http://iiif.io/api/image/2/level2.json']",
     "S/full/full/0/default.png"},
    {"'@id': 'S', 'profile': ['level1', {'maxWidth': 25}]", "image is 20 x 30, but"},
    {"'id': 'S', 'maxArea': 599", "image is 20 x 30, but"},
};

START_TEST(a_iiif_image_comes_whole_or_not_at_all)
{
    g_autofree char *url = NULL,
                    *text = g_strdup_printf(
                        "{'protocol': 'http://iiif.io/api/image', 'width': 20, 'height': 30, %s}",
                        services[_i][0]);
    json_auto_t *info = json_loads(g_strdelimit(text, "'", '"'), 0, NULL);
    stele_error err;
    const char *said = stele_iiif_source_find(&url, info, "image", &err) ? err.detail : url;
    ck_assert_msg(g_str_has_prefix(said, services[_i][1]), "%s", said);
}
END_TEST

/* Worked out with openssl dgst. */
START_TEST(a_signature_is_the_standards)
{
    ck_assert_str_eq(keep(stele_webhook_signature("whsec_c3RlbGU=", "a", 1, "{}")),
                     "v1,7tZ3pKCmbwrWjszbKN6G2UgqlK+KGlF1ALl3hFdTrU4=");
}
END_TEST

TESTS(outbound)
{
    tcase_add_test(tests, a_signature_is_the_standards);
    tcase_add_loop_test(tests, a_private_address_must_be_listed, 0, COUNT(addresses));
    tcase_add_test(tests, no_spelling_of_a_private_address_passes);
    tcase_add_loop_test(tests, a_urls_host_must_be_listed, 0, COUNT(urls));
    tcase_add_test(tests, a_mistyped_list_is_refused);
    tcase_add_loop_test(tests, a_iiif_image_comes_whole_or_not_at_all, 0, COUNT(services));
}
