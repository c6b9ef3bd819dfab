#include "engine/models/safetensors.h"

#include <string.h>

#if G_BYTE_ORDER != G_LITTLE_ENDIAN
#error "Stored numbers are read in place, which needs a little-endian processor."
#endif

enum { MOST_HEADER = 1 << 20 }; /* VGG's takes 3 kB. */

static const struct {
    const char *name;
    size_t size;
    uint32_t exponent; /* All ones in an infinity or a NaN. */
} types[] = {
    [STELE_STORED_F32] = {"F32", 4, 0x7F800000},
    [STELE_STORED_F16] = {"F16", 2, 0x7C00},
    [STELE_STORED_BF16] = {"BF16", 2, 0x7F80},
};

size_t stele_stored_count(const stele_stored_tensor *tensor)
{
    size_t count = 1;
    for (int axis = 0; axis < tensor->rank; axis++)
        count *= (size_t)tensor->shape[axis];
    return count;
}

size_t stele_stored_size(const stele_stored_tensor *tensor)
{
    return stele_stored_count(tensor) * types[tensor->type].size;
}

static uint32_t whole_at(const char *bytes, size_t index)
{
    uint32_t bits;
    memcpy(&bits, bytes + index * sizeof bits, sizeof bits);
    return bits;
}

static uint32_t half_at(const char *bytes, size_t index)
{
    uint16_t bits;
    memcpy(&bits, bytes + index * sizeof bits, sizeof bits);
    return bits;
}

/* With no early exit, so that it is vectorised. */
bool stele_stored_is_finite(const stele_stored_tensor *tensor)
{
    uint32_t exponent = types[tensor->type].exponent, found = 0;
    size_t count = stele_stored_count(tensor);
    if (tensor->type == STELE_STORED_F32) {
#pragma omp simd reduction(| : found)
        for (size_t i = 0; i < count; i++)
            found |= (whole_at(tensor->bytes, i) & exponent) == exponent;
    } else {
        for (size_t i = 0; i < count; i++)
            found |= (half_at(tensor->bytes, i) & exponent) == exponent;
    }
    return !found;
}

static float from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Moving the fields into place leaves only the exponent's bias to mend, subnormals included. */
static float from_half(uint32_t bits)
{
    return from_bits((bits & 0x8000) << 16 | (bits & 0x7FFF) << 13) * 0x1p112f;
}

void stele_stored_to_floats(float *values, const stele_stored_tensor *tensor)
{
    if (tensor->type == STELE_STORED_F32) {
        memcpy(values, tensor->bytes, stele_stored_size(tensor));
        return;
    }
    for (size_t i = 0, count = stele_stored_count(tensor); i < count; i++) {
        uint32_t bits = half_at(tensor->bytes, i);
        values[i] = tensor->type == STELE_STORED_F16 ? from_half(bits) : from_bits(bits << 16);
    }
}

stele_status stele_safetensors_measure(size_t *end, const void *start, uint64_t file_size,
                                       stele_error *err)
{
    uint64_t length = 0;
    if (file_size >= sizeof length) memcpy(&length, start, sizeof length);
    if (length == 0 || length > MOST_HEADER)
        return stele_fail(err, STELE_ERR_MODEL, NULL, "it is not a safetensors file");
    *end = STELE_SAFETENSORS_PREFIX + length;
    if (*end > file_size) return stele_fail(err, STELE_ERR_MODEL, NULL, "its header is cut short");
    return STELE_OK;
}

stele_status stele_safetensors_parse(stele_safetensors_header *header, const void *start,
                                     uint64_t file_size, stele_error *err)
{
    *header = (stele_safetensors_header){.file_size = file_size};
    size_t end = 0;
    stele_status status = stele_safetensors_measure(&end, start, file_size, err);
    if (status) return status;
    header->data_offset = end;
    header->entries = json_loadb((const char *)start + STELE_SAFETENSORS_PREFIX,
                                 end - STELE_SAFETENSORS_PREFIX, JSON_REJECT_DUPLICATES, NULL);
    if (!json_is_object(header->entries))
        return stele_fail(err, STELE_ERR_MODEL, NULL, "its header is not a JSON object");
    return STELE_OK;
}

void stele_safetensors_clear(stele_safetensors_header *header)
{
    json_decref(header->entries);
    *header = (stele_safetensors_header){0};
}

static bool read_type(stele_stored_tensor *tensor, const char *name)
{
    for (size_t type = 0; type < G_N_ELEMENTS(types); type++)
        if (strcmp(name, types[type].name) == 0) {
            tensor->type = (stele_stored_type)type;
            return true;
        }
    return false;
}

static bool read_shape(stele_stored_tensor *tensor, const json_t *shape)
{
    if (!json_is_array(shape) || json_array_size(shape) > STELE_STORED_MOST_RANK) return false;
    tensor->rank = (int)json_array_size(shape);
    json_int_t room = INT_MAX;
    for (int axis = 0; axis < tensor->rank; axis++) {
        json_int_t extent = json_integer_value(json_array_get(shape, (size_t)axis));
        if (extent < 1 || extent > room) return false;
        tensor->shape[axis] = (int)extent;
        room /= extent;
    }
    return true;
}

stele_status stele_safetensors_find(stele_stored_tensor *tensor,
                                    const stele_safetensors_header *header, const char *name,
                                    stele_error *err)
{
    *tensor = (stele_stored_tensor){0};
    g_strlcpy(tensor->name, name, sizeof tensor->name);
    json_t *entry = json_object_get(header->entries, name), *shape = NULL;
    if (!entry) return stele_fail(err, STELE_ERR_MODEL, NULL, "it has no tensor %s", name);

    const char *type = NULL;
    json_int_t begin = 0, end = 0;
    if (json_unpack(entry, "{s:s, s:o, s:[II!]}", "dtype", &type, "shape", &shape, "data_offsets",
                    &begin, &end) != 0 ||
        !read_shape(tensor, shape) || begin < 0 || end < begin)
        return stele_fail(err, STELE_ERR_MODEL, NULL, "its entry for %s is malformed", name);
    if (!read_type(tensor, type))
        return stele_fail(err, STELE_ERR_MODEL, NULL, "%s is not F32, F16 or BF16", name);
    if ((uint64_t)(end - begin) != stele_stored_size(tensor))
        return stele_fail(err, STELE_ERR_MODEL, NULL, "the size of %s belies its shape", name);
    if ((uint64_t)end > header->file_size - header->data_offset)
        return stele_fail(err, STELE_ERR_MODEL, NULL, "it is cut short at %s", name);
    tensor->offset = header->data_offset + (uint64_t)begin;
    return STELE_OK;
}

const char *stele_safetensors_metadata(const stele_safetensors_header *header, const char *key)
{
    const json_t *metadata = json_object_get(header->entries, "__metadata__");
    return json_string_value(json_object_get(metadata, key));
}

static json_t *describe(const stele_stored_tensor *tensor, size_t begin)
{
    json_t *shape = json_array();
    for (int axis = 0; axis < tensor->rank; axis++)
        json_array_append_new(shape, json_integer(tensor->shape[axis]));
    size_t end = begin + stele_stored_size(tensor);
    return json_pack("{s:s, s:o, s:[II]}", "dtype", types[tensor->type].name, "shape", shape,
                     "data_offsets", (json_int_t)begin, (json_int_t)end);
}

GBytes *stele_safetensors_encode(const stele_stored_tensor *tensors, int count, json_t *metadata)
{
    json_t *entries = json_pack("{s:O*}", "__metadata__", metadata);
    size_t data_size = 0;
    for (int i = 0; i < count; i++) {
        json_object_set_new(entries, tensors[i].name, describe(&tensors[i], data_size));
        data_size += stele_stored_size(&tensors[i]);
    }

    /* Spaces pad the header so that the tensors are aligned, as other readers prefer. */
    uint64_t length = (json_dumpb(entries, NULL, 0, JSON_COMPACT) + 7) / 8 * 8;
    size_t size = sizeof length + length + data_size;
    char *file = g_malloc(size), *next = mempcpy(file, &length, sizeof length);
    json_dumpb(entries, memset(next, ' ', length), length, JSON_COMPACT);
    json_decref(entries);
    next += length;
    for (int i = 0; i < count; i++)
        next = mempcpy(next, tensors[i].bytes, stele_stored_size(&tensors[i]));
    return g_bytes_new_take(file, size);
}
