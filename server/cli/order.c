#include "server/cli/order.h"

#include <stdio.h>

#include "api/metrics.h"
#include "api/report.h"
#include "api/service_options.h"
#include "engine/kinds.h"
#include "server/cli/console.h"
#include "server/cli/destinations.h"
#include "server/cli/documents.h"
#include "server/cli/remote.h"

static const char *const usages[STELE_KINDS] = {
    [STELE_KIND_RESTORE] = "stele restore IMAGE --mask MASK -o OUT",
    [STELE_KIND_ALIGN] = "stele align IMAGE --transcription FILE -o LETTERS.json",
    [STELE_KIND_DETECT] = "stele detect IMAGE -o MASK",
    [STELE_KIND_EVALUATE] = "stele evaluate IMAGE --reference TRUTH",
};

void stele_print_usage(stele_kind kind)
{
    printf("Usage: %s [FLAGS]\n\n", usages[kind]);
}

static void print_flag(const char *name)
{
    g_autofree char *flag = g_strdelimit(g_strdup(name), "_", '-');
    printf("  --%s", flag);
}

void stele_print_inputs(void)
{
    for (const stele_input *input = stele_input_table; input->name; input++) {
        print_flag(input->name);
        printf(" FILE\n      %s\n", input->help);
    }
}

void stele_print_option(const stele_option *option)
{
    g_autofree char *accepted = stele_option_describe(option);
    print_flag(option->name);
    if (option->kind != STELE_OPTION_SWITCH) printf(" <%s>", accepted);
    printf("\n      %s", option->help);
    if (option->initial) printf(" (default: %s)", option->initial);
    putchar('\n');
}

static bool has_input(const stele_request *request, const stele_input *input)
{
    size_t count = 0;
    stele_request_files(request, input, &count);
    return count;
}

static stele_status fail_twice(const char *name, stele_error *err)
{
    return stele_fail(err, STELE_ERR_OPTION, name, "%s is given twice", name);
}

static stele_status take_input(stele_cli_order *order, const stele_input *input,
                               const stele_flag *flag, stele_error *err)
{
    if (!input->repeatable && has_input(&order->request, input))
        return *flag->name ? fail_twice(input->name, err)
                           : stele_flag_refuse(flag, stele_kind_names[order->kind], err);
    /* Reports get passed on, so they name a file without its folder. */
    g_autofree char *base = g_path_get_basename(flag->value);
    char *name = g_utf8_make_valid(base, -1);
    g_ptr_array_add(order->names, name);
    stele_request_give(&order->request, &order->exemplars, input, (stele_file){flag->value, name});
    return STELE_OK;
}

static stele_status take_destination(stele_cli_order *order, const stele_destination *destination,
                                     const stele_flag *flag, stele_error *err)
{
    if (destination->restoration_only && order->kind != STELE_KIND_RESTORE)
        return stele_flag_refuse(flag, stele_kind_names[order->kind], err);
    if (stele_destination_path(destination, order)) return fail_twice(flag->name, err);
    G_STRUCT_MEMBER(const char *, order, destination->offset) = flag->value;
    return STELE_OK;
}

bool stele_order_is_setting(const char *name)
{
    return stele_input_find(name) || stele_option_find(name) ||
           stele_service_option_find(STELE_FOR_JOB, name);
}

stele_status stele_order_take(stele_cli_order *order, const stele_flag *flag, stele_error *err)
{
    const char *name = *flag->name ? flag->name : "image";
    const stele_input *input = stele_input_find(name);
    const stele_destination *destination = stele_destination_find(name);
    if (input) return take_input(order, input, flag, err);
    if (destination) return take_destination(order, destination, flag, err);
    if (stele_option_find(name))
        return stele_options_set(&order->request.options, name, flag->value, err);
    if (g_str_equal(name, "server")) {
        order->server = flag->value;
        return STELE_OK;
    }
    if (stele_service_option_find(STELE_FOR_JOB, name)) {
        g_ptr_array_add(order->queue_flags, g_memdup2(flag, sizeof *flag));
        return STELE_OK;
    }
    stele_spelling spelling = {.typed = name};
    stele_spelling_consider(&spelling, "server");
    for (destination = stele_destination_table; destination->flag; destination++)
        stele_spelling_consider(&spelling, destination->flag);
    return stele_options_refuse(&spelling, err);
}

static const char *find_missing(const stele_cli_order *order)
{
    for (const stele_input *input = stele_input_table; input->name; input++)
        if (stele_input_is_required(input, order->kind, &order->request.options) &&
            !has_input(&order->request, input))
            return input->name;
    return order->outputs.picture || order->kind == STELE_KIND_EVALUATE ? NULL : "output";
}

void stele_order_init(stele_cli_order *order, stele_kind kind)
{
    *order = (stele_cli_order){.kind = kind,
                               .queue_flags = g_ptr_array_new_with_free_func(g_free),
                               .names = g_ptr_array_new_with_free_func(g_free)};
    stele_options_init(&order->request.options);
}

void stele_order_release(stele_cli_order *order)
{
    g_ptr_array_unref(order->queue_flags);
    g_ptr_array_unref(order->names);
    g_free(order->exemplars);
}

stele_flags stele_order_flags(char **words)
{
    static const char *const switches[] = {"strict", NULL};
    return (stele_flags){.words = words, .switches = switches};
}

static stele_status read_order(stele_cli_order *order, char **words, stele_error *err)
{
    for (stele_flags flags = stele_order_flags(words); stele_flags_remain(&flags);) {
        stele_flag flag;
        if (stele_flags_next(&flags, &flag, err) || stele_order_take(order, &flag, err))
            return err->status;
    }
    const char *missing = find_missing(order);
    if (missing)
        return stele_fail(err, STELE_ERR_INPUT, missing, "%s is missing; usage: %s", missing,
                          usages[order->kind]);
    if (order->queue_flags->len && !order->server) {
        const stele_flag *flag = order->queue_flags->pdata[0];
        return stele_fail(err, STELE_ERR_OPTION, flag->name, "%s needs --server", flag->name);
    }
    return stele_destinations_check(order, err);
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
    const json_t *warnings = json_object_get(report, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        const json_t *warning = json_array_get(warnings, i);
        fprintf(stderr, "stele: %s: %s\n",
                json_is_true(json_object_get(warning, "needs_review")) ? "needs review" : "note",
                json_string_value(json_object_get(warning, "detail")));
    }
}

static stele_status print_metrics(const json_t *report, stele_error *err)
{
    json_auto_t *metrics = stele_evaluation_json(report);
    if (json_dumpf(metrics, stdout, JSON_INDENT(2)) == 0 && puts("") >= 0 && fflush(stdout) == 0)
        return STELE_OK;
    return stele_fail(err, STELE_ERR_IO, NULL, "standard output cannot be written");
}

static stele_status carry_out(stele_cli_order *order, stele_error *err)
{
    json_auto_t *report = NULL;
    bool prints = !order->outputs.picture;
    stele_interim interim;
    stele_console console;
    stele_watch watch = stele_console_start(&console);
    stele_status status = stele_interim_provide(&interim, order, err);
    if (!status)
        status = order->server ? stele_remote_run(&report, order, &watch, err)
                               : run_here(&report, order, &watch, err);
    stele_interim_release(&interim);
    stele_console_finish(&console);
    if (status) return status;
    print_warnings(report);
    return prints ? print_metrics(report, err) : STELE_OK;
}

stele_status stele_order_command(stele_kind kind, char **words, stele_error *err)
{
    stele_cli_order order;
    stele_order_init(&order, kind);
    stele_status status = read_order(&order, words, err);
    if (!status) status = carry_out(&order, err);
    stele_order_release(&order);
    return status;
}
