/* `stele models`, against a mock hub. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/models/models.h"
#include "tests/support/mock_hub.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"
#include "tests/support/weights.h"

#define assert_contains(text, part) ck_assert_msg(strstr(text, part), "no '%s' in: %s", part, text)

enum { CLASSIFIER_VALUES = 1 << 17 };

static mock_hub *hub;
static const char *folder;

static void start_hub(void)
{
    hub = mock_hub_start();
    folder = use_empty_models();
}

/* Deep layers first and a classifier in their midst, so that neither order nor place is assumed. */
static GBytes *hub_file(const stele_features *features)
{
    stele_stored_tensor tensors[G_N_ELEMENTS(features->tensors) + 1];
    int count = 0;
    for (int i = features->count - 1; i >= 0; i--) {
        tensors[count++] = features->tensors[i];
        if (i == 7)
            tensors[count++] =
                (stele_stored_tensor){.name = "head.fc.weight",
                                      .rank = 1,
                                      .shape = {CLASSIFIER_VALUES},
                                      .bytes = keep(g_new0(float, CLASSIFIER_VALUES))};
    }
    return stele_safetensors_encode(tensors, count, NULL);
}

static void offer(mock_repository *repository, const char *name)
{
    stele_features features = seeded_features(name, 7);
    repository->file = hub_file(&features);
}

static void assert_installed(const char *name, const char *revision)
{
    stele_features offered = seeded_features(name, 7);
    stele_error err = {0};
    char sha256[STELE_HASH_SIZE];
    ck_assert_int_eq(stele_features_check(sha256, &offered, &err), STELE_OK);
    stele_backbone *backbone = NULL;
    ck_assert_msg(!stele_backbone_open(&backbone, name, &err), "%s", err.detail);
    ck_assert_str_eq(backbone->sha256, sha256);
    ck_assert_str_eq(backbone->revision, revision);
    stele_backbone_close(backbone);
}

static program_result fetch_expecting(int status)
{
    program_result run = RUN_STELE("models", "fetch");
    ck_assert_msg(run.status == status, "exit status %d: %s", run.status, run.err);
    return run;
}

static void assert_fetch_fails(const char *cause)
{
    program_result run = fetch_expecting(1);
    assert_contains(run.err, cause);
    ck_assert_int_eq(count_files(folder), 0);
    ck_assert_int_eq(hub->vgg16.requests, 0);
}

START_TEST(fetch_takes_only_the_convolutions_and_only_once)
{
    offer(&hub->vgg19, "vgg19");
    program_result run = fetch_expecting(0);
    assert_installed("vgg19", MOCK_COMMIT);
    assert_contains(run.err, "100%");
    assert_contains(run.out, MOCK_COMMIT);
    size_t wanted = g_bytes_get_size(hub->vgg19.file) - CLASSIFIER_VALUES * sizeof(float);
    ck_assert_uint_eq(hub->vgg19.bytes_sent, wanted + STELE_SAFETENSORS_PREFIX);
    ck_assert_int_eq(count_files(folder), 1);

    hub->vgg19.requests = 0;
    fetch_expecting(0);
    ck_assert_int_eq(hub->vgg19.requests + hub->vgg16.requests, 0);
}
END_TEST

static const struct {
    hub_habit habit;
    const char *revision;
} quirks[] = {
    {HUB_IGNORES_RANGE, MOCK_COMMIT}, {HUB_REFUSES_HEAD, MOCK_COMMIT},
    {HUB_MOVES_MAIN, MOCK_COMMIT},    {HUB_DROPS_ONCE, MOCK_COMMIT},
    {HUB_NAMES_NO_COMMIT, "main"},
};

START_TEST(fetch_copes_with_a_hubs_quirks)
{
    offer(&hub->vgg19, "vgg19");
    hub->habit = quirks[_i].habit;
    fetch_expecting(0);
    assert_installed("vgg19", quirks[_i].revision);
}
END_TEST

static const struct {
    hub_habit habit;
    const char *cause;
} failures[] = {
    {HUB_DROPS_ALWAYS, "cannot download"},
    {HUB_STALLS, "Timeout"},
    {HUB_REPLACES_FILE, "changed during"},
    {HUB_SHIFTS_RANGE, "wrong range"},
    {HUB_LOOPS, "redirects"},
};

START_TEST(a_failed_download_leaves_nothing)
{
    offer(&hub->vgg19, "vgg19");
    hub->habit = failures[_i].habit;
    if (hub->habit == HUB_STALLS) setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1", 1);
    assert_fetch_fails(failures[_i].cause);
}
END_TEST

static const unsigned withholdings[] = {403, 404}, outages[] = {401, 429, 500, 503};

START_TEST(vgg16_stands_in_until_vgg19_can_be_had)
{
    hub->vgg19.status = withholdings[_i];
    offer(&hub->vgg16, "vgg16");
    program_result run = fetch_expecting(0);
    assert_contains(run.err, "Using VGG16 instead");
    assert_installed("vgg16", MOCK_COMMIT);

    hub->vgg19.requests = hub->vgg16.requests = 0;
    fetch_expecting(0);
    ck_assert_int_gt(hub->vgg19.requests, 0);
    offer(&hub->vgg19, "vgg19");
    run = fetch_expecting(0);
    assert_contains(run.out, "vgg19.safetensors (the default)");
    ck_assert_int_eq(hub->vgg16.requests, 0);
}
END_TEST

START_TEST(an_outage_does_not_change_the_network)
{
    hub->vgg19.status = outages[_i];
    offer(&hub->vgg16, "vgg16");
    assert_fetch_fails(keep(g_strdup_printf("answered %u", outages[_i])));
}
END_TEST

START_TEST(unsound_weights_are_not_installed)
{
    static const char page[] = "<html>Please sign in to this network.</html>";
    hub->vgg19.file = g_bytes_new_static(page, sizeof page);
    assert_fetch_fails("not a safetensors file");
    g_bytes_unref(hub->vgg19.file);

    offer(&hub->vgg19, "vgg16");
    assert_fetch_fails("not those of vgg19");
    g_bytes_unref(hub->vgg19.file);

    stele_features features = seeded_features("vgg19", 7);
    *(float *)features.tensors[3].bytes = NAN;
    hub->vgg19.file = hub_file(&features);
    assert_fetch_fails("features.2.bias holds a value that is not finite");
}
END_TEST

static void put_own_file(void)
{
    scratch_write("models/vgg19.safetensors", "mine", 4);
}

START_TEST(a_users_file_is_never_replaced)
{
    offer(&hub->vgg19, "vgg19");
    if (_i == 0)
        put_own_file();
    else
        hub->before_reply = put_own_file;
    program_result run = fetch_expecting(1);
    assert_contains(run.err, "cannot use vgg19.safetensors");
    ck_assert_str_eq(read_file(scratch_path("models/vgg19.safetensors"), NULL), "mine");
}
END_TEST

START_TEST(fetches_at_the_same_time_download_once)
{
    offer(&hub->vgg19, "vgg19");
    const char *both = "\"$0\" models fetch & \"$0\" models fetch && wait $!";
    ck_assert_int_eq(
        run_program((const char *[]){"sh", "-c", both, built_path("stele"), NULL}).status, 0);
    assert_installed("vgg19", MOCK_COMMIT);
    ck_assert_uint_lt(hub->vgg19.bytes_sent, g_bytes_get_size(hub->vgg19.file));
    ck_assert_int_eq(count_files(folder), 1);
}
END_TEST

START_TEST(a_named_model_has_no_stand_in)
{
    offer(&hub->vgg16, "vgg16");
    ck_assert_int_eq(RUN_STELE("models", "fetch", "vgg19").status, 1);
    ck_assert_int_eq(RUN_STELE("models", "list").status, 1);
    ck_assert_int_eq(RUN_STELE("models", "fetch", "vgg16").status, 0);
    ck_assert_int_eq(RUN_STELE("models", "list").status, 0);
}
END_TEST

START_TEST(wrong_words_are_refused)
{
    ck_assert_int_eq(RUN_STELE("models", "fetch", "../vgg16").status, 2);
    ck_assert_int_eq(RUN_STELE("models", "list", "vgg16").status, 2);
    ck_assert_int_eq(RUN_STELE("models", "fech").status, 2);
    setenv("HF_ENDPOINT", "file:///", 1);
    program_result run = fetch_expecting(2);
    assert_contains(run.err, "HF_ENDPOINT");
}
END_TEST

TESTS(fetch)
{
    tcase_add_checked_fixture(tests, start_hub, NULL);
    tcase_add_test(tests, fetch_takes_only_the_convolutions_and_only_once);
    tcase_add_loop_test(tests, fetch_copes_with_a_hubs_quirks, 0, COUNT(quirks));
    tcase_add_loop_test(tests, a_failed_download_leaves_nothing, 0, COUNT(failures));
    tcase_add_loop_test(tests, vgg16_stands_in_until_vgg19_can_be_had, 0, COUNT(withholdings));
    tcase_add_loop_test(tests, an_outage_does_not_change_the_network, 0, COUNT(outages));
    tcase_add_test(tests, unsound_weights_are_not_installed);
    tcase_add_loop_test(tests, a_users_file_is_never_replaced, 0, 2);
    tcase_add_test(tests, fetches_at_the_same_time_download_once);
    tcase_add_test(tests, a_named_model_has_no_stand_in);
    tcase_add_test(tests, wrong_words_are_refused);
}
