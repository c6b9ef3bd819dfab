#include "tests/support/scratch.h"

#include <check.h>
#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

static GPtrArray *kept;
static const char *folder;

void *keep(void *memory)
{
    static GMutex lock;
    g_mutex_lock(&lock);
    if (!kept) kept = g_ptr_array_new();
    g_ptr_array_add(kept, memory); /* Reachable until exit, so no leak is reported. */
    g_mutex_unlock(&lock);
    return memory;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

/* Check ends a failed test with _exit(), which leaves its files to be looked at. */
static void remove_folder(void)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    if (!folder) {
        folder = keep(g_dir_make_tmp("stele-test-XXXXXX", NULL));
        ck_assert_ptr_nonnull(folder);
        ck_assert_int_eq(atexit(remove_folder), 0);
    }
    return keep(g_build_filename(folder, name, NULL));
}

const char *scratch_write(const char *name, const void *bytes, size_t size)
{
    const char *path = scratch_path(name);
    ck_assert_int_eq(g_mkdir_with_parents(keep(g_path_get_dirname(path)), 0777), 0);
    FILE *file = fopen(path, "wbe");
    ck_assert_msg(file, "cannot write %s", path);
    if (size) ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

const char *read_file(const char *path, size_t *size)
{
    char *bytes = NULL;
    ck_assert_msg(g_file_get_contents(path, &bytes, size, NULL), "cannot read %s", path);
    return keep(bytes);
}

int count_files(const char *path)
{
    GDir *listing = g_dir_open(path, 0, NULL);
    if (!listing) return 0;
    int count = 0;
    while (g_dir_read_name(listing))
        count++;
    g_dir_close(listing);
    return count;
}

bool file_holds(const char *path, const char *text)
{
    size_t size = 0;
    const char *bytes = read_file(path, &size);
    return memmem(bytes, size, text, strlen(text));
}
