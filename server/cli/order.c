#include "server/cli/order.h"

#include <stdio.h>
#include <unistd.h>

#include "api/report.h"
#include "engine/kinds.h"
#include "server/cli/console.h"
#include "server/cli/destinations.h"
#include "server/cli/flags.h"

static const char *const usages[STELE_KINDS] = {
    [STELE_KIND_RESTORE] = "stele restore IMAGE --mask MASK -o OUT",
    [STELE_KIND_ALIGN] = "stele align IMAGE --transcription FILE -o LETTERS.json",
    [STELE_KIND_DETECT] = "stele detect IMAGE -o MASK",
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
    char accepted[128];
    stele_option_describe(option, accepted, sizeof accepted);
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

static stele_status take_input(stele_cli_order *order, stele_kind kind, const stele_input *input,
                               const stele_flag *flag, stele_error *err)
{
    if (!input->repeatable && has_input(&order->request, input))
        return *flag->name ? fail_twice(input->name, err)
                           : stele_flag_refuse(flag, stele_kind_names[kind], err);
    /* Reports get passed on, so they name a file without its folder. */
    g_autofree char *base = g_path_get_basename(flag->value);
    char *name = g_utf8_make_valid(base, -1);
    g_ptr_array_add(order->names, name);
    stele_request_give(&order->request, &order->exemplars, input, (stele_file){flag->value, name});
    return STELE_OK;
}

static stele_status take_flag(stele_cli_order *order, stele_kind kind, const stele_flag *flag,
                              stele_error *err)
{
    const char *name = *flag->name ? flag->name : "image";
    const stele_input *input = stele_input_find(name);
    if (input) return take_input(order, kind, input, flag, err);
    const struct {
        const char *name, **path;
        bool is_picture;
    } outputs[] = {
        {"output", &order->outputs.picture, false},
        {"report", &order->report, false},
        {"marked", &order->outputs.marked, true},
        {"used_mask", &order->outputs.mask, true},
    };
    stele_spelling spelling = {.typed = name};
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++) {
        stele_spelling_consider(&spelling, outputs[i].name);
        if (!g_str_equal(name, outputs[i].name)) continue;
        if (outputs[i].is_picture && kind != STELE_KIND_RESTORE)
            return stele_flag_refuse(flag, stele_kind_names[kind], err);
        if (*outputs[i].path) return fail_twice(name, err);
        *outputs[i].path = flag->value;
        return STELE_OK;
    }
    if (!stele_option_find(name)) return stele_options_refuse(&spelling, err);
    return stele_options_set(&order->request.options, name, flag->value, err);
}

static const char *find_missing(const stele_cli_order *order, stele_kind kind)
{
    for (const stele_input *input = stele_input_table; input->name; input++)
        if (stele_input_is_required(input, kind, &order->request.options) &&
            !has_input(&order->request, input))
            return input->name;
    return order->outputs.picture ? NULL : "output";
}

stele_status stele_order_read(stele_cli_order *order, stele_kind kind, char **words,
                              stele_error *err)
{
    static const char *const switches[] = {"strict", NULL};
    *order = (stele_cli_order){.names = g_ptr_array_new_with_free_func(g_free)};
    stele_options_init(&order->request.options);
    for (stele_flags flags = {.words = words, .switches = switches}; stele_flags_remain(&flags);) {
        stele_flag flag;
        if (stele_flags_next(&flags, &flag, err) || take_flag(order, kind, &flag, err))
            return err->status;
    }
    const char *missing = find_missing(order, kind);
    if (missing)
        return stele_fail(err, STELE_ERR_INPUT, missing, "%s is missing; usage: %s", missing,
                          usages[kind]);
    return stele_destinations_check(&order->request, kind, &order->outputs, order->report, err);
}

void stele_order_release(stele_cli_order *order)
{
    g_ptr_array_unref(order->names);
    g_free(order->exemplars);
}

/* A failure removes the order's other outputs. */
static stele_status save_report(const stele_cli_order *order, const stele_findings *findings,
                                stele_error *err)
{
    if (!order->report || !stele_report_save(findings, order->report, err)) return STELE_OK;
    unlink(order->outputs.picture);
    if (order->outputs.mask) unlink(order->outputs.mask);
    if (order->outputs.marked) unlink(order->outputs.marked);
    return err->status;
}

static void print_warnings(const stele_findings *findings)
{
    for (int kind = 0; kind < STELE_WARNING_KINDS; kind++) {
        const stele_warning *warning = &findings->warnings[kind];
        if (warning->code)
            fprintf(stderr, "stele: %s: %s\n", warning->needs_review ? "needs review" : "note",
                    warning->detail);
    }
}

static stele_status carry_out(const stele_cli_order *order, stele_kind kind, stele_error *err)
{
    stele_engine *engine = NULL;
    stele_findings *findings = NULL;
    stele_console console;
    stele_watch watch = stele_console_start(&console);
    stele_status status = stele_engine_open(&engine, 0, err);
    if (!status)
        status = stele_kind_runners[kind](&findings, engine, &order->request, &order->outputs,
                                          &watch, err);
    if (!status) status = save_report(order, findings, err);
    stele_console_finish(&console);
    if (!status) print_warnings(findings);
    stele_findings_free(findings);
    stele_engine_close(engine);
    return status;
}

stele_status stele_order_command(stele_kind kind, char **words, stele_error *err)
{
    stele_cli_order order;
    stele_status status = stele_order_read(&order, kind, words, err);
    if (!status) status = carry_out(&order, kind, err);
    stele_order_release(&order);
    return status;
}
