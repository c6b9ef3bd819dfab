#include "engine/hash.h"

#include <glib.h>

#include "engine/random.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

static const size_t sizes[] = {0, 1, 64, 1 << 16, 200001};

START_TEST(pieces_and_files_agree_with_glib)
{
    stele_random random = {(uint64_t)_i};
    size_t size = sizes[_i];
    guchar *bytes = keep(g_malloc(size + 1));
    for (size_t i = 0; i < size; i++)
        bytes[i] = (guchar)stele_random_bits(&random);
    const char *want = keep(g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, size));

    stele_hash *hash = stele_hash_new();
    for (size_t done = 0, piece; done < size; done += piece) {
        piece = (size_t)stele_random_below(&random, (int)(size - done) + 1);
        stele_hash_add(hash, bytes + done, piece);
    }
    char of_pieces[STELE_HASH_SIZE], of_file[STELE_HASH_SIZE];
    stele_hash_finish(hash, of_pieces);
    stele_hash_free(hash);
    ck_assert_str_eq(of_pieces, want);

    stele_error err = {0};
    ck_assert(!stele_hash_file(of_file, scratch_write("file", bytes, size), NULL, &err));
    ck_assert_str_eq(of_file, want);
}
END_TEST

START_TEST(what_cannot_be_read_has_no_hash)
{
    char hex[STELE_HASH_SIZE];
    stele_error err = {0};
    ck_assert_int_eq(stele_hash_file(hex, scratch_path("absent"), "image", &err), STELE_ERR_IO);
    ck_assert_int_eq(stele_hash_file(hex, scratch_path(""), "mask", &err), STELE_ERR_IO);
    ck_assert_str_eq(err.input, "mask");
}
END_TEST

TESTS(hash)
{
    tcase_add_loop_test(tests, pieces_and_files_agree_with_glib, 0, COUNT(sizes));
    tcase_add_test(tests, what_cannot_be_read_has_no_hash);
}
