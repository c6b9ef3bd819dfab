/* `stele doctor`. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/program.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"
#include "tests/support/weights.h"

static void assert_verdict(int status, const char *words)
{
    program_result run = RUN_STELE("doctor");
    ck_assert_msg(run.status == status && strstr(run.out, words), "%d: %s", run.status, run.out);
}

START_TEST(a_working_machine_passes)
{
    use_seeded_models("vgg16");
    assert_verdict(0, "self-check passed");
}
END_TEST

START_TEST(absent_or_broken_weights_are_a_fault)
{
    use_empty_models();
    assert_verdict(1, "stele models fetch");
    use_seeded_models("vgg16");
    scratch_write("models/vgg19.safetensors", "", 0);
    assert_verdict(1, "cannot use vgg19.safetensors");
}
END_TEST

START_TEST(an_absent_language_is_a_fault)
{
    setenv("TESSDATA_PREFIX", use_seeded_models("vgg16"), 1);
    assert_verdict(1, "tesseract-ocr-grc");
}
END_TEST

TESTS(doctor)
{
    tcase_add_test(tests, a_working_machine_passes);
    tcase_add_test(tests, absent_or_broken_weights_are_a_fault);
    tcase_add_test(tests, an_absent_language_is_a_fault);
}
