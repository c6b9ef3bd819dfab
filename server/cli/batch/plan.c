#include "server/cli/batch/plan.h"

enum { MOST_PARALLEL = 256, PARALLEL_ON_SERVER = 4 };

static stele_status take_parallel(stele_batch_plan *plan, const char *text, stele_error *err)
{
    guint64 count = 0;
    if (!g_ascii_string_to_unsigned(text, 10, 1, MOST_PARALLEL, &count, NULL))
        return stele_fail(err, STELE_ERR_OPTION, "parallel",
                          "parallel takes a whole number from 1 to %d, not '%s'", MOST_PARALLEL,
                          text);
    plan->parallel = (int)count;
    return STELE_OK;
}

/* As for one picture, the last of two values counts. */
static void keep_common(GPtrArray *common, const stele_flag *flag)
{
    for (unsigned i = 0; !stele_input_find(flag->name) && i < common->len; i++)
        if (g_str_equal(((stele_flag *)common->pdata[i])->name, flag->name))
            g_ptr_array_remove_index(common, i);
    g_ptr_array_add(common, g_memdup2(flag, sizeof *flag));
}

static stele_status read_flags(stele_batch_plan *plan, GPtrArray *common, char **words,
                               stele_error *err)
{
    for (stele_flags flags = stele_order_flags(words); stele_flags_remain(&flags);) {
        stele_flag flag;
        if (stele_flags_next(&flags, &flag, err)) return err->status;
        if (g_str_equal(flag.name, "parallel") ? take_parallel(plan, flag.value, err)
                                               : stele_order_take(&plan->order, &flag, err))
            return err->status;
        if (stele_order_is_setting(flag.name) && !g_str_equal(flag.name, "image"))
            keep_common(common, &flag);
    }
    if (!plan->order.outputs.picture)
        return stele_fail(err, STELE_ERR_OPTION, "output",
                          "output is missing; usage: stele restore FOLDER|LIST.csv -o FOLDER");
    if (!plan->order.report) plan->order.report = plan->order.outputs.picture;
    if (!plan->parallel) plan->parallel = plan->order.server ? PARALLEL_ON_SERVER : 1;
    return STELE_OK;
}

stele_status stele_batch_plan_read(stele_batch_plan *plan, char **words, stele_error *err)
{
    *plan = (stele_batch_plan){0};
    stele_order_init(&plan->order, STELE_KIND_RESTORE);
    g_autoptr(GPtrArray) common = g_ptr_array_new_with_free_func(g_free);
    stele_status status = read_flags(plan, common, words, err);
    if (!status)
        status = stele_items_read(&plan->items, plan->order.request.image.path, common, err);
    for (const stele_destination *each = stele_destination_table; !status && each->flag; each++)
        status = stele_items_prepare_folder(plan->items, stele_destination_path(each, &plan->order),
                                            each->flag, err);
    return status;
}

void stele_batch_plan_release(stele_batch_plan *plan)
{
    if (plan->items) g_ptr_array_unref(plan->items);
    stele_order_release(&plan->order);
}

char *stele_batch_path(const stele_batch_plan *plan, const stele_destination *destination,
                       const char *name)
{
    const char *folder = stele_destination_path(destination, &plan->order);
    return folder ? g_strconcat(folder, "/", name, destination->suffix, NULL) : NULL;
}
