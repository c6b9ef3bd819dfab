/* `stele train`: a model for a learned method, from a folder or a manifest of pictures. */
#include <stdio.h>

#include "api/archive/charts.h"
#include "api/archive/markup.h"
#include "api/save.h"
#include "engine/learned/ground.h"
#include "engine/learned/schooling.h"
#include "engine/teaching.h"
#include "server/cli/batch/items.h"
#include "server/cli/commands.h"
#include "server/cli/console.h"

#define USAGE "stele train METHOD PICTURES --model NAME"
#define USUAL_STEPS "5000"

static const char *const run_options[] = {"network_width", "network_depth", "max_seconds", "seed",
                                          "backbone",      "device",        "precision",   NULL};
static const char *const picture_flags[] = {"mask", "reference", "letter_height", "damage", NULL};

void stele_train_help(void)
{
    printf("Usage: " USAGE " [FLAGS]\n\nMETHOD is one of:");
    for (const stele_method *method = stele_method_table; method->name; method++)
        if (stele_method_has_model(method)) printf(" %s", method->name);
    puts("\nIt is trained at its published size, unless told otherwise.\n"
         "PICTURES is a picture, a folder or a manifest, as for `stele restore`. One with a\n"
         "reference is a pair; any other is taken as clean outside its mask, and is damaged\n"
         "afresh at every step.\n\n"
         "  --model NAME\n      What jobs will call it\n"
         "  --resume\n      Carry on with the model of that name\n"
         "  --iterations N\n      Steps in all, those before a resume included "
         "(default: " USUAL_STEPS ")\n"
         "  --plot FILE\n      The losses, as a page of HTML\n"
         "  --mask FOLDER, --reference FOLDER\n      Where those are, if not beside the pictures");
    for (const char *const *name = run_options; *name; name++)
        stele_print_option(stele_option_find(*name));
    stele_train_ocr_help();
}

typedef struct {
    stele_options options;
    char name[STELE_OPTION_TEXT_SIZE];
    const char *method, *pictures, *plot;
    bool resume;
    GPtrArray *common; /* Of stele_flag. */
} course_order;

static stele_status take_flag(course_order *order, const stele_flag *flag, stele_error *err)
{
    const char *name = flag->name;
    if (!*name && !order->pictures)
        *(order->method ? &order->pictures : &order->method) = flag->value;
    else if (g_str_equal(name, "plot"))
        order->plot = flag->value;
    else if (g_str_equal(name, "resume"))
        order->resume = true;
    else if (g_strv_contains(picture_flags, name))
        g_ptr_array_add(order->common, g_memdup2(flag, sizeof *flag));
    else if (g_strv_contains(run_options, name) || g_str_equal(name, "model") ||
             g_str_equal(name, "iterations"))
        return stele_options_set(&order->options, name, flag->value, err);
    else
        return stele_flag_refuse(flag, "train", err);
    return STELE_OK;
}

static stele_status read_order(course_order *order, char **words, stele_error *err)
{
    stele_options *options = &order->options;
    stele_options_init(options);
    stele_options_set(options, "iterations", USUAL_STEPS, err);
    for (stele_flags flags = {.words = words, .switches = (const char *const[]){"resume", NULL}};
         stele_flags_remain(&flags);) {
        stele_flag flag;
        if (stele_flags_next(&flags, &flag, err) || take_flag(order, &flag, err))
            return err->status;
    }
    if (!order->pictures || !*options->model)
        return stele_fail(err, STELE_ERR_OPTION, NULL, "usage: " USAGE);
    if (stele_options_set(options, "method", order->method, err) ||
        !stele_method_has_model(stele_method_of(options)))
        return stele_fail(err, STELE_ERR_OPTION, "method",
                          "method %s has no model to train; see `stele train --help`",
                          order->method);

    if (order->plot && !g_str_has_suffix(order->plot, ".html"))
        return stele_fail(err, STELE_ERR_OPTION, "plot", "plot must be named .html");
    g_strlcpy(order->name, options->model, sizeof order->name);
    if (order->resume) return stele_trained_check(order->name, err);
    *options->model = '\0';
    if (stele_trained_check(order->name, err)) return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, "model",
                      "model %s exists already; add --resume, or choose another name", order->name);
}

static stele_status read_plates(stele_plates *plates, const course_order *order,
                                const stele_watch *watch, stele_error *err)
{
    g_autoptr(GPtrArray) items = NULL;
    stele_status status = stele_items_read(&items, order->pictures, order->common, err);
    for (unsigned i = 0; !status && i < items->len; i++) {
        const stele_item *item = items->pdata[i];
        stele_cli_order one;
        status = stele_item_order(&one, item, err);
        if (!status) status = stele_teaching_add(plates, &one.request, watch, err);
        if (status) stele_item_blame(item, err);
        stele_order_release(&one);
    }
    return status;
}

static stele_status save_plot(const course_order *order, const stele_school_record *record,
                              stele_error *err)
{
    static const char *const terms = "terms of " G_STRINGIFY(STELE_STEPS_IN_TERM) " steps";
    GString *page = stele_page_start(order->name);
    stele_markup(page, "<h1>%s</h1><p>%s, after %d steps.</p><h2>On what it learns from</h2>",
                 order->name, order->method, record->steps);
    stele_chart_curve(page, (stele_chart_labels){"The loss in training", terms, "loss"},
                      record->taught);
    stele_markup(page, "<h2>On what was held back</h2>");
    stele_chart_curve(page, (stele_chart_labels){"The held-back loss", terms, "loss"},
                      record->held_back);
    return stele_bytes_save(stele_page_finish(page), order->plot, "plot", err);
}

static void tell_losses(const char *part, const json_t *losses)
{
    size_t count = json_array_size(losses);
    if (count)
        fprintf(stderr, "stele: the loss on what was %s went from %.4g to %.4g\n", part,
                json_number_value(json_array_get(losses, 0)),
                json_number_value(json_array_get(losses, count - 1)));
}

static stele_status carry_out(course_order *order, stele_error *err)
{
    stele_engine *engine = NULL;
    stele_plates plates = {0};
    stele_school_record record = {0};
    stele_console console;
    stele_watch watch = stele_console_start(&console);
    stele_status status = stele_engine_open(&engine, 0, err);
    if (!status) status = read_plates(&plates, order, &watch, err);
    if (!status && stele_method_of(&order->options)->recipe->training == STELE_TRAINS_GAN &&
        !stele_plates_level(&plates))
        status = stele_fail_memory(err);
    if (!status)
        status = stele_schooling_run(&record, engine, &order->options, &plates, order->name, &watch,
                                     err);
    if (order->plot && record.steps && save_plot(order, &record, err)) status = err->status;
    stele_console_finish(&console);
    if (!status) {
        tell_losses("learnt from", record.taught);
        tell_losses("held back", record.held_back);
        fprintf(stderr, "stele: saved after %d steps; use --method %s --model %s\n", record.steps,
                order->method, order->name);
    }
    stele_school_record_release(&record);
    stele_plates_release(&plates);
    stele_engine_close(engine);
    return status;
}

stele_status stele_train_command(char **words, stele_error *err)
{
    if (g_strcmp0(words[0], "ocr") == 0) return stele_train_ocr_command(words + 1, err);
    g_autoptr(GPtrArray) common = g_ptr_array_new_with_free_func(g_free);
    course_order order = {.common = common};
    return read_order(&order, words, err) ? err->status : carry_out(&order, err);
}
