/* `stele compare`: a batch with an item for each picture and method, and tables for its summary. */
#include "api/save.h"
#include "server/cli/batch/batch.h"
#include "server/cli/commands.h"
#include "server/cli/compare/documents.h"
#include "server/cli/compare/variants.h"

#define PAGE "comparison.html"

static int64_t parallel;
static bool ablates;

static const stele_flag_rule rules[] = {
    {"image", .plain = true, .required = true},
    {"output", "FOLDER", "For " PAGE ", comparison.csv, means.csv and the results",
     .required = true},
    {"method", "\"NAME[,NAME...] [OPTION=VALUE...]\"",
     "Methods, with options of their own, such as \"drunet model=marble\"; repeatable",
     .initial = "auto,mesa,dip-denoise,dip-inpaint,dncnn,drunet,esrgan"},
    {"ablations", .help = "Add the MESA paper's seven variants of each mesa and mesa-paper",
     .on = &ablates},
    STELE_PARALLEL_RULE(&parallel),
    {0},
};

typedef struct {
    GPtrArray *variants, *pictures;
} comparison;

/* Leaves the flags that are not methods in `others`. */
static stele_status read_methods(GPtrArray *variants, GArray *others, const GArray *flags,
                                 stele_error *err)
{
    const stele_flag *flag = NULL;
    STELE_EACH_FLAG (flag, flags) {
        if (!g_str_equal(flag->name, "method"))
            stele_flags_add(others, flag->name, flag->value);
        else if (stele_variants_add(variants, flag->value, err))
            return err->status;
    }
    return ablates ? stele_variants_ablate(variants, err) : STELE_OK;
}

static void add_item(GPtrArray *items, const stele_item *picture, const stele_variant *variant)
{
    stele_item *item = stele_items_add(items);
    item->name = g_build_filename(variant->folder, picture->name, NULL);
    item->fault = g_strdup(picture->fault);
    g_strfreev(item->settings);
    item->settings = g_strdupv(picture->settings);
    for (char **setting = variant->settings; *setting; setting++) {
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        item->settings = g_environ_setenv(item->settings, parts[0], parts[1], TRUE);
    }
}

/* Picture by picture, so that a run which is cut short has compared something. */
static stele_status multiply(comparison *compared, stele_batch_plan *plan, stele_error *err)
{
    compared->pictures = plan->items;
    plan->items = stele_items_new();
    for (unsigned p = 0; p < compared->pictures->len; p++)
        for (unsigned i = 0; i < compared->variants->len; i++)
            add_item(plan->items, compared->pictures->pdata[p], compared->variants->pdata[i]);
    for (unsigned i = 0; i < compared->variants->len; i++) {
        const stele_variant *variant = compared->variants->pdata[i];
        g_autofree char *folder =
            g_build_filename(plan->order.outputs.picture, variant->folder, NULL);
        if (stele_items_prepare_folder(compared->pictures, folder, "output", err))
            return err->status;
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
    const comparison *compared = context;
    stele_table table;
    stele_table_read(&table, compared->pictures, compared->variants, plan, outcomes);
    stele_status status = save(stele_table_csv(&table), table.folder, "comparison.csv", err);
    if (!status) status = save(stele_table_means_csv(&table), table.folder, "means.csv", err);
    if (!status) status = save(stele_table_html(&table, watch), table.folder, PAGE, err);
    stele_table_release(&table);
    return status;
}

static stele_status run(const GArray *flags, stele_error *err)
{
    g_autoptr(GPtrArray) variants = stele_variants_new();
    g_autoptr(GArray) others = stele_flags_new();
    if (read_methods(variants, others, flags, err)) return err->status;
    comparison compared = {.variants = variants};
    stele_batch_plan plan;
    stele_status status = stele_batch_plan_read(&plan, others, (int)parallel, err);
    if (!status) status = multiply(&compared, &plan, err);
    if (!status)
        status = stele_batch_run(&plan, &(stele_summary){PAGE, write_tables, &compared}, err);
    stele_batch_plan_release(&plan);
    g_clear_pointer(&compared.pictures, g_ptr_array_unref);
    return status;
}

const stele_command stele_compare_command = {
    .name = "compare",
    .summary = "Score methods side by side on many pictures",
    .usage = "PICTURES -o FOLDER [FLAGS]",
    .about = "Restores a picture, or a folder or manifest of them, by several methods, and scores\n"
             "each result and the damaged picture. Most metrics need stone.reference.png beside\n"
             "stone.png, as `stele damage` leaves it. It carries on past a failure, and resumes\n"
             "when run again. Any input or option of `stele restore` holds for all methods.",
    .rules = rules,
    .add_rules = stele_order_accept_rules,
    .run = run,
};
