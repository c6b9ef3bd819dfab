#include "server/http/address.h"

#include "tests/support/tests.h"

static const struct {
    const char *text;
    enum { LOOPBACK, EXPOSED, REFUSED } reach;
} addresses[] = {
    {"127.0.0.1:8080", LOOPBACK}, {"127.9.9.9:0", LOOPBACK}, {"localhost:80", LOOPBACK},
    {"[::1]:65535", LOOPBACK},    {"0.0.0.0:80", EXPOSED},   {"[::]:80", EXPOSED},
    {"128.0.0.1:1", EXPOSED},     {":80", REFUSED},          {"127.example:1", REFUSED},
    {"127.0.0.1", REFUSED},       {"8080", REFUSED},         {"localhost:65536", REFUSED},
    {"[::1]x:80", REFUSED},       {"::1:80", REFUSED},
};

START_TEST(an_address_to_listen_on_is_loopback_or_exposed)
{
    stele_address address;
    stele_error err = {0};
    stele_status status = stele_address_for_listening(&address, addresses[_i].text, &err);
    ck_assert_int_eq(status, addresses[_i].reach == REFUSED ? STELE_ERR_OPTION : STELE_OK);
    if (!status)
        ck_assert(stele_address_is_loopback(&address) == (addresses[_i].reach == LOOPBACK));
}
END_TEST

TESTS(address)
{
    tcase_add_loop_test(tests, an_address_to_listen_on_is_loopback_or_exposed, 0, COUNT(addresses));
}
