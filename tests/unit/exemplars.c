/* What an engine keeps of exemplars changes no result. */
#include "engine/exemplars.h"

#include "tests/support/slab.h"
#include "tests/support/tests.h"

START_TEST(a_known_exemplar_gives_the_same_picture_as_a_new_one)
{
    slab stone = slab_chipped();
    stone.job.exemplars[0] = raster_save(&stone.truth, "hand.png");
    outcome fresh = restore(stone.job);
    ck_assert(same_bytes(fresh.picture, restore(stone.job).picture));
}
END_TEST

static stele_field field_of(float value)
{
    stele_field field = {0};
    stele_plane *planes[] = {field.detail, field.detail + 1, field.detail + 2,
                             &field.grey,  &field.intact,    NULL};
    for (int i = 0; planes[i]; i++) {
        *planes[i] = stele_plane_new(3, 2);
        planes[i]->values[5] = value;
    }
    return field;
}

START_TEST(the_cache_copies_and_drops_the_least_recently_used)
{
    stele_exemplar_cache cache = {0};
    const char *keys[] = {"a", "b", "c"};
    stele_field field;
    for (int i = 0; i < COUNT(keys); i++) {
        if (i == 2) {
            ck_assert(stele_exemplar_cache_find_field(&field, &cache, "a"));
            stele_field_release(&field);
            cache.bytes = 256 << 20; /* Just full. */
        }
        field = field_of((float)i + 1);
        stele_exemplar_cache_add_field(&cache, keys[i], &field);
        stele_field_release(&field);
    }
    ck_assert(!stele_exemplar_cache_find_field(&field, &cache, "b"));
    ck_assert(stele_exemplar_cache_find_field(&field, &cache, "a"));
    ck_assert(field.detail[2].values[5] == 1 && field.damage.values[5] == 0);
    stele_field_release(&field);
    stele_exemplar_cache_clear(&cache);
}
END_TEST

START_TEST(cached_grams_outlive_the_cache_and_their_source)
{
    stele_exemplar_cache cache = {0};
    stele_grams grams = {.channels = {2}, .matrix = {g_memdup2((float[]){1, 2, 3, 4}, 16)}};
    stele_exemplar_cache_add_grams(&cache, "a", &grams);
    stele_grams_release(&grams);
    ck_assert(!stele_exemplar_cache_find_grams(&grams, &cache, "b"));
    ck_assert(stele_exemplar_cache_find_grams(&grams, &cache, "a"));
    stele_exemplar_cache_clear(&cache);
    ck_assert_float_eq(grams.matrix[0][3], 4);
    ck_assert_ptr_null(grams.matrix[1]);
    stele_grams_release(&grams);
}
END_TEST

TESTS(exemplars)
{
    tcase_add_test(tests, a_known_exemplar_gives_the_same_picture_as_a_new_one);
    tcase_add_test(tests, the_cache_copies_and_drops_the_least_recently_used);
    tcase_add_test(tests, cached_grams_outlive_the_cache_and_their_source);
}
