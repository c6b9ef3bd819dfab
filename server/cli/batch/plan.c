#include "server/cli/batch/plan.h"

enum { PARALLEL_ON_SERVER = 4 };

stele_status stele_batch_plan_read(stele_batch_plan *plan, const GArray *flags, int parallel,
                                   stele_error *err)
{
    *plan = (stele_batch_plan){.parallel = parallel};
    stele_cli_order *order = &plan->order;
    if (stele_order_read(order, STELE_KIND_RESTORE, flags, err)) return err->status;
    if (!order->report) order->report = order->outputs.picture;
    if (!parallel) plan->parallel = order->server ? PARALLEL_ON_SERVER : 1;
    stele_status status = stele_items_read(&plan->items, order->request.image.path, flags, err);
    for (const stele_destination *each = stele_destination_table; !status && each->flag; each++)
        status = stele_items_prepare_folder(plan->items, stele_destination_path(each, order),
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
