/* Training goes in rounds, each with fresh lines and a lower rate than the last. That bounds the
 * memory, and Tesseract has no schedule of its own. */
#include "server/cli/ocr/training.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "engine/ocr/lstmf.h"
#include "engine/staged.h"
#include "engine/text/ocr.h"
#include "kernels/integers.h"
#include "server/cli/ocr/tool.h"
#include "server/storage/paths.h"

/* In Tesseract's VGSL: lines 24 pixels high, two convolutions, and an LSTM in each direction. The
 * second convolution is one row high, since Tesseract pads with noise. */
#define NETWORK "[1,24,0,1 S2,2 Cr3,3,24 Mp2,1 S2,1 Cr1,3,32 S3,1 Lbx40 O1c1]"
#define STARTER "starter/starter.traineddata"

enum { FEWEST_ROUNDS = 4, LONGEST_ROUND = 10000 };
static const double FIRST_RATE = 2e-3, FINE_TUNING_RATE = 5e-4;

/* All files are named relative to the folder, since the tools trip over some characters. */
typedef struct {
    const stele_ocr_training *training;
    stele_line_maker maker;
    char *folder;
    stele_progress progress;
    const stele_watch *watch;
} workspace;

#define RUN(space, err, ...)                                                                       \
    stele_tool_run((const char *[]){__VA_ARGS__, NULL}, (space)->folder, (space)->progress,        \
                   (space)->watch, err)

static stele_status write_text(const workspace *space, const char *name, const char *text,
                               stele_error *err)
{
    g_autofree char *path = g_build_filename(space->folder, name, NULL);
    return stele_staged_save(path, "temporary file", text, strlen(text), err);
}

static stele_status copy(const char *to, const char *from, const char *input, stele_error *err)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(from, false, &failure);
    if (!file) return stele_fail(err, STELE_ERR_INPUT, input, "%s", failure->message);
    return stele_staged_save(to, "model", g_mapped_file_get_contents(file),
                             g_mapped_file_get_length(file), err);
}

/* A model with an alphabet but no network. */
static stele_status make_starter(const workspace *space, stele_error *err)
{
    /* The tool insists on a table of Chinese radicals, and does not read it. */
    if (write_text(space, "alphabet", space->maker.alphabet, err) ||
        write_text(space, "radical-stroke.txt", "\n", err) ||
        RUN(space, err, "unicharset_extractor", "--output_unicharset", "unicharset", "alphabet"))
        return err->status;
    return RUN(space, err, "combine_lang_model", "--input_unicharset", "unicharset", "--script_dir",
               ".", "--output_dir", ".", "--lang", "starter", "--pass_through_recoder");
}

static stele_status unpack_base(const workspace *space, stele_error *err)
{
    g_autofree char *base = g_build_filename(space->folder, "base.traineddata", NULL);
    if (copy(base, space->training->from, "from", err)) return err->status;
    stele_status status =
        RUN(space, err, "combine_tessdata", "-e", "base.traineddata", "base.lstm");
    if (status != STELE_ERR_MODEL) return status;
    return stele_fail(err, STELE_ERR_INPUT, "from",
                      "from is not a .traineddata file with an LSTM network");
}

/* Leaves its result as last_checkpoint, and nothing else of the trainer's many files. */
static stele_status run_round(const workspace *space, int lines, stele_error *err)
{
    const stele_ocr_training *training = space->training;
    double remaining = 1 - (double)space->progress.done / training->iterations;
    g_autofree char *length = g_strdup_printf("--max_iterations=%d", lines);
    g_autofree char *rate = g_strdup_printf(
        "--learning_rate=%g", remaining * (training->from ? FINE_TUNING_RATE : FIRST_RATE));
    const char *start[2] = {"--net_spec=" NETWORK};
    if (space->progress.done > 0) {
        start[0] = "--continue_from=last_checkpoint";
    } else if (training->from) {
        start[0] = "--continue_from=base.lstm";
        start[1] = "--old_traineddata=base.traineddata";
    }
    g_autofree char *scratch = g_build_filename(space->folder, "round", NULL);
    g_autofree char *made = g_build_filename(scratch, "model_checkpoint", NULL);
    g_autofree char *kept = g_build_filename(space->folder, "last_checkpoint", NULL);
    mkdir(scratch, S_IRWXU);
    stele_status status = RUN(space, err, "lstmtraining", "--traineddata", STARTER,
                              "--train_listfile=list", "--model_output=round/model",
                              "--reset_learning_rate", rate, length, start[0], start[1]);
    if (!status) status = copy(kept, made, NULL, err);
    stele_path_empty(scratch);
    return status;
}

static stele_status train(workspace *space, stele_error *err)
{
    int total = space->training->iterations;
    int each = stele_ceil_div(total, MAX(FEWEST_ROUNDS, stele_ceil_div(total, LONGEST_ROUND)));
    g_autofree char *path = g_build_filename(space->folder, "lines.lstmf", NULL);
    stele_status status = write_text(space, "list", "lines.lstmf\n", err);
    for (space->progress = (stele_progress){"training", 0, total};
         !status && space->progress.done < total;) {
        int lines = MIN(each, total - space->progress.done);
        status = stele_lstmf_save(path, &space->maker, lines, space->watch, err);
        if (!status) status = run_round(space, lines, err);
        space->progress.done += lines;
    }
    return status;
}

/* It stays a float model, so that it can be trained further. */
static stele_status install(const workspace *space, const char *path, stele_error *err)
{
    g_autofree char *made = g_build_filename(space->folder, "model.traineddata", NULL);
    if (RUN(space, err, "lstmtraining", "--stop_training", "--continue_from=last_checkpoint",
            "--traineddata", STARTER, "--model_output=model.traineddata"))
        return err->status;
    return copy(path, made, NULL, err);
}

stele_status stele_ocr_train(const stele_ocr_training *training, const GArray *specimens,
                             const stele_watch *watch, stele_error *err)
{
    g_autofree char *path = stele_ocr_trained_path(training->name),
                    *home = g_path_get_dirname(path);
    /* There, so that a folder that cannot be written fails now and not after the work. */
    g_autofree char *folder = g_build_filename(home, ".training-XXXXXX", NULL);
    if (g_mkdir_with_parents(home, ACCESSPERMS) || !g_mkdtemp(folder))
        return stele_fail(err, STELE_ERR_IO, NULL, "cannot write in %s: %s", home,
                          g_strerror(errno));
    workspace space = {training, .folder = folder, .progress = {.stage = "preparing"},
                       .watch = watch};
    stele_line_maker_start(&space.maker, specimens, training->seed);
    stele_status status = training->from ? unpack_base(&space, err) : STELE_OK;
    if (!status) status = make_starter(&space, err);
    if (!status) status = train(&space, err);
    if (!status) status = install(&space, path, err);
    stele_line_maker_release(&space.maker);
    stele_path_empty(folder);
    remove(folder);
    return status;
}
