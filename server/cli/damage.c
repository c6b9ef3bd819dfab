/* `stele damage`: seeded pairs to train on, or to compare methods by. */
#include "engine/dataset.h"
#include "server/cli/batch/items.h"
#include "server/cli/commands.h"
#include "server/cli/console.h"

enum { HARMS = 2 };
static const char *const harm_names[HARMS] = {[STELE_HARM_SCRATCH] = "scratch",
                                              [STELE_HARM_NOISE] = "noise"};

static const char *pictures, *folder, *kind;
static int64_t count, seed;

static const stele_flag_rule rules[] = {
    {"pictures", .plain = true, .required = true, .text = &pictures},
    {"output", "FOLDER", "Where the copies go", .required = true, .text = &folder},
    {"kind", "<scratch or noise>",
     "Grooves that leave nothing, or patches of faint writing (default: both)", .text = &kind},
    {"count", "N", "Copies of each kind", "1", .amount = &count, .least = 1, .most = 1000},
    {"seed", .amount = &seed, .most = G_MAXINT},
    {.name = "letter_height"},
    {0},
};

static const char *const item_settings[] = {"image", "face", "letter_height", NULL};

/* TIFF holds whatever a picture can have. */
static stele_status make_copy(const stele_item *item, stele_harm harm, unsigned copy,
                              const stele_watch *watch, stele_error *err)
{
    g_autofree char *name = g_strdup_printf("%s-%s-%u", item->name, harm_names[harm], copy);
    g_autofree char *stem = g_build_filename(folder, name, NULL),
                    *picture = g_strconcat(stem, ".tif", NULL),
                    *mask = g_strconcat(stem, ".mask.png", NULL),
                    *reference = g_strconcat(stem, ".reference.tif", NULL);
    stele_cli_order order;
    stele_status status = stele_item_order(&order, item, item_settings, err);
    order.request.options.format = STELE_FORMAT_TIFF;
    /* By name, so that a picture's damage does not depend on what else is in its folder. */
    order.request.options.seed =
        (int)((g_str_hash(name) + 2654435761U * (unsigned)seed) & G_MAXINT);
    if (!status)
        status = stele_dataset_damage(&order.request, harm,
                                      &(stele_outputs){.picture = picture, .mask = mask}, reference,
                                      watch, err);
    if (status) stele_item_blame(item, err);
    stele_order_release(&order);
    return status;
}

static stele_status run(const GArray *flags, stele_error *err)
{
    if (kind && !g_str_equal(kind, harm_names[0]) && !g_str_equal(kind, harm_names[1]))
        return stele_fail(err, STELE_ERR_OPTION, "kind", "kind takes scratch or noise, not '%s'",
                          kind);
    g_autoptr(GPtrArray) items = NULL;
    if (stele_items_read(&items, pictures, flags, err) ||
        stele_items_prepare_folder(items, folder, "output", err))
        return err->status;
    const stele_watch *watch = stele_console_watch();
    for (unsigned i = 0; i < items->len; i++)
        for (stele_harm harm = 0; harm < (stele_harm)HARMS; harm++) {
            if (kind && !g_str_equal(kind, harm_names[harm])) continue;
            for (unsigned copy = 1; copy <= count; copy++)
                if (make_copy(items->pdata[i], harm, copy, watch, err)) return err->status;
        }
    return STELE_OK;
}

const stele_command stele_damage_command = {
    .name = "damage",
    .summary = "Make damaged copies of clean photographs",
    .usage = "PICTURES -o FOLDER [FLAGS]",
    .about = "Damages a clean picture, or a folder or manifest of them. stone.jpg gives\n"
             "stone-scratch-1.tif, with its .mask.png and .reference.tif: a folder for\n"
             "`stele train`, `compare` or `restore`.",
    .rules = rules,
    .run = run,
};
