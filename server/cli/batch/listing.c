#include "server/cli/batch/listing.h"

#include <errno.h>
#include <string.h>

#include "engine/formats/formats.h"
#include "engine/request.h"
#include "server/cli/paths.h"

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void free_paths(void *paths)
{
    g_ptr_array_unref(paths);
}

static void index_path(void *path, void *by_stem)
{
    g_autofree char *stem = stele_path_stem(path), *key = stele_name_fold(stem);
    GPtrArray *paths = g_hash_table_lookup(by_stem, key);
    if (!paths) g_hash_table_insert(by_stem, g_steal_pointer(&key), paths = g_ptr_array_new());
    g_ptr_array_add(paths, path);
}

stele_status stele_listing_read(stele_folder_listing *listing, const char *folder,
                                const char *input, stele_error *err)
{
    listing->paths = g_ptr_array_new_with_free_func(g_free);
    listing->by_stem = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_paths);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    if (!entries)
        return stele_fail(err, STELE_ERR_INPUT, input, "%s cannot be read: %s", input,
                          g_strerror(errno));
    for (const char *name = NULL; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (*name != '.' && !g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(listing->paths, g_steal_pointer(&path));
    }
    g_ptr_array_sort(listing->paths, compare_paths);
    g_ptr_array_foreach(listing->paths, index_path, listing->by_stem);
    return STELE_OK;
}

void stele_listing_release(stele_folder_listing *listing)
{
    g_hash_table_unref(listing->by_stem);
    g_ptr_array_unref(listing->paths);
}

static bool is_picture(const char *path)
{
    return stele_format_naming(path, NULL) >= STELE_NAMES_READ;
}

bool stele_listing_has_picture(const stele_folder_listing *listing, const char *stem)
{
    g_autofree char *key = stele_name_fold(stem);
    const GPtrArray *paths = g_hash_table_lookup(listing->by_stem, key);
    for (unsigned i = 0; paths && i < paths->len; i++)
        if (is_picture(paths->pdata[i])) return true;
    return false;
}

/* A picture and its reading often share a name, and so do a picture and its XMP. */
static bool suits(const stele_input *input, const char *path)
{
    bool takes_shapes = g_str_equal(input->name, "mask") || g_str_equal(input->name, "face");
    if (takes_shapes && stele_path_ends(path, "json svg")) return true;
    if (g_str_has_suffix(input->name, "letters")) return stele_path_ends(path, "json");
    return input->is_text ? stele_path_ends(path, "txt xml") : is_picture(path);
}

void stele_listing_give(const stele_folder_listing *listing, const char *stem, const char *suffix,
                        stele_item *item, const char *input)
{
    g_autofree char *name = g_strconcat(stem, suffix, NULL), *key = stele_name_fold(name);
    const GPtrArray *paths = g_hash_table_lookup(listing->by_stem, key);
    for (unsigned i = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (suits(stele_input_find(input), path) &&
            !g_str_equal(path, stele_item_get(item, "image")))
            stele_item_set(item, input, path);
    }
}
