#include "server/cli/models/hub.h"

#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "server/transfers.h"

enum { STALL_SECONDS = 30, MOST_REDIRECTS = 10, MOST_ATTEMPTS = 4 };

typedef struct {
    stele_hub_file *file;
    char *next;        /* Where the next wanted byte goes... */
    uint64_t offset;   /* ...and where it lies in the file. */
    size_t remaining;  /* Wanted bytes still to come. */
    uint64_t position; /* Where the reply's next byte lies in the file. */
    bool begun;
    const char *fault; /* Why we broke off a reply, or NULL. */
} transfer;

static const char *endpoint(void)
{
    const char *chosen = getenv("HF_ENDPOINT");
    return chosen && *chosen ? chosen : "https://huggingface.co";
}

static long stall_seconds(void)
{
    const char *text = getenv("HF_HUB_DOWNLOAD_TIMEOUT");
    long seconds = text ? strtol(text, NULL, 10) : 0;
    return seconds > 0 ? seconds : STALL_SECONDS;
}

static bool is_pinned(const stele_hub_file *file)
{
    return strcmp(file->revision, "main") != 0;
}

/* The hub names the commit in its redirect, and the file server after it does not. */
static void pin_revision(stele_hub_file *file)
{
    for (int hop = 0; hop <= MOST_REDIRECTS && !is_pinned(file); hop++) {
        const char *commit = stele_curl_header(file->curl, "X-Repo-Commit", hop);
        if (g_regex_match_simple("^[0-9a-f]{40}$", commit, 0, 0))
            g_strlcpy(file->revision, commit, sizeof file->revision);
    }
}

static CURLcode request(stele_hub_file *file)
{
    const char *slash = g_str_has_suffix(endpoint(), "/") ? "" : "/";
    char *url = g_strdup_printf("%s%s%s/resolve/%s/%s", endpoint(), slash, file->repository,
                                file->revision, file->name);
    curl_easy_setopt(file->curl, CURLOPT_URL, url);
    g_free(url);
    CURLcode code = curl_easy_perform(file->curl);
    pin_revision(file);
    return code;
}

/* A server that ignores Range answers 200 and starts from the file's first byte. */
static const char *begin_reply(transfer *state)
{
    stele_hub_file *file = state->file;
    bool partial = stele_curl_status(file->curl) == 206;
    const char *range = stele_curl_header(file->curl, "Content-Range", -1),
               *total = strchr(range, '/');
    if (partial && !(g_str_has_prefix(range, "bytes ") && total)) return "its reply names no range";
    state->position = partial ? strtoull(range + strlen("bytes "), NULL, 10) : 0;
    if (state->position > state->offset) return "it sent the wrong range";

    uint64_t size = strtoull(
        partial ? total + 1 : stele_curl_header(file->curl, "Content-Length", -1), NULL, 10);
    if (!size) size = UINT64_MAX;
    char etag[sizeof file->etag];
    g_strlcpy(etag, stele_curl_header(file->curl, "ETag", -1), sizeof etag);
    bool same = size == file->size && (is_pinned(file) || strcmp(etag, file->etag) == 0);
    if (file->size && !same) return "the file changed during the download";
    file->size = size;
    memcpy(file->etag, etag, sizeof etag);
    return NULL;
}

/* Returning less than `size` breaks off the reply. */
static size_t receive(char *bytes, size_t, size_t size, void *context)
{
    transfer *state = context;
    if (!state->begun) state->fault = begin_reply(state);
    state->begun = true;
    if (state->fault) return 0;

    size_t skipped = MIN(size, state->offset - state->position);
    size_t taken = MIN(size - skipped, state->remaining);
    state->next = mempcpy(state->next, bytes + skipped, taken);
    state->position += skipped + taken;
    state->offset += taken;
    state->remaining -= taken;
    if (state->file->arrived) state->file->arrived(state->file->context, taken);
    return skipped + taken;
}

static stele_status fail_request(const stele_hub_file *file, const char *cause, stele_error *err)
{
    return stele_fail(err, STELE_ERR_IO, NULL, "cannot download %s from the hub: %s",
                      file->repository, cause);
}

CURL *stele_hub_client(const char *url)
{
    CURL *curl = stele_curl_new();
    if (!curl) return NULL;
    if (!g_str_has_prefix(url, "http://")) curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "https");
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, (long)MOST_REDIRECTS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1024L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, stall_seconds());
    return curl;
}

stele_status stele_hub_open(stele_hub_file *file, const char *repository, const char *name,
                            stele_error *err)
{
    *file = (stele_hub_file){.repository = repository, .name = name, .revision = "main"};
    if (!g_str_has_prefix(endpoint(), "http://") && !g_str_has_prefix(endpoint(), "https://"))
        return stele_fail(err, STELE_ERR_OPTION, "HF_ENDPOINT",
                          "HF_ENDPOINT must begin with https:// or http://");
    CURL *curl = file->curl = stele_hub_client(endpoint());
    if (!curl) return stele_fail_memory(err);

    /* Some caches name the commit only in reply to HEAD. Whatever its status, GET will decide. */
    curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
    CURLcode code = request(file);
    if (code) return fail_request(file, curl_easy_strerror(code), err);
    curl_easy_setopt(curl, CURLOPT_HTTPGET, 1L);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    return STELE_OK;
}

static CURLcode request_rest(transfer *state)
{
    char range[48];
    snprintf(range, sizeof range, "%" PRIu64 "-%" PRIu64, state->offset,
             state->offset + state->remaining - 1);
    curl_easy_setopt(state->file->curl, CURLOPT_RANGE, range);
    curl_easy_setopt(state->file->curl, CURLOPT_WRITEDATA, state);
    state->begun = false;
    return request(state->file);
}

stele_status stele_hub_read(stele_hub_file *file, void *buffer, uint64_t offset, size_t size,
                            stele_error *err)
{
    transfer state = {.file = file, .next = buffer, .offset = offset, .remaining = size};
    CURLcode code = CURLE_OK;
    /* A reply that broke off after bringing something is resumed. */
    for (int attempt = 0; attempt < MOST_ATTEMPTS && state.remaining; attempt++) {
        size_t before = state.remaining;
        code = request_rest(&state);
        if (state.remaining == before) break;
    }
    if (!state.remaining) return STELE_OK;

    if (state.fault) return fail_request(file, state.fault, err);
    if (code != CURLE_HTTP_RETURNED_ERROR)
        return fail_request(file, code ? curl_easy_strerror(code) : "the file ends early", err);
    long answer = stele_curl_status(file->curl);
    file->withheld = answer == 403 || answer == 404;
    return stele_fail(err, STELE_ERR_IO, NULL, "the hub answered %ld for %s", answer,
                      file->repository);
}

void stele_hub_close(stele_hub_file *file)
{
    curl_easy_cleanup(file->curl);
    file->curl = NULL;
}
