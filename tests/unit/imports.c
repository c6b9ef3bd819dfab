/* PyTorch's files, written here opcode by opcode. */
#include <stdlib.h>

#include "api/archive/zip.h"
#include "engine/models/catalogue.h"
#include "engine/models/models.h"
#include "tests/support/mock_hub.h"
#include "tests/support/program.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"
#include "tests/support/weights.h"

#define ADD(text, literal) g_string_append_len(text, literal, sizeof(literal) - 1)

enum { WIDTH = 4, STORED = 1 + WIDTH * STELE_LPIPS_TAPS };

/* All the heads are views of one storage, in which value i is i. */
static void add_heads(GString *pickle, char stride)
{
    ADD(pickle, "\x80\x02"
                "ccollections\nOrderedDict\nq\x00)Rq\x01(");
    for (int i = 0; i < STELE_LPIPS_TAPS; i++) {
        g_string_append_printf(pickle, "U\x13lin%d.model.1.weight", i);
        ADD(pickle, "ctorch._utils\n_rebuild_tensor_v2\n((U\x07storagectorch\nFloatStorage\nU\x01"
                    "7U\x03"
                    "cpu");
        g_string_append_printf(pickle, "K%ctQK%c(K\x01K%cK\x01K\x01t(K%cK%cK\x01K\x01t", STORED,
                               1 + i * WIDTH, WIDTH, WIDTH, stride);
        ADD(pickle, "\x89h\x00)RtR");
    }
    ADD(pickle, "u.");
}

static void add_values(GString *file)
{
    for (int i = 0; i < STORED; i++)
        g_string_append_len(file, (const char *)&(float){(float)i}, sizeof(float));
}

static GString *old_form(char stride)
{
    GString *file = g_string_new(NULL);
    ADD(file,
        "\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19.\x80\x02M\xe9\x03.\x80\x02}.");
    add_heads(file, stride);
    ADD(file, "\x80\x02]U\x01"
              "7a.");
    g_string_append_len(file, (const char *)&(uint64_t){STORED}, sizeof(uint64_t));
    add_values(file);
    return file;
}

static GString *zipped(const char *const paths[2], GString *const members[2])
{
    stele_zip *zip = stele_zip_new(0);
    for (int i = 0; i < 2; i++)
        ck_assert(stele_zip_begin(zip, paths[i], (int64_t)members[i]->len) &&
                  stele_zip_write(zip, members[i]->str, members[i]->len));
    ck_assert(stele_zip_finish(zip));
    char bytes[1 << 13];
    size_t size = stele_zip_take(zip, bytes, sizeof bytes);
    stele_zip_free(zip);
    return g_string_new_len(bytes, (gssize)size);
}

static GString *in_form(int form)
{
    g_autoptr(GString) old = old_form(1), pickle = g_string_new(NULL), values = g_string_new(NULL);
    add_heads(pickle, 1);
    add_values(values);
    if (form == 0) return g_steal_pointer(&old);
    if (form == 1)
        return zipped((const char *[]){"a/data.pkl", "a/data/7"}, (GString *[]){pickle, values});
    return zipped((const char *[]){"lpips/weights/v0.1/vgg.pth", "lpips/weights/v0.1/alex.pth"},
                  (GString *[]){old, old});
}

static program_result import(GString *file)
{
    g_autoptr(GString) held = file;
    use_empty_models();
    return RUN_STELE("models", "import", scratch_write("given.pth", held->str, held->len));
}

START_TEST(each_form_is_imported)
{
    ck_assert_int_eq(import(in_form(_i)).status, 0);
    stele_model model;
    stele_error err;
    ck_assert_int_eq(stele_model_open(&model, "lpips-vgg", &err), STELE_OK);
    float last[WIDTH];
    stele_stored_to_floats(last, &model.features.tensors[STELE_LPIPS_TAPS - 1]);
    ck_assert_float_eq(last[WIDTH - 1], STORED - 1);
    stele_model_close(&model);
}
END_TEST

START_TEST(a_tensor_with_gaps_is_refused)
{
    program_result run = import(old_form(2));
    ck_assert_int_eq(run.status, 2);
    ck_assert_ptr_nonnull(strstr(run.err, "given.pth: lin0.model.1.weight is not a contiguous"));
    ck_assert_int_eq(count_files(scratch_path("models")), 0);
}
END_TEST

START_TEST(a_call_in_a_pickle_is_not_made)
{
    g_autoptr(GString) pickle = g_string_new("\x80\x02"
                                             "cos\nmkdir\nX");
    const char *folder = scratch_path("made");
    g_string_append_len(pickle, (const char *)&(uint32_t){(uint32_t)strlen(folder)}, 4);
    g_string_append_printf(pickle, "%s\x85R.", folder);
    ck_assert_int_eq(
        import(zipped((const char *[]){"a/data.pkl", "a/b"}, (GString *[]){pickle, pickle})).status,
        2);
    ck_assert(!g_file_test(folder, G_FILE_TEST_EXISTS));
}
END_TEST

static stele_status convert(const char *bytes, size_t size)
{
    g_autoptr(GBytes) file = g_bytes_new(bytes, size), converted = NULL;
    const char *name = NULL;
    stele_error err;
    return stele_catalogue_convert(&converted, &name, file, "test", &err);
}

START_TEST(a_damaged_file_is_refused_or_read_but_nothing_worse)
{
    g_autoptr(GString) file = in_form(_i);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t at = 0; at < file->len; at++) {
        if (_i == 0) ck_assert_int_eq(convert(file->str, at), STELE_ERR_MODEL);
        char sound = file->str[at];
        file->str[at] = (char)g_rand_int(random);
        stele_status status = convert(file->str, file->len);
        ck_assert(status == STELE_OK || status == STELE_ERR_MODEL);
        file->str[at] = sound;
    }
}
END_TEST

START_TEST(a_download_with_another_hash_is_not_installed)
{
    mock_hub *hub = mock_hub_start();
    hub->vgg16.file = g_string_free_to_bytes(in_form(2));
    const char *url = keep(g_build_path("/", getenv("HF_ENDPOINT"), "files/vgg16", NULL));
    setenv("STELE_LPIPS_URL", url, 1);
    setenv("STELE_ALEXNET_URL", url, 1);
    const char *folder = use_seeded_models("vgg16");
    program_result run = RUN_STELE("models", "fetch", _i ? "alexnet" : "lpips");
    ck_assert_int_eq(run.status, 1);
    ck_assert_msg(strstr(run.err, "makers' hash"), "%s", run.err);
    ck_assert_int_eq(count_files(folder), 1);
}
END_TEST

TESTS(imports)
{
    tcase_add_loop_test(tests, each_form_is_imported, 0, 3);
    tcase_add_test(tests, a_tensor_with_gaps_is_refused);
    tcase_add_test(tests, a_call_in_a_pickle_is_not_made);
    tcase_add_loop_test(tests, a_damaged_file_is_refused_or_read_but_nothing_worse, 0, 2);
    tcase_add_loop_test(tests, a_download_with_another_hash_is_not_installed, 0, 2);
}
