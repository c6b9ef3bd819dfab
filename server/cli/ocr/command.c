/* `stele train ocr`: a Tesseract model, from pictures and their transcriptions. */
#include <stdio.h>

#include "engine/ocr/exam.h"
#include "engine/text/ocr.h"
#include "server/cli/batch/items.h"
#include "server/cli/commands.h"
#include "server/cli/console.h"
#include "server/cli/ocr/course.h"
#include "server/cli/ocr/tool.h"

#define USAGE "stele train ocr PICTURES --model NAME"
#define USUAL_ITERATIONS "60000"

enum { MOST_LETTERS = 200000 }; /* Each takes about 15 kB. */

/* What aligning needs, beyond what any item's order has. */
static const char *const reading_settings[] = {"transcription", "letters", "text_part", "lines",
                                               NULL};
static const char *const picture_flags[] = {"transcription", "letters", "mask", "letter_height",
                                            NULL};
static const char *const run_options[] = {"model", "iterations", "seed", NULL};

void stele_train_ocr_help(void)
{
    puts("\nUsage: " USAGE " [FLAGS]\n\n"
         "Trains Tesseract on the letters of each picture's transcription, for jobs to name as\n"
         "`language`. Prints its character error, and the stock model's, on pictures held back.\n\n"
         "  --from FILE\n      A float .traineddata to fine-tune; else it starts from scratch\n"
         "  --held-back PICTURES\n      What to test on (default: a fifth of the pictures)\n"
         "  --iterations N\n      Lines to learn from (default: " USUAL_ITERATIONS ")\n"
         "  --seed N\n      Chooses the lines, and what is held back\n"
         "  --transcription FOLDER, --letters FOLDER, --mask FOLDER\n"
         "      Where those are, if not beside the pictures");
}

typedef struct {
    stele_options options;
    const char *pictures, *held_back, *from;
    GPtrArray *common; /* Of stele_flag. */
    stele_console console;
    stele_watch watch;
} ocr_order;

static stele_status take_flag(ocr_order *order, const stele_flag *flag, stele_error *err)
{
    if (!*flag->name && !order->pictures)
        order->pictures = flag->value;
    else if (g_str_equal(flag->name, "held_back"))
        order->held_back = flag->value;
    else if (g_str_equal(flag->name, "from"))
        order->from = flag->value;
    else if (g_strv_contains(picture_flags, flag->name))
        g_ptr_array_add(order->common, g_memdup2(flag, sizeof *flag));
    else if (g_strv_contains(run_options, flag->name))
        return stele_options_set(&order->options, flag->name, flag->value, err);
    else
        return stele_flag_refuse(flag, "train", err);
    return STELE_OK;
}

/* A model named `lat` would change what every job reads. */
static stele_status check_name(const char *name, stele_error *err)
{
    if (strlen(name) >= STELE_LANGUAGE_SIZE)
        return stele_fail(err, STELE_ERR_OPTION, "model", "model may have at most %d characters",
                          STELE_LANGUAGE_SIZE - 1);
    g_autofree char *path = stele_ocr_trained_path(name);
    stele_ocr *ocr = NULL;
    bool taken = g_file_test(path, G_FILE_TEST_EXISTS) || !stele_ocr_open(&ocr, name, err);
    stele_ocr_close(ocr);
    if (!taken) return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, "model",
                      "model %s exists already; choose another name", name);
}

static stele_status read_order(ocr_order *order, char **words, stele_error *err)
{
    stele_options_init(&order->options);
    stele_options_set(&order->options, "iterations", USUAL_ITERATIONS, err);
    for (stele_flags flags = {.words = words}; stele_flags_remain(&flags);) {
        stele_flag flag;
        if (stele_flags_next(&flags, &flag, err) || take_flag(order, &flag, err))
            return err->status;
    }
    if (!order->pictures || !*order->options.model)
        return stele_fail(err, STELE_ERR_OPTION, NULL, "usage: " USAGE);
    if (order->options.iterations < 1)
        return stele_fail(err, STELE_ERR_OPTION, "iterations", "iterations must be at least 1");
    if (order->from && !g_file_test(order->from, G_FILE_TEST_IS_REGULAR))
        return stele_fail(err, STELE_ERR_INPUT, "from", "from is '%s', which is no file",
                          order->from);
    return check_name(order->options.model, err) ? err->status : stele_tools_check(err);
}

static stele_status take_specimen(stele_specimen *specimen, const stele_item *item,
                                  const stele_watch *watch, stele_error *err)
{
    stele_cli_order order;
    stele_status status = stele_item_order(&order, item, err);
    for (const char *const *name = reading_settings; !status && *name; name++) {
        stele_flag flag = {.value = stele_item_get(item, *name)};
        g_strlcpy(flag.name, *name, sizeof flag.name);
        if (flag.value) status = stele_order_take(&order, &flag, err);
    }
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

static stele_status read_specimens(GArray *specimens, const char *pictures, const ocr_order *order,
                                   stele_error *err)
{
    g_autoptr(GPtrArray) items = NULL;
    stele_status status = stele_items_read(&items, pictures, order->common, err);
    for (unsigned i = 0; !status && i < items->len; i++) {
        const stele_item *item = items->pdata[i];
        stele_specimen specimen = {0};
        status = take_specimen(&specimen, item, &order->watch, err);
        stele_console_clear(&order->console);
        if (!status) fprintf(stderr, "stele: %s: %d letters found\n", item->name, specimen.letters);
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

static stele_status examine(const GArray *held_back, const ocr_order *order, stele_error *err)
{
    int letters = count_letters(held_back), trained = 0, stock = 0;
    if (stele_exam_sit(&trained, held_back, order->options.model, &order->watch, err) ||
        stele_exam_sit(&stock, held_back, NULL, &order->watch, err))
        return err->status;
    stele_console_clear(&order->console);
    if (letters)
        printf("character error on %d letters of %u held-back pictures: trained %.1f%%, stock "
               "%.1f%%\n",
               letters, held_back->len, 100.0 * trained / letters, 100.0 * stock / letters);
    else
        fputs("stele: with one transcription, nothing was held back to test on\n", stderr);
    return STELE_OK;
}

static stele_status carry_out(const ocr_order *order, stele_error *err)
{
    const stele_options *options = &order->options;
    stele_ocr_course course = {options->model, order->from, options->iterations,
                               (uint64_t)options->seed};
    g_autoptr(GArray) taught = stele_specimens_new();
    g_autoptr(GArray) held_back = stele_specimens_new();
    if (read_specimens(taught, order->pictures, order, err) ||
        (order->held_back && read_specimens(held_back, order->held_back, order, err)))
        return err->status;
    if (!order->held_back) stele_exam_hold_back(held_back, taught, course.seed);
    if (stele_ocr_course_run(&course, taught, &order->watch, err)) return err->status;
    stele_console_clear(&order->console);
    fprintf(stderr, "stele: learnt from %d letters of %u pictures; use --language %s\n",
            count_letters(taught), taught->len, course.name);
    return examine(held_back, order, err);
}

stele_status stele_train_ocr_command(char **words, stele_error *err)
{
    g_autoptr(GPtrArray) common = g_ptr_array_new_with_free_func(g_free);
    ocr_order order = {.common = common};
    if (read_order(&order, words, err)) return err->status;
    order.watch = stele_console_start(&order.console);
    stele_status status = carry_out(&order, err);
    stele_console_finish(&order.console);
    return status;
}
