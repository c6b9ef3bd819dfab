#include "server/cli/models/published.h"
#include "engine/hash.h"

#include <stdio.h>

#include "server/cli/models/hub.h"

typedef struct {
    GString *bytes;
    size_t most;
} arrival;

static size_t receive(char *bytes, size_t, size_t size, void *context)
{
    arrival *file = context;
    if (file->bytes->len + size > file->most) return 0;
    g_string_append_len(file->bytes, bytes, (gssize)size);
    return size;
}

stele_status stele_published_fetch(GBytes **out, const stele_published *file, stele_error *err)
{
    *out = NULL;
    const char *mirror = g_getenv(file->variable), *url = mirror && *mirror ? mirror : file->url;
    g_autofree char *name = g_path_get_basename(file->url);
    CURL *curl = stele_hub_client(url);
    if (!curl) return stele_fail_memory(err);
    arrival got = {g_string_new(NULL), (size_t)file->most_megabytes << 20};
    fprintf(stderr, "Fetching %s\n", name);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &got);
    char cause[CURL_ERROR_SIZE] = "";
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause);
    CURLcode code = curl_easy_perform(curl);
    curl_easy_cleanup(curl);

    g_autoptr(GBytes) bytes = g_string_free_to_bytes(got.bytes);
    if (code && code != CURLE_WRITE_ERROR)
        return stele_fail(err, STELE_ERR_IO, NULL, "cannot download %s: %s", name, cause);
    char sha256[STELE_HASH_SIZE];
    if (stele_hash_bytes(sha256, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), err))
        return err->status;
    if (!g_str_has_prefix(sha256, file->sha256))
        return stele_fail(err, STELE_ERR_MODEL, NULL, "what came as %s has not its makers' hash",
                          name);
    *out = g_steal_pointer(&bytes);
    return STELE_OK;
}
