/* Choosing and opening installed weights. */
#include "engine/models/models.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "engine/random.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"
#include "tests/support/weights.h"

static const char *const vgg16_file = "models/vgg16.safetensors";

static void install(GBytes *file)
{
    use_empty_models();
    scratch_write(vgg16_file, g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    g_bytes_unref(file);
}

static void install_features(const stele_features *features)
{
    install(stele_safetensors_encode(features->tensors, features->count, NULL));
}

static const stele_backbone *open_backbone(const char *name)
{
    stele_backbone *backbone = NULL;
    stele_error err = {0};
    ck_assert_msg(!stele_backbone_open(&backbone, name, &err), "%s", err.detail);
    return keep(backbone);
}

static void assert_refused(const char *cause)
{
    stele_backbone *backbone = NULL;
    stele_error err = {0};
    ck_assert_int_eq(stele_backbone_open(&backbone, "vgg16", &err), STELE_ERR_MODEL);
    ck_assert_ptr_null(backbone);
    ck_assert_msg(strstr(err.detail, "vgg16.safetensors") && strstr(err.detail, cause), "%s",
                  err.detail);
}

START_TEST(the_best_installed_backbone_is_chosen)
{
    const char *name = NULL;
    stele_error err = {0};
    use_empty_models();
    ck_assert_int_eq(stele_backbone_choose(&name, NULL, &err), STELE_ERR_MODEL);
    use_seeded_models("vgg16");
    ck_assert_int_eq(stele_backbone_choose(&name, "vgg19", &err), STELE_ERR_MODEL);
    ck_assert(!stele_backbone_choose(&name, NULL, &err) && strcmp(name, "vgg16") == 0);
    use_seeded_models("vgg19");
    ck_assert(!stele_backbone_choose(&name, NULL, &err) && strcmp(name, "vgg19") == 0);
    ck_assert(!stele_backbone_choose(&name, "vgg16", &err) && strcmp(name, "vgg16") == 0);
}
END_TEST

START_TEST(shape_and_values_come_from_the_file)
{
    const char *name = stele_backbone_names[_i];
    use_seeded_models(name);
    const stele_vgg_weights *got = &open_backbone(name)->weights;
    const stele_vgg_weights *want = keep(stele_vgg_seeded(16, _i == 0 ? 4 : 3, 1));
    ck_assert_mem_eq(got->depth, want->depth, sizeof want->depth);
    for (int block = 0; block < STELE_VGG_BLOCKS; block++)
        for (int i = 0; i < want->depth[block]; i++) {
            stele_conv_weights a = got->conv[block][i], b = want->conv[block][i];
            ck_assert(a.inputs == b.inputs && a.outputs == b.outputs);
            ck_assert_mem_eq(a.weight, b.weight, 9 * sizeof(float) * b.inputs * b.outputs);
            ck_assert_mem_eq(a.bias, b.bias, sizeof(float) * b.outputs);
        }
}
END_TEST

START_TEST(the_fifth_block_is_optional)
{
    stele_features features = seeded_features("vgg16", 1);
    features.count -= 2 * features.depth[4];
    install_features(&features);
    ck_assert_int_eq(open_backbone("vgg16")->weights.depth[3], 3);
}
END_TEST

static const struct {
    stele_stored_type type;
    uint16_t bits;
    float value;
} halves[] = {
    {STELE_STORED_F16, 0x3C00, 1},         {STELE_STORED_F16, 0xC100, -2.5f},
    {STELE_STORED_F16, 0x7BFF, 65504},     {STELE_STORED_F16, 0x0001, 0x1p-24f},
    {STELE_STORED_F16, 0xFC00, INFINITY},  {STELE_STORED_BF16, 0xC020, -2.5f},
    {STELE_STORED_BF16, 0x7F00, 0x1p127f}, {STELE_STORED_BF16, 0x7FC0, NAN},
};

START_TEST(half_precision_is_widened_exactly)
{
    stele_features features = seeded_features("vgg16", 1);
    uint16_t bias[16] = {[15] = halves[_i].bits};
    features.tensors[1].type = halves[_i].type;
    features.tensors[1].bytes = bias;
    install_features(&features);
    if (isfinite(halves[_i].value))
        ck_assert(open_backbone("vgg16")->weights.conv[0][0].bias[15] == halves[_i].value);
    else
        assert_refused("features.0.bias holds a value that is not finite");
}
END_TEST

#define WEIGHT(entry) "{\"features.0.weight\":{" entry "}}"
#define F32_ENTRY(shape, offsets)                                                                  \
    "\"dtype\":\"F32\",\"shape\":[" shape "],\"data_offsets\":[" offsets "]"

static const struct {
    const char *header, *cause;
} malformed[] = {
    {"", "not a safetensors file"},
    {"[]", "not a JSON object"},
    {"{\"a\":1,\"a\":2}", "not a JSON object"},
    {"{}", "no tensor features.0.weight"},
    {WEIGHT(""), "malformed"},
    {WEIGHT(F32_ENTRY("-1", "0,4")), "malformed"},
    {WEIGHT(F32_ENTRY("1,1,1,1,1", "0,4")), "malformed"},
    {WEIGHT(F32_ENTRY("65536,65536,65536,65536", "0,0")), "malformed"},
    {WEIGHT(F32_ENTRY("1", "-4,0")), "malformed"},
    {WEIGHT(F32_ENTRY("2", "0,4")), "shape"},
    {WEIGHT(F32_ENTRY("1", "9223372036854775803,9223372036854775807")), "cut short"},
    {WEIGHT("\"dtype\":\"I8\",\"shape\":[1],\"data_offsets\":[0,1]"), "not F32, F16 or BF16"},
};

START_TEST(a_malformed_header_is_refused)
{
    uint64_t length = strlen(malformed[_i].header);
    GString *file = g_string_new_len((const char *)&length, sizeof length);
    install(g_string_free_to_bytes(g_string_append(file, malformed[_i].header)));
    assert_refused(malformed[_i].cause);
}
END_TEST

START_TEST(another_network_is_refused)
{
    stele_features sound = seeded_features("vgg16", 1), features = seeded_features("vgg19", 1);
    install_features(&features);
    assert_refused("name it vgg19.safetensors");

    features = sound;
    features.tensors[4].shape[1] = 8;
    install_features(&features);
    assert_refused("features.5.weight is not a 3 x 3 filter of 16 channels");

    features = sound;
    features.tensors[features.count++] =
        (stele_stored_tensor){.name = "features.1.running_mean", .bytes = sound.tensors[1].bytes};
    install_features(&features);
    assert_refused("not a plain VGG's");
}
END_TEST

START_TEST(a_fetched_file_must_keep_its_hash)
{
    stele_features features = seeded_features("vgg16", 1);
    install_features(&features);
    const stele_backbone *own = open_backbone("vgg16");
    ck_assert_str_eq(own->revision, "");
    install(stele_features_encode(&features, "timm/vgg16.tv_in1k", "abc", own->sha256));
    ck_assert_str_eq(open_backbone("vgg16")->revision, "abc");

    *(float *)features.tensors[2].bytes += 1;
    install(stele_features_encode(&features, "timm/vgg16.tv_in1k", "abc", own->sha256));
    assert_refused("changed since it was fetched");
}
END_TEST

START_TEST(what_is_not_a_file_is_refused)
{
    use_empty_models();
    const char *path = scratch_path(vgg16_file);
    ck_assert_int_eq(_i == 0 ? mkdir(path, 0700) : mkfifo(path, 0600), 0);
    assert_refused("not a regular file");
}
END_TEST

/* The sanitizers watch this one for reads outside the file. */
START_TEST(a_cut_or_scrambled_file_never_passes_for_another_shape)
{
    use_seeded_models("vgg16");
    size_t size = 0;
    const char *sound = read_file(scratch_path(vgg16_file), &size);
    int header_size = (int)(strstr(sound + STELE_SAFETENSORS_PREFIX, "}}") - sound);
    stele_random random = {3};
    for (int round = 0; round < 60; round++) {
        install(g_bytes_new(sound, (size_t)stele_random_below(&random, 1 << (round % 22))));
        assert_refused("");

        char *scrambled = g_memdup2(sound, size);
        scrambled[stele_random_below(&random, header_size)] = "0129-,]}\"\xff"[round % 10];
        install(g_bytes_new_take(scrambled, size));
        stele_backbone *backbone = NULL;
        stele_error err = {0};
        if (stele_backbone_open(&backbone, "vgg16", &err))
            ck_assert_int_eq(err.status, STELE_ERR_MODEL);
        else
            ck_assert_int_eq(backbone->weights.conv[3][2].outputs, 128);
        stele_backbone_close(backbone);
    }
}
END_TEST

TESTS(models)
{
    tcase_add_test(tests, the_best_installed_backbone_is_chosen);
    tcase_add_loop_test(tests, shape_and_values_come_from_the_file, 0, STELE_BACKBONES);
    tcase_add_test(tests, the_fifth_block_is_optional);
    tcase_add_loop_test(tests, half_precision_is_widened_exactly, 0, COUNT(halves));
    tcase_add_loop_test(tests, a_malformed_header_is_refused, 0, COUNT(malformed));
    tcase_add_test(tests, another_network_is_refused);
    tcase_add_test(tests, a_fetched_file_must_keep_its_hash);
    tcase_add_loop_test(tests, what_is_not_a_file_is_refused, 0, 2);
    tcase_add_test(tests, a_cut_or_scrambled_file_never_passes_for_another_shape);
}
