/* `stele compare`: a batch with an item for each picture and method, and tables for its summary. */
#include <stdio.h>

#include "api/save.h"
#include "server/cli/batch/batch.h"
#include "server/cli/commands.h"
#include "server/cli/compare/documents.h"
#include "server/cli/compare/entrants.h"

#define USAGE "stele compare PICTURES -o FOLDER"
#define USUAL_METHODS "auto,mesa,dip-denoise,dip-inpaint,dncnn,drunet,esrgan"
#define PAGE "comparison.html"

void stele_compare_help(void)
{
    puts(
        "Usage: " USAGE " [FLAGS]\n\n"
        "Restores a picture, or a folder or manifest of them, by several methods, and scores each\n"
        "result and the damaged picture. Most metrics need stone.reference.png beside stone.png,\n"
        "as `stele damage` leaves it. It carries on past a failure, and resumes when run again.\n\n"
        "  -o, --output FOLDER\n      For " PAGE ", comparison.csv, means.csv and the results\n"
        "  --method \"NAME[,NAME...] [OPTION=VALUE...]\"\n"
        "      Methods, with options of their own, such as \"drunet model=marble\". May be "
        "repeated\n"
        "      (default: " USUAL_METHODS ")\n"
        "  --ablations\n      Add the MESA paper's seven variants of each mesa and mesa-paper\n"
        "  --server URL, --parallel N\n      As for `stele restore`\n\n"
        "Any input or option of `stele restore` holds for all methods.");
}

typedef struct {
    GPtrArray *entrants, *pictures;
    GPtrArray *words; /* The flags that are a batch's own. Ends with NULL. */
} comparison;

static stele_status read_flags(comparison *run, char **words, stele_error *err)
{
    static const char *const switches[] = {"ablations", "strict", NULL};
    bool ablates = false, has_output = false;
    const char *pictures = NULL;
    for (stele_flags flags = {.words = words, .switches = switches}; stele_flags_remain(&flags);) {
        stele_flag flag;
        if (stele_flags_next(&flags, &flag, err)) return err->status;
        const char *name = *flag.name ? flag.name : "image";
        bool is_output = g_str_equal(name, "output");
        if (g_str_equal(name, "image")) pictures = flag.value;
        has_output |= is_output;
        if (g_str_equal(name, "method")) {
            if (stele_entrants_add(run->entrants, flag.value, err)) return err->status;
        } else if (g_str_equal(name, "ablations") && g_str_equal(flag.value, "true"))
            ablates = true;
        else if (g_str_equal(name, "ablations") || (stele_destination_find(name) && !is_output))
            return stele_flag_refuse(&flag, "compare", err);
        else
            g_ptr_array_add(run->words, g_strconcat("--", name, "=", flag.value, NULL));
    }
    g_ptr_array_add(run->words, NULL);
    if (!pictures || !has_output) return stele_fail(err, STELE_ERR_OPTION, NULL, "usage: " USAGE);
    if (!g_file_test(pictures, G_FILE_TEST_EXISTS))
        return stele_fail(err, STELE_ERR_INPUT, "image", "there is no file or folder '%s'",
                          pictures);
    if (!run->entrants->len && stele_entrants_add(run->entrants, USUAL_METHODS, err))
        return err->status;
    return ablates ? stele_entrants_ablate(run->entrants, err) : STELE_OK;
}

static void add_item(GPtrArray *items, const stele_item *picture, const stele_entrant *entrant)
{
    stele_item *item = stele_items_add(items);
    item->name = g_build_filename(entrant->folder, picture->name, NULL);
    item->fault = g_strdup(picture->fault);
    g_strfreev(item->settings);
    item->settings = g_strdupv(picture->settings);
    for (char **setting = entrant->settings; *setting; setting++) {
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        item->settings = g_environ_setenv(item->settings, parts[0], parts[1], TRUE);
    }
}

/* Picture by picture, so that a run which is cut short has compared something. */
static stele_status multiply(comparison *run, stele_batch_plan *plan, stele_error *err)
{
    run->pictures = plan->items;
    plan->items = stele_items_new();
    for (unsigned p = 0; p < run->pictures->len; p++)
        for (unsigned i = 0; i < run->entrants->len; i++)
            add_item(plan->items, run->pictures->pdata[p], run->entrants->pdata[i]);
    for (unsigned i = 0; i < run->entrants->len; i++) {
        const stele_entrant *entrant = run->entrants->pdata[i];
        g_autofree char *folder =
            g_build_filename(plan->order.outputs.picture, entrant->folder, NULL);
        if (stele_items_prepare_folder(run->pictures, folder, "output", err)) return err->status;
    }
    return STELE_OK;
}

static stele_status save(GBytes *bytes, const char *folder, const char *name, stele_error *err)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return stele_bytes_save(bytes, path, name, err);
}

static stele_status write_tables(const stele_batch_plan *plan, json_t *const *outcomes,
                                 const void *context, const stele_watch *watch, stele_error *err)
{
    const comparison *run = context;
    stele_table table;
    stele_table_read(&table, run->pictures, run->entrants, plan, outcomes);
    stele_status status = save(stele_table_csv(&table), table.folder, "comparison.csv", err);
    if (!status) status = save(stele_table_means_csv(&table), table.folder, "means.csv", err);
    if (!status) status = save(stele_table_html(&table, watch), table.folder, PAGE, err);
    stele_table_release(&table);
    return status;
}

static stele_status carry_out(comparison *run, stele_error *err)
{
    stele_batch_plan plan;
    stele_status status = stele_batch_plan_read(&plan, (char **)run->words->pdata, err);
    if (!status) status = multiply(run, &plan, err);
    if (!status) status = stele_batch_run(&plan, &(stele_summary){PAGE, write_tables, run}, err);
    stele_batch_plan_release(&plan);
    g_clear_pointer(&run->pictures, g_ptr_array_unref);
    return status;
}

stele_status stele_compare_command(char **words, stele_error *err)
{
    g_autoptr(GPtrArray) entrants = stele_entrants_new(),
                         batch_words = g_ptr_array_new_with_free_func(g_free);
    comparison run = {.entrants = entrants, .words = batch_words};
    return read_flags(&run, words, err) ? err->status : carry_out(&run, err);
}
