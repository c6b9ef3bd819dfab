/* `stele train ocr`: a Tesseract model, from pictures and their transcriptions. */
#include <stdio.h>

#include "engine/ocr/evaluation.h"
#include "engine/text/ocr.h"
#include "server/cli/batch/items.h"
#include "server/cli/commands.h"
#include "server/cli/console.h"
#include "server/cli/ocr/tool.h"
#include "server/cli/ocr/training.h"

enum { MOST_LETTERS = 200000 }; /* Each takes about 15 kB. */

static const char *taught_pictures, *held_back_pictures, *base;

static const stele_flag_rule rules[] = {
    {"pictures", .plain = true, .required = true, .text = &taught_pictures},
    {"model", "NAME", "What jobs will call it, as their `language`", .required = true},
    {"from", "FILE", "A float .traineddata to fine-tune; else it starts from scratch",
     .text = &base},
    {"held_back", "PICTURES", "What to test on (default: a fifth of the pictures)",
     .text = &held_back_pictures},
    {"iterations", "N", "Lines to learn from", .initial = "60000"},
    {"seed", "N", .help = "Chooses the lines, and what is held back"},
    {"transcription", "FOLDER", .help = "Where the readings are, if not beside the pictures"},
    {"letters", "FOLDER", .help = "The same for letter boxes"},
    {"mask", "FOLDER", .help = "The same for masks"},
    {.name = "letter_height"},
    {0},
};

static const char *const item_settings[] = {
    "image",         "mask",   "face",      "transcription", "letters",
    "letter_height", "dilate", "text_part", "lines",         NULL};

/* A model named `lat` would change what every job reads. */
static stele_status check_name(const char *name, stele_error *err)
{
    if (!*name || strlen(name) >= STELE_LANGUAGE_SIZE)
        return stele_fail(err, STELE_ERR_OPTION, "model", "model takes 1 to %d characters",
                          STELE_LANGUAGE_SIZE - 1);
    g_autofree char *path = stele_ocr_trained_path(name);
    stele_ocr *ocr = NULL;
    bool taken = g_file_test(path, G_FILE_TEST_EXISTS) || !stele_ocr_open(&ocr, name, err);
    stele_ocr_close(ocr);
    if (!taken) return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, "model",
                      "model %s exists already; choose another name", name);
}

static stele_status check_request(const stele_options *options, stele_error *err)
{
    if (options->iterations < 1)
        return stele_fail(err, STELE_ERR_OPTION, "iterations", "iterations must be at least 1");
    if (base && !g_file_test(base, G_FILE_TEST_IS_REGULAR))
        return stele_fail(err, STELE_ERR_INPUT, "from", "from is '%s', which is no file", base);
    return check_name(options->model, err) ? err->status : stele_tools_check(err);
}

static stele_status take_specimen(stele_specimen *specimen, const stele_item *item,
                                  const stele_watch *watch, stele_error *err)
{
    stele_cli_order order;
    stele_status status = stele_item_order(&order, item, item_settings, err);
    if (!status) status = stele_specimen_take(specimen, &order.request, watch, err);
    if (status) stele_item_blame(item, err);
    stele_order_release(&order);
    return status;
}

static int count_letters(const GArray *specimens)
{
    int letters = 0;
    for (unsigned i = 0; i < specimens->len; i++)
        letters += g_array_index(specimens, stele_specimen, i).letters;
    return letters;
}

static stele_status read_specimens(GArray *specimens, const char *pictures, const GArray *flags,
                                   const stele_watch *watch, stele_error *err)
{
    g_autoptr(GPtrArray) items = NULL;
    stele_status status = stele_items_read(&items, pictures, flags, err);
    for (unsigned i = 0; !status && i < items->len; i++) {
        const stele_item *item = items->pdata[i];
        stele_specimen specimen = {0};
        status = take_specimen(&specimen, item, watch, err);
        if (!status) stele_console_say("%s: %d letters found", item->name, specimen.letters);
        if (specimen.letters)
            g_array_append_val(specimens, specimen);
        else
            stele_specimen_release(&specimen);
        if (!status && count_letters(specimens) > MOST_LETTERS)
            status = stele_fail(err, STELE_ERR_LIMIT, NULL,
                                "the pictures up to %s pass the limit of %d letters", item->name,
                                MOST_LETTERS);
    }
    if (status || specimens->len) return status;
    return stele_fail(err, STELE_ERR_INPUT, NULL,
                      "no line of a transcription fits its picture in '%s'; see `stele align`",
                      pictures);
}

static stele_status print_errors(const GArray *held_back, const char *model,
                                 const stele_watch *watch, stele_error *err)
{
    int letters = count_letters(held_back), trained = 0, stock = 0;
    if (stele_ocr_count_edits(&trained, held_back, model, watch, err) ||
        stele_ocr_count_edits(&stock, held_back, NULL, watch, err))
        return err->status;
    stele_console_clear();
    if (letters)
        printf("character error on %d letters of %u held-back picture%s: trained %.1f%%, stock "
               "%.1f%%\n",
               letters, held_back->len, held_back->len == 1 ? "" : "s", 100.0 * trained / letters,
               100.0 * stock / letters);
    else
        stele_console_say("with one transcription, nothing was held back to test on");
    return STELE_OK;
}

static stele_status train(const stele_options *options, const GArray *flags, stele_error *err)
{
    stele_ocr_training training = {options->model, base, options->iterations,
                                   (uint64_t)options->seed};
    const stele_watch *watch = stele_console_watch();
    g_autoptr(GArray) taught = stele_specimens_new();
    g_autoptr(GArray) held_back = stele_specimens_new();
    if ((held_back_pictures && read_specimens(held_back, held_back_pictures, flags, watch, err)) ||
        read_specimens(taught, taught_pictures, flags, watch, err))
        return err->status;
    if (held_back_pictures)
        stele_ocr_drop_shared(taught, held_back);
    else
        stele_ocr_hold_back(held_back, taught, training.seed);
    if (!taught->len)
        return stele_fail(err, STELE_ERR_INPUT, "held_back",
                          "held_back has every transcription, and leaves none to learn from");
    if (stele_ocr_train(&training, taught, watch, err)) return err->status;
    stele_console_say("learnt from %d letters of %u picture%s; use --language %s",
                      count_letters(taught), taught->len, taught->len == 1 ? "" : "s",
                      training.name);
    return print_errors(held_back, training.name, watch, err);
}

static stele_status run(const GArray *flags, stele_error *err)
{
    stele_cli_order order;
    stele_status status = stele_order_read(&order, STELE_KIND_RESTORE, flags, err);
    if (!status) status = check_request(&order.request.options, err);
    if (!status) status = train(&order.request.options, flags, err);
    stele_order_release(&order);
    return status;
}

const stele_command stele_train_ocr_command = {
    .name = "train ocr",
    .summary = "Train Tesseract on transcribed photographs",
    .usage = "PICTURES --model NAME [FLAGS]",
    .about = "Trains Tesseract on the letters of each picture's transcription. Prints its\n"
             "character error, and the stock model's, on pictures held back.",
    .rules = rules,
    .run = run,
};
