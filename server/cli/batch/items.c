#include "server/cli/batch/items.h"

#include <errno.h>
#include <sys/stat.h>

#include "server/cli/batch/listing.h"
#include "server/cli/console.h"
#include "server/cli/paths.h"

bool stele_is_batch(const char *path)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR) || stele_path_ends(path, "csv tsv");
}

static void free_item(void *pointer)
{
    stele_item *item = pointer;
    g_strfreev(item->settings);
    g_free(item->name);
    g_free(item->fault);
    g_free(item);
}

GPtrArray *stele_items_new(void)
{
    return g_ptr_array_new_with_free_func(free_item);
}

stele_item *stele_items_add(GPtrArray *items)
{
    stele_item *item = g_new0(stele_item, 1);
    item->settings = g_new0(char *, 1);
    g_ptr_array_add(items, item);
    return item;
}

void stele_item_fail(stele_item *item, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!item->fault) item->fault = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

void stele_item_set(stele_item *item, const char *name, const char *value)
{
    const stele_input *input = stele_input_find(name);
    const char *other = stele_item_get(item, name);
    /* Its process would start a batch of its own, perhaps this very one. */
    if (g_str_equal(name, "image") && stele_is_batch(value))
        stele_item_fail(item, "image is a folder or a manifest, not a picture");
    if (other && !(input && input->repeatable)) {
        stele_item_fail(item, "%s is given twice: '%s' and '%s'", name, other, value);
        return;
    }
    unsigned count = g_strv_length(item->settings);
    item->settings = g_renew(char *, item->settings, count + 2);
    item->settings[count] = g_strconcat(name, "=", value, NULL);
    item->settings[count + 1] = NULL;
}

static bool takes(const stele_item *item, const stele_flag *flag)
{
    const stele_input *input = stele_input_find(flag->name);
    if (g_str_equal(flag->name, "mask") && stele_item_get(item, "mask_from")) return false;
    if (g_str_equal(flag->name, "mask_from") && stele_item_get(item, "mask")) return false;
    return !item->fault && (!stele_item_get(item, flag->name) || (input && input->repeatable));
}

static stele_status give_from_folder(GPtrArray *items, const stele_flag *flag, stele_error *err)
{
    stele_folder_listing listing;
    stele_status status = stele_listing_read(&listing, flag->value, flag->name, err);
    unsigned without = 0;
    for (unsigned i = 0; i < items->len; i++) {
        stele_item *item = items->pdata[i];
        if (!takes(item, flag)) continue;
        g_autofree char *stem = stele_path_stem(stele_item_get(item, "image"));
        for (const char *joint = ".-_"; *joint; joint++) {
            g_autofree char *suffix = g_strdup_printf("%c%s", *joint, flag->name);
            stele_listing_give(&listing, stem, suffix, item, flag->name);
        }
        stele_listing_give(&listing, stem, "", item, flag->name);
        without += !stele_item_get(item, flag->name);
    }
    if (!status && without)
        stele_console_say("note: '%s' has no %s for %u of the pictures", flag->value, flag->name,
                          without);
    stele_listing_release(&listing);
    return status;
}

static stele_status give_to_all(GPtrArray *items, const stele_flag *flag, stele_error *err)
{
    if (stele_input_find(flag->name) && g_file_test(flag->value, G_FILE_TEST_IS_DIR))
        return give_from_folder(items, flag, err);
    for (unsigned i = 0; i < items->len; i++)
        if (takes(items->pdata[i], flag)) stele_item_set(items->pdata[i], flag->name, flag->value);
    return STELE_OK;
}

static stele_status give_flags(GPtrArray *items, const GArray *flags, stele_error *err)
{
    /* Inputs go first, since a mask is proposed only for an item that is left without one. */
    const stele_flag *flag = NULL;
    STELE_EACH_FLAG (flag, flags)
        if (stele_input_find(flag->name) && !g_str_equal(flag->name, "image") &&
            give_to_all(items, flag, err))
            return err->status;
    /* As for one picture, the last of an option's values counts. */
    STELE_EACH_FLAG (flag, flags)
        if (!stele_input_find(flag->name) && stele_order_is_setting(flag->name) &&
            flag->value == stele_flags_find(flags, flag->name) && give_to_all(items, flag, err))
            return err->status;
    return STELE_OK;
}

/* `seen` counts the uses of each name, so that numbering many of one name is not quadratic. */
static void name_item(stele_item *item, GHashTable *seen)
{
    const char *given = stele_item_get(item, "name"), *image = stele_item_get(item, "image");
    g_autofree char *base = given ? g_strdelimit(g_strdup(given), "/\\", '_')
                                  : stele_path_stem(image ? image : "unnamed");
    if (*base == '.') *base = '_';
    item->settings = g_environ_unsetenv(item->settings, "name");
    item->name = g_strdup(base);
    for (;;) {
        char *key = stele_name_fold(item->name);
        unsigned uses = GPOINTER_TO_UINT(g_hash_table_lookup(seen, key)) + 1;
        g_hash_table_insert(seen, key, GUINT_TO_POINTER(uses));
        if (uses == 1) return;
        char *numbered = g_strdup_printf("%s-%u", item->name, uses);
        g_free(item->name);
        item->name = numbered;
    }
}

stele_status stele_items_read(GPtrArray **items, const char *path, const GArray *flags,
                              stele_error *err)
{
    g_autoptr(GPtrArray) found = stele_items_new();
    stele_status status = STELE_OK;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        status = stele_fail(err, STELE_ERR_INPUT, NULL, "there is no file or folder '%s'", path);
    else if (!stele_is_batch(path))
        stele_item_set(stele_items_add(found), "image", path);
    else if (g_file_test(path, G_FILE_TEST_IS_DIR))
        status = stele_items_from_folder(found, path, err);
    else
        status = stele_items_from_manifest(found, path, err);
    if (!status) status = give_flags(found, flags, err);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < found->len; i++)
        name_item(found->pdata[i], seen);
    *items = status ? NULL : g_steal_pointer(&found);
    return status;
}

stele_status stele_item_order(stele_cli_order *order, const stele_item *item,
                              const char *const *names, stele_error *err)
{
    stele_order_init(order, STELE_KIND_RESTORE);
    if (item->fault) return stele_fail(err, STELE_ERR_INPUT, NULL, "%s", item->fault);
    for (; *names; names++) {
        const char *value = stele_item_get(item, *names);
        if (value && stele_order_set(order, *names, value, err)) return err->status;
    }
    return STELE_OK;
}

void stele_item_blame(const stele_item *item, stele_error *err)
{
    stele_fail(err, err->status, NULL, "%s: %s", item->name, err->detail);
}

/* There a result could replace an input, or be taken for one by the next run. */
static stele_status refuse_inputs_in(const char *folder, const char *flag, const stele_item *item,
                                     stele_error *err)
{
    for (char **setting = item->settings; *setting; setting++) {
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        g_autofree char *home = g_path_get_dirname(parts[1]);
        if (stele_input_find(parts[0]) && stele_same_file(home, folder))
            return stele_fail(err, STELE_ERR_OPTION, flag,
                              "%s must be a folder that holds no inputs, but it has the %s of %s",
                              flag, parts[0], item->name);
    }
    return STELE_OK;
}

stele_status stele_items_prepare_folder(const GPtrArray *items, const char *folder,
                                        const char *flag, stele_error *err)
{
    if (!folder) return STELE_OK;
    for (unsigned i = 0; i < items->len; i++)
        if (refuse_inputs_in(folder, flag, items->pdata[i], err)) return err->status;
    if (g_mkdir_with_parents(folder, ACCESSPERMS) == 0) return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, flag, "%s must be a folder: %s", flag,
                      g_strerror(errno));
}
