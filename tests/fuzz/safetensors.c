/* Weights: every tensor that the header admits must be readable. */
#include "engine/models/safetensors.h"
#include "tests/fuzz/fuzz.h"

static void read_tensors(const stele_safetensors_header *header, const uint8_t *data)
{
    const char *name = NULL;
    json_t *entry = NULL;
    json_object_foreach(header->entries, name, entry)
    {
        stele_error err;
        stele_stored_tensor tensor;
        if (!fuzz_accepted(stele_safetensors_find(&tensor, header, name, &err), &err)) continue;
        tensor.bytes = data + tensor.offset;
        float *values = g_new(float, stele_stored_count(&tensor));
        if (stele_stored_is_finite(&tensor)) stele_stored_to_floats(values, &tensor);
        g_free(values);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stele_error err;
    stele_safetensors_header header = {0};
    if (fuzz_accepted(stele_safetensors_parse(&header, data, size, &err), &err))
        read_tensors(&header, data);
    stele_safetensors_clear(&header);
    return 0;
}
