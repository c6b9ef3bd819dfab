/* `stele train`: a model for a learned method, from a folder or a manifest of pictures. */
#include "api/archive/charts.h"
#include "api/archive/markup.h"
#include "api/save.h"
#include "engine/dataset.h"
#include "engine/learned/levelling.h"
#include "engine/learned/training.h"
#include "server/cli/batch/items.h"
#include "server/cli/commands.h"
#include "server/cli/console.h"
#include "server/cli/job/destinations.h"

static const char *method, *pictures, *plot;
static bool resumes;

static const stele_flag_rule rules[] = {
    {"method", .plain = true, .required = true, .text = &method},
    {"pictures", .plain = true, .required = true, .text = &pictures},
    {"model", "NAME", "What jobs will call it", .required = true},
    {"resume", .help = "Carry on with the model of that name", .on = &resumes},
    {"iterations", "N", "Steps in all, those before a resume included", .initial = "5000"},
    {"max_seconds", .help = "Stop training after this long, and save the model"},
    {"plot", "FILE", "The losses, as a page of HTML", .text = &plot},
    {"mask", "FOLDER", .help = "Where the masks are, if not beside the pictures"},
    {"reference", "FOLDER", .help = "The same for the undamaged pictures"},
    {.name = "letter_height"},
    {.name = "damage"},
    {.name = "network_width"},
    {.name = "network_depth"},
    {.name = "seed"},
    {.name = "backbone"},
    {.name = "device"},
    {.name = "precision"},
    {0},
};

static const char *const item_settings[] = {"image",         "mask",   "face",   "reference",
                                            "letter_height", "damage", "dilate", NULL};

static stele_status refuse_method(stele_error *err)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (const stele_method *each = stele_method_table; each->name; each++)
        if (stele_method_has_model(each)) g_string_append_printf(names, " %s", each->name);
    return stele_fail(err, STELE_ERR_OPTION, "method",
                      "method %s has no model to train; choose one of:%s", method, names->str);
}

/* The options keep their model only if training starts from it. */
static stele_status settle_options(stele_options *options, const char *name, stele_error *err)
{
    if (stele_options_set(options, "method", method, err) ||
        !stele_method_has_model(stele_method_of(options)))
        return refuse_method(err);
    if (!*name) return stele_fail(err, STELE_ERR_OPTION, "model", "model needs a value");
    if (resumes) return stele_trained_check(name, err);
    *options->model = '\0';
    if (stele_trained_check(name, err)) return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, "model",
                      "model %s exists already; add --resume, or choose another name", name);
}

static stele_status check_plot(stele_error *err)
{
    if (!plot) return STELE_OK;
    if (g_str_has_suffix(plot, ".html")) return stele_destination_try(plot, "plot", err);
    return stele_fail(err, STELE_ERR_OPTION, "plot", "plot must be named .html");
}

static stele_status read_plates(stele_plates *plates, const GArray *flags, const stele_watch *watch,
                                stele_error *err)
{
    g_autoptr(GPtrArray) items = NULL;
    stele_status status = stele_items_read(&items, pictures, flags, err);
    for (unsigned i = 0; !status && i < items->len; i++) {
        const stele_item *item = items->pdata[i];
        stele_cli_order one;
        status = stele_item_order(&one, item, item_settings, err);
        if (!status) status = stele_dataset_add(plates, &one.request, watch, err);
        if (status) stele_item_blame(item, err);
        stele_order_release(&one);
    }
    return status;
}

static stele_status save_plot(const char *name, const stele_training_record *record,
                              stele_error *err)
{
    static const char *const terms = "terms of " G_STRINGIFY(STELE_STEPS_BETWEEN_TESTS) " steps";
    GString *page = stele_page_start(name);
    stele_markup(page, "<h1>%s</h1><p>%s, after %d steps.</p><h2>On what it learns from</h2>", name,
                 method, record->steps);
    stele_chart_curve(page, (stele_chart_labels){"The loss in training", terms, "loss"},
                      record->taught);
    stele_markup(page, "<h2>On what was held back</h2>");
    stele_chart_curve(page, (stele_chart_labels){"The held-back loss", terms, "loss"},
                      record->held_back);
    return stele_bytes_save(stele_page_finish(page), plot, "plot", err);
}

static void tell_losses(const char *part, const json_t *losses)
{
    size_t count = json_array_size(losses);
    if (count)
        stele_console_say("the loss on what was %s went from %.4g to %.4g", part,
                          json_number_value(json_array_get(losses, 0)),
                          json_number_value(json_array_get(losses, count - 1)));
}

static stele_status train(stele_options *options, const char *name, const GArray *flags,
                          stele_error *err)
{
    stele_engine *engine = NULL;
    stele_plates plates = {0};
    stele_training_record record = {0};
    const stele_watch *watch = stele_console_watch();
    stele_status status = stele_engine_open(&engine, 0, err);
    if (!status) status = read_plates(&plates, flags, watch, err);
    if (!status && stele_method_of(options)->recipe->training == STELE_TRAINS_GAN &&
        !stele_plates_level(&plates))
        status = stele_fail_memory(err);
    if (!status) status = stele_training_run(&record, engine, options, &plates, name, watch, err);
    if (plot && record.steps && save_plot(name, &record, err)) status = err->status;
    if (!status) {
        tell_losses("learnt from", record.taught);
        tell_losses("held back", record.held_back);
        stele_console_say("saved after %d steps; use --method %s --model %s", record.steps, method,
                          name);
    } else if (status == STELE_ERR_CANCELLED && record.steps) {
        stele_console_say("saved after %d steps; --resume carries on", record.steps);
    }
    stele_training_record_release(&record);
    stele_plates_release(&plates);
    stele_engine_close(engine);
    return status;
}

static stele_status run(const GArray *flags, stele_error *err)
{
    stele_cli_order order;
    stele_status status = stele_order_read(&order, STELE_KIND_RESTORE, flags, err);
    stele_options *options = &order.request.options;
    g_autofree char *name = g_strdup(options->model);
    if (!status) status = settle_options(options, name, err);
    if (!status) status = check_plot(err);
    if (!status) status = train(options, name, flags, err);
    stele_order_release(&order);
    return status;
}

const stele_command stele_train_command = {
    .name = "train",
    .summary = "Train a model for a learned method",
    .usage = "METHOD PICTURES --model NAME [FLAGS]",
    .about = "Trains a network such as drunet, at its published size unless told otherwise.\n"
             "PICTURES is a picture, a folder or a manifest, as for `stele restore`. One with a\n"
             "reference is a pair; any other is taken as clean outside its mask, and is damaged\n"
             "afresh at every step. For Tesseract, see `stele train ocr --help`.",
    .rules = rules,
    .run = run,
};
