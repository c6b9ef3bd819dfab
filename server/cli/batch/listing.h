/* A folder's files, by the part of their names before the extension. */
#ifndef STELE_SERVER_CLI_BATCH_LISTING_H
#define STELE_SERVER_CLI_BATCH_LISTING_H

#include "server/cli/batch/items.h"

typedef struct {
    GPtrArray *paths; /* In order of name, without hidden files and folders. */
    GHashTable *by_stem;
} stele_folder_listing;

/* Always release the listing. `input` names the folder in an error. */
stele_status stele_listing_read(stele_folder_listing *listing, const char *folder,
                                const char *input, stele_error *err);
void stele_listing_release(stele_folder_listing *listing);

/* Whether a picture that Stele reads has this stem. */
bool stele_listing_has_picture(const stele_folder_listing *listing, const char *stem);

/* Gives the item, as `input`, the files named `stem` and then `suffix`, whatever their extension,
 * case or way of writing accents. More than the input takes are the item's fault. */
void stele_listing_give(const stele_folder_listing *listing, const char *stem, const char *suffix,
                        stele_item *item, const char *input);

#endif
