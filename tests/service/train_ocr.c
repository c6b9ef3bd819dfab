/* A model from `stele train ocr`, in the jobs of a daemon that was already running. */
#include <string.h>
#include <unistd.h>

#include "engine/text/ocr.h"
#include "tests/service/daemon.h"
#include "tests/support/program.h"
#include "tests/support/slab.h"

#define TRAIN(...)                                                                                 \
    RUN_STELE("train", "ocr", "slab.png", "--transcription=reading.txt", "--letters=boxes.json",   \
              "--letter-height=32", "--iterations=24", __VA_ARGS__)

static program_result train(const char *model, const char *flag)
{
    program_result result = TRAIN("--model", model, flag);
    ck_assert_msg(result.status == 0, "%s", result.err);
    return result;
}

static const char *path_of(const char *model)
{
    return keep(stele_ocr_trained_path(model));
}

START_TEST(a_trained_model_repeats_can_be_tuned_and_serves_jobs)
{
    slab_chipped();
    slab_reading("F[RAT]RI");
    slab_boxes();
    ck_assert_int_eq(chdir(scratch_path("")), 0);
    ck_assert(strstr(train("first", "--seed=0").err, "nothing was held back"));
    const char *list = "image,transcription\nslab.png,other.txt\n",
               *other = format("%s\n", read_file("reading.txt", NULL));
    scratch_write("held.csv", list, strlen(list));
    scratch_write("other.txt", other, strlen(other));
    ck_assert(strstr(train("again", "--held-back=held.csv").out, "on 56 letters of 1 held-back"));
    ck_assert(same_bytes(path_of("first"), path_of("again")));
    train("tuned", format("--from=%s", path_of("first")));
    ck_assert(!same_bytes(path_of("first"), path_of("tuned")));
    ck_assert(strstr(RUN_STELE("models", "list").out, "tuned  ocr"));

    ck_assert(!run_program(LIST("combine_tessdata", "-c", path_of("again"))).status);
    program_result refused = TRAIN("--model=more", "--from", path_of("again"));
    ck_assert_msg(refused.status == 2 && strstr(refused.err, "integer model"), "%s", refused.err);

    const char *job =
        submit(LIST("image=@slab.png", "mask=@chip.png", "reference_text=@reading.txt",
                    "method=mesa", "iterations=0", "letter_height=32", "language=tuned"));
    await_status(job, "successful");
    json_t *report = output_of(job, "report").json;
    ck_assert_str_eq(json_string_value(report_at(report, "letter_widths.language")), "tuned");
    ck_assert_str_eq(json_string_value(report_at(report, "metrics.text.language")), "tuned");
    ck_assert(json_is_number(report_at(report, "metrics.levenshtein")));
}
END_TEST

TESTS(train_ocr)
{
    tcase_add_checked_fixture(tests, set_up_service, tear_down_service);
    tcase_add_test(tests, a_trained_model_repeats_can_be_tuned_and_serves_jobs);
}
