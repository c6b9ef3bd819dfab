#include "tests/support/weights.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/scratch.h"

static void add_convolution(stele_features *features, int layer, const stele_conv_weights *conv)
{
    stele_stored_tensor *weight = &features->tensors[features->count], *bias = weight + 1;
    *weight = (stele_stored_tensor){
        .rank = 4, .shape = {conv->outputs, conv->inputs, 3, 3}, .bytes = conv->weight};
    *bias = (stele_stored_tensor){.rank = 1, .shape = {conv->outputs}, .bytes = conv->bias};
    snprintf(weight->name, sizeof weight->name, "features.%d.weight", layer);
    snprintf(bias->name, sizeof bias->name, "features.%d.bias", layer);
    features->count += 2;
}

stele_features seeded_features(const char *name, uint64_t seed)
{
    int depth = strcmp(name, "vgg19") == 0 ? 4 : 3;
    const stele_vgg_weights *weights = keep(stele_vgg_seeded(STELE_VGG_WIDTH_STEP, depth, seed));
    ck_assert_ptr_nonnull(weights);
    const stele_conv_weights *last = &weights->conv[STELE_VGG_BLOCKS - 1][depth - 1];

    stele_features features = {.depth = {2, 2, depth, depth, depth}};
    for (int block = 0, layer = 0; block < STELE_FEATURE_BLOCKS; block++, layer++)
        for (int i = 0; i < features.depth[block]; i++, layer += 2)
            add_convolution(&features, layer,
                            block < STELE_VGG_BLOCKS ? &weights->conv[block][i] : last);
    return features;
}

const char *use_empty_models(void)
{
    const char *folder = scratch_path("models");
    ck_assert_int_eq(g_mkdir_with_parents(folder, 0777), 0);
    setenv("STELE_MODELS", folder, 1);
    return folder;
}

const char *use_seeded_models(const char *name)
{
    stele_features features = seeded_features(name, 1);
    GBytes *file = stele_safetensors_encode(features.tensors, features.count, NULL);
    scratch_write(keep(g_strdup_printf("models/%s.safetensors", name)),
                  g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    g_bytes_unref(file);
    return use_empty_models();
}
