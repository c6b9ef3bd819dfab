#include "api/save.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "engine/staged.h"

GBytes *stele_json_bytes(const json_t *json)
{
    char *text = json_dumps(json, JSON_INDENT(2));
    if (!text) return NULL;
    size_t length = strlen(text);
    text[length] = '\n';
    return g_bytes_new_with_free_func(text, length + 1, free, text);
}

stele_status stele_bytes_save(GBytes *bytes, const char *path, const char *role, stele_error *err)
{
    g_autoptr(GBytes) held = bytes;
    if (!held) return stele_fail_memory(err);
    return stele_staged_save(path, role, g_bytes_get_data(held, NULL), g_bytes_get_size(held), err);
}

stele_status stele_json_save(json_t *json, const char *path, const char *role, stele_error *err)
{
    json_auto_t *held = json;
    return stele_bytes_save(stele_json_bytes(held), path, role, err);
}

stele_status stele_fail_storing(const char *input, stele_error *err)
{
    stele_status status = errno == ENOSPC || errno == EDQUOT ? STELE_ERR_FULL : STELE_ERR_IO;
    return stele_fail(err, status, input, "cannot store a file: %s", g_strerror(errno));
}
