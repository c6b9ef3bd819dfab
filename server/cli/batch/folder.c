/* A folder as a batch: stone.tif takes stone.mask.png, stone.xml and so on from beside it. */
#include <string.h>

#include "engine/request.h"
#include "server/cli/batch/listing.h"

/* Other tools name masks so. No other input may be: stone-face.jpg would be a photograph. */
static const char *const mask_suffixes[] = {"-mask", "_mask", NULL};

static bool is_companion(const char *stem)
{
    g_autofree char *folded = stele_name_fold(stem);
    const char *dot = strrchr(folded, '.');
    for (const char *const *suffix = mask_suffixes; *suffix; suffix++)
        if (g_str_has_suffix(folded, *suffix)) return true;
    return dot && stele_input_find(dot + 1);
}

static void give_companions(stele_item *item, const stele_listing *listing, const char *stem)
{
    for (const stele_input *input = stele_input_table; input->name; input++) {
        g_autofree char *suffix = g_strconcat(".", input->name, NULL);
        stele_listing_give(listing, stem, suffix, item, input->name);
    }
    for (const char *const *suffix = mask_suffixes; *suffix; suffix++)
        stele_listing_give(listing, stem, *suffix, item, "mask");
    stele_listing_give(listing, stem, "", item, "transcription");
}

stele_status stele_items_from_folder(GPtrArray *items, const char *folder, stele_error *err)
{
    stele_listing listing;
    stele_status status = stele_listing_read(&listing, folder, "image", err);
    for (unsigned i = 0; i < listing.paths->len; i++) {
        const char *path = listing.paths->pdata[i];
        g_autofree char *stem = stele_path_stem(path);
        if (!stele_path_ends(path, STELE_PICTURE_EXTENSIONS) || is_companion(stem)) continue;
        stele_item *item = stele_items_add(items);
        stele_item_set(item, "image", path);
        give_companions(item, &listing, stem);
    }
    stele_listing_release(&listing);
    if (status || items->len) return status;
    return stele_fail(err, STELE_ERR_INPUT, "image",
                      "the folder has no picture that ends in one of: " STELE_PICTURE_EXTENSIONS);
}
