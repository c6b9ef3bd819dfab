/* `stele restore`: one photograph or many, here or on a server. */
#include "server/cli/batch/batch.h"
#include "server/cli/commands.h"
#include "server/cli/job/run.h"

static int64_t parallel;

static const stele_flag_rule rules[] = {
    {"image", .plain = true, .required = true},
    {"before", .hidden = true}, /* The engine says that it is for `stele evaluate`. */
    STELE_PARALLEL_RULE(&parallel),
    {0},
};

static stele_status run(const GArray *flags, stele_error *err)
{
    if (!stele_is_batch(stele_flags_find(flags, "image")))
        return stele_job_command_run(STELE_KIND_RESTORE, flags, err);
    stele_batch_plan plan;
    stele_status status = stele_batch_plan_read(&plan, flags, (int)parallel, err);
    if (!status) status = stele_batch_run(&plan, &stele_batch_summary, err);
    stele_batch_plan_release(&plan);
    return status;
}

const stele_command stele_restore_command = {
    .name = "restore",
    .summary = "Restore one photograph, or many",
    .usage = "IMAGE --mask MASK -o OUT [FLAGS]",
    .about =
        "Restores the masked pixels, and changes no others.\n\n"
        "IMAGE may be a folder, where stone.tif takes stone.mask.png and stone.xml from beside\n"
        "it, or a CSV manifest with a column for each input and option. Each output is then a\n"
        "folder. A batch carries on past a bad item, writes summary.csv, and resumes when it\n"
        "is run again.",
    .rules = rules,
    .add_rules = stele_order_list_rules,
    .run = run,
};
