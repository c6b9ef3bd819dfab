#include "engine/models/catalogue.h"

#include <string.h>

#include "engine/models/torch.h"

const stele_alexnet_layer stele_alexnet_layers[STELE_LPIPS_TAPS] = {
    {0, 11, 4, 2, false}, {3, 5, 1, 2, true},   {6, 3, 1, 1, true},
    {8, 3, 1, 1, false},  {10, 3, 1, 1, false},
};

/* One row of weights for each tap. Only AlexNet gets narrower on the way. */
static stele_status find_heads(const char **name, stele_features *features,
                               const stele_safetensors_header *header, stele_error *err)
{
    if (json_object_get(header->entries, "lin5.model.1.weight"))
        return stele_fail(err, STELE_ERR_MODEL, NULL, "it has more heads than VGG16 or AlexNet");
    for (; features->count < STELE_LPIPS_TAPS; features->count++) {
        stele_stored_tensor *head = &features->tensors[features->count];
        g_autofree char *key = g_strdup_printf("lin%d.model.1.weight", features->count);
        if (stele_safetensors_find(head, header, key, err)) return err->status;
        if (head->rank != 4 || (size_t)head->shape[1] != stele_stored_count(head))
            return stele_fail(err, STELE_ERR_MODEL, NULL, "%s is not one row of weights", key);
    }
    *name =
        features->tensors[3].shape[1] < features->tensors[2].shape[1] ? "lpips-alex" : "lpips-vgg";
    return STELE_OK;
}

static bool is_alexnet(const stele_safetensors_header *header)
{
    stele_stored_tensor first;
    stele_error err;
    return !stele_safetensors_find(&first, header, "features.0.weight", &err) &&
           first.shape[2] == stele_alexnet_layers[0].kernel;
}

stele_status stele_catalogue_find(const char **name, stele_features *features,
                                  const stele_safetensors_header *header, stele_error *err)
{
    *features = (stele_features){0};
    if (json_object_get(header->entries, "lin0.model.1.weight"))
        return find_heads(name, features, header, err);
    if (!is_alexnet(header)) {
        stele_status status = stele_features_find(features, header, err);
        *name = stele_features_network(features, STELE_VGG_BLOCKS);
        return status;
    }
    *name = "alexnet";
    stele_status status = STELE_OK;
    for (int i = 0; !status && i < STELE_LPIPS_TAPS; i++)
        status = stele_features_add(features, header, stele_alexnet_layers[i].layer,
                                    stele_alexnet_layers[i].kernel, err);
    return status;
}

static stele_status repack(GBytes **out, const char **name, GBytes *file, const char *origin,
                           stele_error *err)
{
    const char *bytes = g_bytes_get_data(file, NULL);
    stele_safetensors_header header;
    stele_features features;
    char sha256[STELE_HASH_SIZE];
    stele_status status = stele_safetensors_parse(&header, bytes, g_bytes_get_size(file), err);
    if (!status) status = stele_catalogue_find(name, &features, &header, err);
    if (!status && !*name)
        status = stele_fail(err, STELE_ERR_MODEL, NULL, "it is a VGG, but not VGG16 or VGG19");
    for (int i = 0; !status && i < features.count; i++)
        features.tensors[i].bytes = bytes + features.tensors[i].offset;
    if (!status) status = stele_features_check(sha256, &features, err);
    if (!status) *out = stele_features_encode(&features, origin, "", sha256);
    stele_safetensors_clear(&header);
    return status;
}

stele_status stele_catalogue_convert(GBytes **out, const char **name, GBytes *file,
                                     const char *origin, stele_error *err)
{
    *out = NULL;
    if (!stele_torch_detect(file)) return repack(out, name, file, origin, err);
    g_autoptr(GBytes) converted = NULL;
    if (stele_torch_convert(&converted, file, "^(features\\.|lin\\d)", err)) return err->status;
    return repack(out, name, converted, origin, err);
}
