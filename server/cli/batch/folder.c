/* A folder as a batch: stone.tif takes stone.mask.png, stone.xml and so on from beside it. */
#include <string.h>

#include "engine/formats/formats.h"
#include "engine/request.h"
#include "server/cli/batch/listing.h"
#include "server/cli/paths.h"

/* Other tools name masks so. No other input may be: stone-face.jpg would be a photograph. */
static const char *const mask_suffixes[] = {"-mask", "_mask", NULL};

/* With no picture to belong to, funerary-mask.tif is a photograph. */
static bool is_companion(const stele_folder_listing *listing, const char *stem)
{
    g_autofree char *folded = stele_name_fold(stem);
    const char *dot = strrchr(folded, '.');
    for (const char *const *suffix = mask_suffixes; *suffix; suffix++) {
        if (!g_str_has_suffix(folded, *suffix)) continue;
        folded[strlen(folded) - strlen(*suffix)] = '\0';
        return stele_listing_has_picture(listing, folded);
    }
    return dot && stele_input_find(dot + 1);
}

/* One that Stele cannot read is listed too, and so fails in the summary, unless it has a copy. */
static bool is_item(const stele_folder_listing *listing, const char *path, const char *stem)
{
    stele_naming naming = stele_format_naming(path, NULL);
    if (naming == STELE_NAMES_NO_PICTURE || is_companion(listing, stem)) return false;
    return naming != STELE_NAMES_UNREAD || !stele_listing_has_picture(listing, stem);
}

static void give_companions(stele_item *item, const stele_folder_listing *listing, const char *stem)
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
    stele_folder_listing listing;
    stele_status status = stele_listing_read(&listing, folder, "image", err);
    for (unsigned i = 0; i < listing.paths->len; i++) {
        const char *path = listing.paths->pdata[i];
        g_autofree char *stem = stele_path_stem(path);
        if (!is_item(&listing, path, stem)) continue;
        stele_item *item = stele_items_add(items);
        stele_item_set(item, "image", path);
        give_companions(item, &listing, stem);
    }
    stele_listing_release(&listing);
    if (status || items->len) return status;
    g_autofree char *read = stele_formats_list(STELE_READ_NAMES);
    return stele_fail(err, STELE_ERR_INPUT, "image", "the folder has no picture named as a %s",
                      read);
}
