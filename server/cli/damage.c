/* `stele damage`: seeded pairs to train on, or to compare methods by. */
#include <stdio.h>

#include "engine/teaching.h"
#include "server/cli/batch/items.h"
#include "server/cli/commands.h"
#include "server/cli/console.h"

#define USAGE "stele damage PICTURES -o FOLDER"

enum { MOST_COPIES = 1000, HARMS = 2 };
static const char *const harm_names[HARMS] = {
    [STELE_HARM_SCRATCH] = "scratch", [STELE_HARM_NOISE] = "noise"};

void stele_damage_help(void)
{
    puts("Usage: " USAGE " [FLAGS]\n\n"
         "Damages a clean picture, or a folder or manifest of them. stone.jpg gives "
         "stone-scratch-1.tif,\n"
         "with its .mask.png and .reference.tif: a folder for `stele train`, `compare` or "
         "`restore`.\n\n"
         "  -o, --output FOLDER\n      Where the copies go\n"
         "  --kind <scratch or noise>\n      Grooves that leave nothing, or patches of faint "
         "writing (default: both)\n"
         "  --count N\n      Copies of each kind (default: 1)");
    stele_print_option(stele_option_find("seed"));
    stele_print_option(stele_option_find("letter_height"));
}

typedef struct {
    const char *pictures, *folder, *kind;
    guint64 count;
    stele_options options;
    GPtrArray *common; /* Of stele_flag. */
} damage_order;

static stele_status take_flag(damage_order *order, const stele_flag *flag, stele_error *err)
{
    const char *name = flag->name, *value = flag->value;
    if (!*name && !order->pictures)
        order->pictures = value;
    else if (g_str_equal(name, "output"))
        order->folder = value;
    else if (g_str_equal(name, "letter_height"))
        g_ptr_array_add(order->common, g_memdup2(flag, sizeof *flag));
    else if (g_str_equal(name, "seed"))
        return stele_options_set(&order->options, name, value, err);
    else if (g_str_equal(name, "kind")) {
        order->kind = value;
        if (!g_str_equal(value, harm_names[0]) && !g_str_equal(value, harm_names[1]))
            return stele_fail(err, STELE_ERR_OPTION, name, "kind takes scratch or noise, not '%s'",
                              value);
    } else if (!g_str_equal(name, "count"))
        return stele_flag_refuse(flag, "damage", err);
    else if (!g_ascii_string_to_unsigned(value, 10, 1, MOST_COPIES, &order->count, NULL))
        return stele_fail(err, STELE_ERR_OPTION, name,
                          "count takes a whole number from 1 to %d, not '%s'", MOST_COPIES, value);
    return STELE_OK;
}

/* TIFF holds whatever a picture can have. */
static stele_status make_copy(const damage_order *order, const stele_item *item, stele_harm harm,
                              unsigned copy, const stele_watch *watch, stele_error *err)
{
    g_autofree char *name = g_strdup_printf("%s-%s-%u", item->name, harm_names[harm], copy);
    g_autofree char *stem = g_build_filename(order->folder, name, NULL),
                    *picture = g_strconcat(stem, ".tif", NULL),
                    *mask = g_strconcat(stem, ".mask.png", NULL),
                    *reference = g_strconcat(stem, ".reference.tif", NULL);
    stele_cli_order one;
    stele_status status = stele_item_order(&one, item, err);
    stele_request request = {
        .image = one.request.image, .face = one.request.face, .options = one.request.options};
    request.options.format = STELE_FORMAT_TIFF;
    /* By name, so that a picture's damage does not depend on what else is in its folder. */
    request.options.seed =
        (int)((g_str_hash(name) + 2654435761U * (unsigned)order->options.seed) & G_MAXINT);
    if (!status)
        status = stele_teaching_damage(&request, harm,
                                       &(stele_outputs){.picture = picture, .mask = mask},
                                       reference, watch, err);
    if (status) {
        remove(reference);
        stele_item_blame(item, err);
    }
    stele_order_release(&one);
    return status;
}

static stele_status carry_out(const damage_order *order, const GPtrArray *items, stele_error *err)
{
    stele_console console;
    stele_watch watch = stele_console_start(&console);
    stele_status status = STELE_OK;
    for (unsigned i = 0; i < items->len; i++)
        for (stele_harm harm = 0; harm < (stele_harm)HARMS; harm++)
            for (unsigned copy = 1; !status && copy <= order->count; copy++)
                if (!order->kind || g_str_equal(order->kind, harm_names[harm]))
                    status = make_copy(order, items->pdata[i], harm, copy, &watch, err);
    stele_console_finish(&console);
    return status;
}

stele_status stele_damage_command(char **words, stele_error *err)
{
    g_autoptr(GPtrArray) common = g_ptr_array_new_with_free_func(g_free), items = NULL;
    damage_order order = {.count = 1, .common = common};
    stele_options_init(&order.options);
    for (stele_flags flags = {.words = words}; stele_flags_remain(&flags);) {
        stele_flag flag;
        if (stele_flags_next(&flags, &flag, err) || take_flag(&order, &flag, err))
            return err->status;
    }
    if (!order.pictures || !order.folder)
        return stele_fail(err, STELE_ERR_OPTION, NULL, "usage: " USAGE);
    if (stele_items_read(&items, order.pictures, common, err) ||
        stele_items_prepare_folder(items, order.folder, "output", err))
        return err->status;
    return carry_out(&order, items, err);
}
