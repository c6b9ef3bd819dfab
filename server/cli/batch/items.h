/* The pictures of a batch, each with its own inputs and options, from a folder or a manifest. */
#ifndef STELE_SERVER_CLI_BATCH_ITEMS_H
#define STELE_SERVER_CLI_BATCH_ITEMS_H

#include <glib.h>

#include "server/cli/job/order.h"

typedef struct {
    char *name;      /* No other item has it, in any case of letters. Fit for a file's name. */
    char **settings; /* NAME=VALUE, as g_environ_getenv reads them. Only `exemplar` repeats. */
    char *fault;     /* Why it cannot be run, or NULL. */
} stele_item;

/* Whether a path names many pictures, not one. */
bool stele_is_batch(const char *path);

/* `path` may also be one picture. The inputs and options among the flags hold for every item that
 * has none of its own; there an input may be a folder, with a file named for each picture. On
 * success the caller owns *items, which is not empty. */
stele_status stele_items_read(GPtrArray **items, const char *path, const GArray *flags,
                              stele_error *err);

/* The first value of that name, or NULL. */
static inline const char *stele_item_get(const stele_item *item, const char *name)
{
    return g_environ_getenv(item->settings, name);
}

/* Makes a folder for outputs, unless it holds an input. Accepts NULL. `flag` is to blame. */
stele_status stele_items_prepare_folder(const GPtrArray *items, const char *folder,
                                        const char *flag, stele_error *err);

/* For a command that reads the pictures itself: an order with those of the item's settings that
 * are among `names`, which end with NULL. Borrows the item. Always release the order. */
stele_status stele_item_order(stele_cli_order *order, const stele_item *item,
                              const char *const *names, stele_error *err);

/* Puts the item's name before the error's words. */
void stele_item_blame(const stele_item *item, stele_error *err);

/* The rest is for the sources of items, which give each its image at least. */

/* An empty array, which frees its items. */
GPtrArray *stele_items_new(void);

/* The array owns the result. */
stele_item *stele_items_add(GPtrArray *items);

/* A second value, of anything but `exemplar`, is the item's fault. */
void stele_item_set(stele_item *item, const char *name, const char *value);

/* Keeps the first. */
void stele_item_fail(stele_item *item, const char *format, ...) G_GNUC_PRINTF(2, 3);

stele_status stele_items_from_folder(GPtrArray *items, const char *folder, stele_error *err);
stele_status stele_items_from_manifest(GPtrArray *items, const char *path, stele_error *err);

#endif
