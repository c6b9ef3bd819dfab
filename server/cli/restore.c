/* `stele restore`: one photograph, in this process. */
#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

#include "api/report.h"
#include "engine/restore.h"
#include "engine/staged.h"
#include "server/cli/commands.h"
#include "server/cli/console.h"
#include "server/cli/destinations.h"
#include "server/cli/flags.h"

typedef struct {
    stele_request request;
    stele_outputs outputs;
    const char *report;
    GArray *exemplars;
    GPtrArray *names; /* Owns the inputs' names. */
} order;

void stele_restore_help(void)
{
    puts("Usage: stele restore IMAGE --mask MASK [--exemplar FILE]... -o OUT [FLAGS]\n\n"
         "Fills the masked pixels with synthesised texture, and changes no others.\n\n"
         "  --mask FILE\n      Light where the picture is damaged\n"
         "  --exemplar FILE\n      Intact writing to take texture from; repeatable. Without one, "
         "the surface around\n      the damage serves\n"
         "  -o, --output FILE\n      The restored picture: .png or .tif\n"
         "  --report FILE\n      What was done, as JSON\n"
         "  --marked FILE\n      The result with its restored parts tinted, as PNG\n"
         "  --used-mask FILE\n      The mask as it was understood, as PNG");
    for (const stele_option *option = stele_option_table; option->name; option++) {
        char accepted[128];
        stele_option_describe(option, accepted, sizeof accepted);
        g_autofree char *flag = g_strdelimit(g_strdup(option->name), "_", '-');
        printf("  --%s", flag);
        if (option->kind != STELE_OPTION_SWITCH) printf(" <%s>", accepted);
        printf("\n      %s", option->help);
        if (option->initial) printf(" (default: %s)", option->initial);
        putchar('\n');
    }
}

/* Reports get passed on, so they name a file without its folder. */
static stele_file name_file(order *job, const char *path)
{
    g_autofree char *base = g_path_get_basename(path);
    char *name = g_utf8_make_valid(base, -1);
    g_ptr_array_add(job->names, name);
    return (stele_file){path, name};
}

static stele_status take_flag(order *job, const stele_flag *flag, stele_error *err)
{
    const struct {
        const char *name, **path;
    } files[] = {
        {"image", &job->request.image.path}, {"mask", &job->request.mask.path},
        {"output", &job->outputs.picture},   {"report", &job->report},
        {"marked", &job->outputs.marked},    {"used_mask", &job->outputs.mask},
    };
    const char *name = *flag->name ? flag->name : "image";
    if (g_str_equal(name, "exemplar")) {
        stele_file exemplar = name_file(job, flag->value);
        g_array_append_val(job->exemplars, exemplar);
        return STELE_OK;
    }
    stele_spelling spelling = {.typed = name};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        stele_spelling_consider(&spelling, files[i].name);
        if (!g_str_equal(name, files[i].name)) continue;
        if (*files[i].path && !*flag->name) return stele_flag_refuse(flag, "restore", err);
        if (*files[i].path)
            return stele_fail(err, STELE_ERR_OPTION, name, "%s is given twice", name);
        *files[i].path = flag->value;
        return STELE_OK;
    }
    if (!stele_option_find(name)) return stele_options_refuse(&spelling, err);
    return stele_options_set(&job->request.options, name, flag->value, err);
}

static stele_status read_order(order *job, char **words, stele_error *err)
{
    static const char *const switches[] = {"strict", NULL};
    stele_request *request = &job->request;
    stele_options_init(&request->options);
    for (stele_flags flags = {.words = words, .switches = switches}; stele_flags_remain(&flags);) {
        stele_flag flag;
        if (stele_flags_next(&flags, &flag, err) || take_flag(job, &flag, err)) return err->status;
    }
    const char *missing = !request->image.path    ? "image"
                          : !request->mask.path   ? "mask"
                          : !job->outputs.picture ? "output"
                                                  : NULL;
    if (missing)
        return stele_fail(err, STELE_ERR_INPUT, missing,
                          "%s is missing; usage: stele restore IMAGE --mask MASK -o OUT", missing);
    request->image = name_file(job, request->image.path);
    request->mask = name_file(job, request->mask.path);
    request->exemplars = (const void *)job->exemplars->data;
    request->exemplar_count = job->exemplars->len;
    return stele_destinations_check(request, &job->outputs, job->report, err);
}

static stele_status write_report(const char *path, const stele_findings *findings, stele_error *err)
{
    stele_staged file = {0};
    json_auto_t *report = stele_report_json(findings);
    char *text = json_dumps(report, JSON_INDENT(2));
    stele_status status =
        text ? stele_staged_open(&file, path, "report", err) : stele_fail_memory(err);
    if (!status && dprintf(file.fd, "%s\n", text) < 0)
        status = stele_staged_fail(&file, errno, err);
    if (!status) status = stele_staged_commit(&file, err);
    stele_staged_discard(&file);
    free(text);
    return status;
}

static void remove_pictures(const stele_outputs *outputs)
{
    unlink(outputs->picture);
    if (outputs->mask) unlink(outputs->mask);
    if (outputs->marked) unlink(outputs->marked);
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

static stele_status carry_out(const order *job, stele_error *err)
{
    stele_engine *engine = NULL;
    stele_findings *findings = NULL;
    stele_console console;
    stele_watch watch = stele_console_start(&console);
    stele_status status = stele_engine_open(&engine, 0, err);
    if (!status)
        status = stele_restore(&findings, engine, &job->request, &job->outputs, &watch, err);
    if (!status && job->report) {
        status = write_report(job->report, findings, err);
        if (status) remove_pictures(&job->outputs);
    }
    stele_console_finish(&console);
    if (!status) print_warnings(findings);
    stele_findings_free(findings);
    stele_engine_close(engine);
    return status;
}

stele_status stele_restore_command(char **words, stele_error *err)
{
    g_autoptr(GArray) exemplars = g_array_new(FALSE, FALSE, sizeof(stele_file));
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    order job = {.exemplars = exemplars, .names = names};
    stele_status status = read_order(&job, words, err);
    return status ? status : carry_out(&job, err);
}
