#include "engine/models/features.h"

#include <stdio.h>
#include <string.h>

enum { MOST_WIDTH = 1024 }; /* Twice VGG's widest. */

static const struct {
    const char *name;
    int depth[STELE_FEATURE_BLOCKS];
} networks[] = {
    {"vgg19", {2, 2, 4, 4, 4}},
    {"vgg16", {2, 2, 3, 3, 3}},
};

typedef struct {
    char text[32];
} tensor_name;

static tensor_name name_of(int layer, const char *part)
{
    tensor_name name;
    snprintf(name.text, sizeof name.text, "features.%d.%s", layer, part);
    return name;
}

static bool has_layer(const stele_safetensors_header *header, int layer)
{
    return json_object_get(header->entries, name_of(layer, "weight").text) != NULL;
}

stele_status stele_features_add(stele_features *features, const stele_safetensors_header *header,
                                int layer, int kernel, stele_error *err)
{
    stele_stored_tensor *weight = &features->tensors[features->count], *bias = weight + 1;
    int inputs = features->count ? features->tensors[features->count - 1].shape[0] : 3;
    stele_status status =
        stele_safetensors_find(weight, header, name_of(layer, "weight").text, err);
    if (status) return status;
    status = stele_safetensors_find(bias, header, name_of(layer, "bias").text, err);
    if (status) return status;

    int outputs = weight->shape[0];
    if (memcmp(weight->shape, (int[]){outputs, inputs, kernel, kernel}, sizeof weight->shape) != 0)
        return stele_fail(err, STELE_ERR_MODEL, NULL, "%s is not a %d x %d filter of %d channels",
                          weight->name, kernel, kernel, inputs);
    if (outputs % STELE_VGG_WIDTH_STEP != 0 || outputs > MOST_WIDTH)
        return stele_fail(err, STELE_ERR_MODEL, NULL,
                          "%s has %d outputs, not a multiple of %d up to %d", weight->name, outputs,
                          STELE_VGG_WIDTH_STEP, MOST_WIDTH);
    if (bias->rank != 1 || bias->shape[0] != outputs)
        return stele_fail(err, STELE_ERR_MODEL, NULL, "%s does not hold %d values", bias->name,
                          outputs);
    features->count += 2;
    return STELE_OK;
}

static int count_entries(const stele_safetensors_header *header, const char *prefix)
{
    int count = 0;
    for (void *at = json_object_iter(header->entries); at;
         at = json_object_iter_next(header->entries, at))
        count += g_str_has_prefix(json_object_iter_key(at), prefix);
    return count;
}

/* Layers are numbered through ReLUs and poolings too, so a skipped number ends a block. */
stele_status stele_features_find(stele_features *features, const stele_safetensors_header *header,
                                 stele_error *err)
{
    *features = (stele_features){0};
    for (int block = 0, layer = 0; block < STELE_FEATURE_BLOCKS; block++, layer++) {
        if (block >= STELE_VGG_BLOCKS && !has_layer(header, layer)) break;
        do {
            stele_status status = stele_features_add(features, header, layer, 3, err);
            if (status) return status;
            layer += 2;
        } while (++features->depth[block] < STELE_VGG_MOST_DEPTH && has_layer(header, layer));
    }
    if (count_entries(header, "features.") != features->count)
        return stele_fail(err, STELE_ERR_MODEL, NULL,
                          "its layers are not a plain VGG's: some are extra or missing");
    return STELE_OK;
}

const char *stele_features_network(const stele_features *features, int blocks)
{
    for (size_t i = 0; i < G_N_ELEMENTS(networks); i++)
        if (memcmp(features->depth, networks[i].depth, (size_t)blocks * sizeof(int)) == 0)
            return networks[i].name;
    return NULL;
}

stele_status stele_features_check(char sha256[STELE_HASH_SIZE], const stele_features *features,
                                  stele_error *err)
{
    stele_hash *hash = stele_hash_new();
    if (!hash) return stele_fail_memory(err);
    const stele_stored_tensor *bad = NULL;
    for (int i = 0; !bad && i < features->count; i++) {
        const stele_stored_tensor *tensor = &features->tensors[i];
        stele_hash_add(hash, tensor->bytes, stele_stored_size(tensor));
        if (!stele_stored_is_finite(tensor)) bad = tensor;
    }
    stele_hash_finish(hash, sha256);
    stele_hash_free(hash);
    if (!bad) return STELE_OK;
    return stele_fail(err, STELE_ERR_MODEL, NULL, "%s holds a value that is not finite", bad->name);
}

GBytes *stele_features_encode(const stele_features *features, const char *repository,
                              const char *revision, const char *sha256)
{
    json_t *metadata = json_pack("{s:s, s:s, s:s}", "stele.repository", repository,
                                 "stele.revision", revision, "stele.sha256", sha256);
    GBytes *file = stele_safetensors_encode(features->tensors, features->count, metadata);
    json_decref(metadata);
    return file;
}

const char *stele_features_recorded_revision(const stele_safetensors_header *header)
{
    return stele_safetensors_metadata(header, "stele.revision");
}

const char *stele_features_recorded_sha256(const stele_safetensors_header *header)
{
    return stele_safetensors_metadata(header, "stele.sha256");
}
