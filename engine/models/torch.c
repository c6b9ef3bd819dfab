#include "engine/models/torch.h"

#include <string.h>

#include "engine/models/pickle.h"
#include "engine/models/unzip.h"

enum {
    MOST_TENSORS = 128,
    MOST_PICKLE = 1 << 22,
    OLD_PICKLES =
        5, /* A magic number, a version, the machine, the tensors, their storages' keys. */
};

static bool begins(GBytes *file, const char *signature)
{
    size_t size = 0, length = strlen(signature);
    const char *bytes = g_bytes_get_data(file, &size);
    return size >= length && memcmp(bytes, signature, length) == 0;
}

static bool is_zip(GBytes *file)
{
    return begins(file, "PK\3\4");
}

bool stele_torch_detect(GBytes *file)
{
    return is_zip(file) || begins(file, "\x80\x02\x8a\x0a\x6c\xfc\x9c\x46");
}

/* In the old form, each storage follows the pickles as its length in values, and then those. */
static stele_status cut_storages(GHashTable *storages, const stele_pickle *found, GBytes *file,
                                 size_t offset, stele_error *err)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < found->storages->len; i++) {
        stele_storage *storage = &g_array_index(found->storages, stele_storage, i);
        g_hash_table_insert(by_key, storage->key, storage);
    }
    for (unsigned i = 0; i < found->listed->len; i++) {
        const stele_storage *storage = g_hash_table_lookup(by_key, found->listed->pdata[i]);
        uint64_t count = 0;
        const void *stated = g_bytes_get_region(file, sizeof count, offset, 1);
        if (!storage || !stated) break;
        memcpy(&count, stated, sizeof count);
        offset += sizeof count;
        size_t each = storage->type < 0 ? 8 : storage->type == STELE_STORED_F32 ? 4 : 2;
        if (!g_bytes_get_region(file, each, offset, count))
            return stele_fail(err, STELE_ERR_MODEL, NULL, "it is cut short");
        g_hash_table_insert(storages, found->listed->pdata[i],
                            g_bytes_new_from_bytes(file, offset, each * count));
        offset += each * count;
    }
    return STELE_OK;
}

static stele_status read_old(stele_pickle *found, GHashTable *storages, GBytes *file,
                             stele_error *err)
{
    size_t offset = 0;
    for (int i = 0; i < OLD_PICKLES; i++)
        if (stele_pickle_read(found, file, &offset, err)) return err->status;
    return cut_storages(storages, found, file, offset, err);
}

static stele_status read_zipped(stele_pickle *found, GBytes *file, stele_error *err)
{
    size_t offset = 0;
    g_autoptr(GBytes) pickle = stele_unzip(file, "/data.pkl", MOST_PICKLE);
    if (pickle) return stele_pickle_read(found, pickle, &offset, err);
    return stele_fail(err, STELE_ERR_MODEL, NULL,
                      "it is a zip file, but no whole one of PyTorch's");
}

/* Points a tensor at its bytes. *room is how many may yet be unpacked or copied. */
static stele_status locate(stele_pickled *each, size_t *room, GHashTable *storages, GBytes *file,
                           stele_error *err)
{
    stele_stored_tensor *tensor = &each->tensor;
    if (!each->usable)
        return stele_fail(err, STELE_ERR_MODEL, NULL, "%s is not a contiguous tensor of floats",
                          tensor->name);
    GBytes *storage = g_hash_table_lookup(storages, each->storage.key);
    if (!storage && is_zip(file)) {
        g_autofree char *ending = g_strconcat("/data/", each->storage.key, NULL);
        storage = stele_unzip(file, ending, *room);
        if (storage) g_hash_table_insert(storages, each->storage.key, storage);
        if (storage) *room -= g_bytes_get_size(storage);
    }
    size_t size = stele_stored_size(tensor), count = stele_stored_count(tensor);
    if (storage && tensor->offset <= INT_MAX && size <= *room)
        tensor->bytes = g_bytes_get_region(storage, size, tensor->offset * (size / count), 1);
    if (!tensor->bytes)
        return stele_fail(err, STELE_ERR_MODEL, NULL, "it is cut short at %s", tensor->name);
    *room -= size;
    return STELE_OK;
}

static stele_status encode(GBytes **out, const stele_pickle *found, GHashTable *storages,
                           GBytes *file, const char *wanted, stele_error *err)
{
    stele_stored_tensor tensors[MOST_TENSORS];
    int count = 0;
    size_t room = 3 * g_bytes_get_size(file);
    g_autoptr(GRegex) pattern = g_regex_new(wanted, 0, 0, NULL);
    for (unsigned i = 0; i < found->tensors->len; i++) {
        stele_pickled *each = &g_array_index(found->tensors, stele_pickled, i);
        if (!g_regex_match(pattern, each->tensor.name, 0, NULL)) continue;
        if (count == MOST_TENSORS)
            return stele_fail(err, STELE_ERR_MODEL, NULL, "it has too many layers");
        if (locate(each, &room, storages, file, err)) return err->status;
        tensors[count++] = each->tensor;
    }
    *out = stele_safetensors_encode(tensors, count, NULL);
    return STELE_OK;
}

stele_status stele_torch_convert(GBytes **out, GBytes *file, const char *wanted, stele_error *err)
{
    *out = NULL;
    g_autoptr(GArray) tensors = g_array_new(FALSE, FALSE, sizeof(stele_pickled));
    g_autoptr(GArray) referred = g_array_new(FALSE, FALSE, sizeof(stele_storage));
    g_autoptr(GPtrArray) listed = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) storages =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_bytes_unref);
    stele_pickle found = {tensors, referred, listed};
    stele_status status =
        is_zip(file) ? read_zipped(&found, file, err) : read_old(&found, storages, file, err);
    return status ? status : encode(out, &found, storages, file, wanted, err);
}
