#include "tests/support/bags.h"

#include <archive.h>
#include <archive_entry.h>
#include <check.h>
#include <locale.h>

#include "tests/support/scratch.h"

const char *bagged(GHashTable *bag, const char *path)
{
    const GString *file = g_hash_table_lookup(bag, path);
    ck_assert_msg(file, "the bag lacks %s", path);
    return file->str;
}

/* Returns how many files it lists. */
static int check_manifest(GHashTable *bag, const char *name, GChecksumType type)
{
    g_auto(GStrv) lines = g_strsplit(bagged(bag, name), "\n", -1);
    int count = 0;
    for (; *lines[count]; count++) {
        const char *path = strstr(lines[count], "  ") + 2;
        const GString *file = g_hash_table_lookup(bag, path);
        ck_assert_msg(file, "the bag lacks %s", path);
        ck_assert(g_str_has_prefix(
            lines[count], keep(g_compute_checksum_for_data(type, (guchar *)file->str, file->len))));
    }
    return count;
}

GHashTable *unpack_valid_bag(const void *zip, size_t size)
{
    GHashTable *bag = keep(g_hash_table_new(g_str_hash, g_str_equal));
    ck_assert_ptr_nonnull(setlocale(LC_CTYPE, "C.UTF-8"));
    struct archive *archive = archive_read_new();
    archive_read_support_format_zip_seekable(archive);
    ck_assert_int_eq(archive_read_open_memory(archive, zip, size), ARCHIVE_OK);
    size_t octets = 0;
    int payload = 0;
    for (struct archive_entry *entry; archive_read_next_header(archive, &entry) == ARCHIVE_OK;) {
        char *path = keep(g_strdup(strchr(archive_entry_pathname(entry), '/') + 1));
        GString *file = keep(g_string_set_size(g_string_new(NULL), archive_entry_size(entry)));
        ck_assert_int_eq(archive_read_data(archive, file->str, file->len), file->len);
        ck_assert(g_hash_table_insert(bag, path, file));
        if (g_str_has_prefix(path, "data/")) octets += file->len, payload++;
    }
    archive_read_free(archive);

    ck_assert(g_str_has_prefix(bagged(bag, "bagit.txt"), "BagIt-Version: 1.0\n"));
    ck_assert(strstr(bagged(bag, "bag-info.txt"),
                     keep(g_strdup_printf("\nPayload-Oxum: %zu.%d\n", octets, payload))));
    ck_assert_int_eq(check_manifest(bag, "manifest-sha256.txt", G_CHECKSUM_SHA256), payload);
    ck_assert_int_eq(check_manifest(bag, "manifest-sha512.txt", G_CHECKSUM_SHA512), payload);
    ck_assert_int_eq(check_manifest(bag, "tagmanifest-sha512.txt", G_CHECKSUM_SHA512), 4);
    return bag;
}
