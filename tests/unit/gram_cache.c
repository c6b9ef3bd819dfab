#include "engine/texture/cache.h"

#include <stdio.h>

#include "tests/support/tests.h"

START_TEST(the_least_recently_used_makes_way)
{
    stele_gram_cache cache = {0};
    for (int i = 0; i <= stele_limit_get(STELE_LIMIT_EXEMPLARS); i++) {
        char key[16];
        snprintf(key, sizeof key, "%d", i);
        stele_gram_cache_add(&cache, key, (stele_grams){.channels = {i}});
        ck_assert_ptr_nonnull(stele_gram_cache_find(&cache, "0"));
    }
    ck_assert_ptr_null(stele_gram_cache_find(&cache, "1"));
    ck_assert_int_eq(stele_gram_cache_find(&cache, "2")->channels[0], 2);
    stele_gram_cache_clear(&cache);
    ck_assert_ptr_null(stele_gram_cache_find(&cache, "2"));
}
END_TEST

TESTS(gram_cache)
{
    tcase_add_test(tests, the_least_recently_used_makes_way);
}
