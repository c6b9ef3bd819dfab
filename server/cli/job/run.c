#include "server/cli/job/run.h"

#include "api/archive/members.h"
#include "api/metrics.h"
#include "api/report.h"
#include "engine/kinds.h"
#include "server/cli/console.h"
#include "server/cli/job/destinations.h"
#include "server/cli/job/documents.h"
#include "server/cli/job/pipes.h"
#include "server/cli/job/remote.h"

static stele_status check_inputs(const stele_cli_order *order, stele_error *err)
{
    for (const stele_input *input = stele_input_table; input->name; input++)
        if (stele_input_is_required(input, order->kind, &order->request.options) &&
            !stele_order_has(order, input))
            return stele_fail(err, STELE_ERR_INPUT, input->name,
                              "%s is missing; see `stele %s --help`", input->name,
                              stele_kind_names[order->kind]);
    return STELE_OK;
}

static stele_status run_here(json_t **report, const stele_cli_order *order,
                             const stele_watch *watch, stele_error *err)
{
    stele_engine *engine = NULL;
    stele_findings *findings = NULL;
    stele_status status = stele_engine_open(&engine, 0, err);
    if (!status)
        status = stele_kind_runners[order->kind](&findings, engine, &order->request,
                                                 &order->outputs, watch, err);
    if (!status) *report = stele_report_json(findings);
    if (!status)
        status =
            *report ? stele_documents_save(order, *report, findings, err) : stele_fail_memory(err);
    stele_findings_free(findings);
    stele_engine_close(engine);
    return status;
}

static void print_warnings(const json_t *report)
{
    const json_t *warning = NULL;
    STELE_EACH (warning, stele_member(report, "warnings")) {
        bool review = json_is_true(stele_member(warning, "needs_review"));
        stele_console_say("%s: %s", review ? "needs review" : "note",
                          stele_member_text(warning, "detail"));
    }
}

static stele_status carry_out(stele_cli_order *order, stele_error *err)
{
    json_auto_t *report = NULL;
    bool prints = !order->outputs.picture;
    const stele_watch *watch = stele_console_watch();
    stele_interim interim;
    stele_status status = stele_interim_provide(&interim, order, err);
    if (!status)
        status = order->server ? stele_remote_run(&report, order, watch, err)
                               : run_here(&report, order, watch, err);
    stele_interim_release(&interim);
    if (status) return status;
    print_warnings(report);
    return prints ? stele_console_print_json(stele_evaluation_json(report), err) : STELE_OK;
}

stele_status stele_job_command_run(stele_kind kind, const GArray *flags, stele_error *err)
{
    stele_cli_order order;
    stele_status status = stele_order_read(&order, kind, flags, err);
    if (!status) status = check_inputs(&order, err);
    if (!status) status = stele_destinations_check(&order, err);
    if (!status) status = stele_pipes_drain(&order, err);
    if (!status) status = carry_out(&order, err);
    stele_order_release(&order);
    return status;
}
