#include "engine/models/checkpoint.h"

#include <stdlib.h>
#include <string.h>

#include "engine/models/safetensors.h"

struct stele_checkpoint {
    GBytes *file;
    stele_safetensors_header header;
};

/* Every set lists its steps under one name. */
static stele_status add_tensor(GArray *tensors, const stele_array *array, stele_error *err)
{
    for (guint i = 0; i < tensors->len; i++)
        if (g_str_equal(g_array_index(tensors, stele_stored_tensor, i).name, array->name))
            return STELE_OK;
    stele_stored_tensor tensor = {
        .type = STELE_STORED_F32, .rank = array->rank, .bytes = array->values};
    g_strlcpy(tensor.name, array->name, sizeof tensor.name);
    memcpy(tensor.shape, array->shape, sizeof array->shape);
    g_array_append_val(tensors, tensor);
    /* Or a run that diverged in its last step would replace a good checkpoint. */
    if (stele_stored_is_finite(&tensor)) return STELE_OK;
    return stele_fail(err, STELE_ERR_MODEL, NULL, "training diverged: %s is no longer finite",
                      array->name);
}

stele_status stele_checkpoint_encode(GBytes **out, stele_parameters *const *sets,
                                     stele_listing listing, json_t *metadata, stele_error *err)
{
    *out = NULL;
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func(free);
    g_autoptr(GArray) tensors = g_array_new(FALSE, FALSE, sizeof(stele_stored_tensor));
    for (; *sets; sets++) {
        stele_array *array = NULL;
        if (stele_parameters_list(&array, *sets, listing, err)) return err->status;
        for (g_ptr_array_add(lists, array); array->values; array++)
            if (add_tensor(tensors, array, err)) return err->status;
    }
    *out =
        stele_safetensors_encode((stele_stored_tensor *)tensors->data, (int)tensors->len, metadata);
    return STELE_OK;
}

stele_status stele_checkpoint_load(stele_checkpoint **out, char *sha256, const char *path,
                                   stele_error *err)
{
    *out = NULL;
    g_autoptr(GMappedFile) mapping = g_mapped_file_new(path, FALSE, NULL);
    if (!mapping) return stele_fail(err, STELE_ERR_MODEL, NULL, "the weights cannot be read");
    stele_checkpoint *checkpoint = *out = g_new0(stele_checkpoint, 1);
    checkpoint->file = g_mapped_file_get_bytes(mapping);
    size_t size = 0;
    const void *bytes = g_bytes_get_data(checkpoint->file, &size);
    stele_status status = stele_safetensors_parse(&checkpoint->header, bytes, size, err);
    if (!status && sha256) status = stele_hash_bytes(sha256, bytes, size, err);
    if (status) g_clear_pointer(out, stele_checkpoint_close);
    return status;
}

void stele_checkpoint_close(stele_checkpoint *checkpoint)
{
    if (!checkpoint) return;
    stele_safetensors_clear(&checkpoint->header);
    g_bytes_unref(checkpoint->file);
    g_free(checkpoint);
}

const char *stele_checkpoint_metadata(const stele_checkpoint *checkpoint, const char *key)
{
    return stele_safetensors_metadata(&checkpoint->header, key);
}

static stele_status read_array(void *context, const stele_array *array, stele_error *err)
{
    const stele_checkpoint *checkpoint = context;
    if (!json_object_get(checkpoint->header.entries, array->name)) return STELE_ERR_ABSENT;
    stele_stored_tensor tensor;
    stele_status status = stele_safetensors_find(&tensor, &checkpoint->header, array->name, err);
    if (status) return status;
    if (tensor.rank != array->rank ||
        memcmp(tensor.shape, array->shape, array->rank * sizeof *array->shape) != 0)
        return stele_fail(err, STELE_ERR_MODEL, NULL,
                          "the shape of %s in the weights does not fit the network", array->name);
    tensor.bytes = (const char *)g_bytes_get_data(checkpoint->file, NULL) + tensor.offset;
    if (!stele_stored_is_finite(&tensor))
        return stele_fail(err, STELE_ERR_MODEL, NULL, "%s holds a value that is not finite",
                          array->name);
    stele_stored_to_floats(array->values, &tensor);
    return STELE_OK;
}

stele_array_source stele_checkpoint_source(stele_checkpoint *checkpoint)
{
    return (stele_array_source){read_array, checkpoint};
}
