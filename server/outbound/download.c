#include "server/outbound/download.h"

#include <glib.h>
#include <sys/stat.h>

#include "api/iiif_source.h"
#include "api/save.h"
#include "server/outbound/call.h"
#include "server/outbound/url.h"

enum {
    MOST_REDIRECTS = 5,
    STALL_SECONDS = 30,
    STALL_BYTES = 1024,
    MOST_SECONDS = 3600,
    MOST_INFO_BYTES = 1 << 20
};

typedef struct {
    stele_download *download;
    stele_call call;
    FILE *stream;
    bool too_large;
} transfer;

static size_t receive(char *bytes, size_t one, size_t size, void *context)
{
    transfer *state = context;
    state->too_large = size > state->download->room;
    if (state->too_large) return 0;
    state->download->room -= size;
    return fwrite(bytes, one, size, state->stream);
}

static int check_stop(void *context, curl_off_t to_receive, curl_off_t received, curl_off_t,
                      curl_off_t)
{
    transfer *state = context;
    state->too_large =
        to_receive > received && (uint64_t)(to_receive - received) > state->download->room;
    return state->too_large || *state->download->stop;
}

static stele_status judge(const transfer *state, CURLcode code, stele_error *err)
{
    const char *input = state->download->input;
    long status = stele_curl_status(state->call.curl);
    if (state->too_large)
        return stele_fail(err, STELE_ERR_LIMIT, input,
                          "%s takes the request past the limit on its size", input);
    if (code == CURLE_ABORTED_BY_CALLBACK)
        return stele_fail(err, STELE_ERR_UNAVAILABLE, NULL, "the service is stopping");
    if (code == CURLE_WRITE_ERROR || fflush(state->stream) != 0)
        return stele_fail_storing(input, err);
    if (code)
        return stele_fail(err, STELE_ERR_INPUT, input, "%s cannot be fetched: %s", input,
                          stele_call_failure(&state->call, code));
    if (status == 200 && ftello(state->stream) > 0) return STELE_OK;
    return stele_fail(err, STELE_ERR_INPUT, input,
                      "%s cannot be fetched: its server answered %ld%s", input, status,
                      status == 200 ? " with nothing" : "");
}

/* Sets *next, for g_free, where the reply is a redirect. */
static stele_status get_once(char **next, stele_download *download, const char *url,
                             const char *authorization, FILE *stream, stele_error *err)
{
    transfer state = {.download = download, .stream = stream};
    stele_status status =
        stele_call_open(&state.call, download->allowlist, url, download->input, err);
    if (!status) {
        CURL *curl = state.call.curl;
        if (authorization) stele_call_header(&state.call, "Authorization: %s", authorization);
        curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)MOST_SECONDS);
        curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, (long)STALL_BYTES);
        curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS);
        curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
        curl_easy_setopt(curl, CURLOPT_WRITEDATA, &state);
        curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, check_stop);
        curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &state);
        curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
        CURLcode code = curl_easy_perform(curl);
        const char *location = NULL;
        if (!code) curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &location);
        *next = g_strdup(location);
        if (!location) status = judge(&state, code, err);
    }
    stele_call_close(&state.call);
    return status;
}

/* Each step is checked as the first was. */
static stele_status get(stele_download *download, const char *url, const char *trusted_origin,
                        const char *path, stele_error *err)
{
    g_autofree char *next = g_strdup(url);
    for (int hop = 0; next; hop++) {
        if (hop > MOST_REDIRECTS)
            return stele_fail(err, STELE_ERR_INPUT, download->input,
                              "%s redirects more than %d times", download->input, MOST_REDIRECTS);
        FILE *stream = fopen(path, "wbe");
        if (!stream) return stele_fail_storing(download->input, err);
        g_autofree char *here = g_steal_pointer(&next), *origin = stele_url_origin(here);
        const char *authorization =
            g_strcmp0(origin, trusted_origin) == 0 ? download->authorization : NULL;
        stele_status status = get_once(&next, download, here, authorization, stream, err);
        fclose(stream);
        if (status) return status;
    }
    return STELE_OK;
}

stele_status stele_download_file(stele_download *download, const char *url, const char *path,
                                 stele_error *err)
{
    g_autofree char *origin = stele_url_origin(url), *picture = NULL;
    if (get(download, url, origin, path, err)) return err->status;
    struct stat file;
    bool small = stat(path, &file) == 0 && file.st_size <= MOST_INFO_BYTES;
    json_auto_t *info = small ? json_load_file(path, 0, NULL) : NULL;
    if (stele_iiif_source_find(&picture, info, download->input, err)) return err->status;
    return picture ? get(download, picture, origin, path, err) : STELE_OK;
}
