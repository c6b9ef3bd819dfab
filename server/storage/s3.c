#include "server/storage/s3.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "api/save.h"
#include "server/transfers.h"

enum { STALL_SECONDS = 30, TRIES = 3, RETRY_WITHIN_SECONDS = 5, RETRY_MICROSECONDS = 100000 };

static const char EMPTY_HASH[] = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

struct stele_s3 {
    char *base, *signature;
    const char *key, *secret, *token;
    GAsyncQueue *handles; /* Idle ones, each with its open connection. */
};

static const char *variable(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

/* Debian 12's libcurl signs a path without escaping it, so only plain ones will do. */
static char *base_of(const char *url, const char *region)
{
    if (!g_regex_match_simple("^s3://[\\w.-]+(/[\\w-][\\w.-]*)*/?$", url, G_REGEX_RAW, 0))
        return NULL;
    g_autofree char *amazon = g_strdup_printf("https://s3.%s.amazonaws.com", region);
    const char *endpoint = variable("AWS_ENDPOINT_URL_S3", variable("AWS_ENDPOINT_URL", amazon));
    return g_build_path("/", endpoint, url + strlen("s3://"), "/", NULL);
}

stele_status stele_s3_open(stele_s3 **out, const char *url, stele_error *err)
{
    const char *region = variable("AWS_REGION", variable("AWS_DEFAULT_REGION", "us-east-1"));
    stele_s3 *s3 = *out = g_new(stele_s3, 1);
    *s3 = (stele_s3){
        .base = base_of(url, region),
        .signature = g_strdup_printf("aws:amz:%s:s3", region),
        .key = variable("AWS_ACCESS_KEY_ID", NULL),
        .secret = variable("AWS_SECRET_ACCESS_KEY", NULL),
        .token = variable("AWS_SESSION_TOKEN", NULL),
        .handles = g_async_queue_new_full(curl_easy_cleanup),
    };
    const char *fault = !s3->base ? "store takes s3://BUCKET or s3://BUCKET/PREFIX, in letters, "
                                    "digits, dots, dashes and underscores"
                        : !s3->key || !s3->secret
                            ? "store needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY to be set"
                            : NULL;
    if (!fault) return STELE_OK;
    g_clear_pointer(out, stele_s3_close);
    return stele_fail(err, STELE_ERR_OPTION, "store", "%s", fault);
}

void stele_s3_close(stele_s3 *s3)
{
    if (!s3) return;
    g_async_queue_unref(s3->handles);
    g_free(s3->signature);
    g_free(s3->base);
    g_free(s3);
}

typedef struct {
    const char *name, *hash;
    FILE *upload, *download; /* Neither for a deletion. */
    curl_off_t size;
    CURL *handle;
    char complaint[512]; /* The start of an answer that is no success. */
} request;

static size_t receive(char *bytes, size_t one, size_t count, void *context)
{
    request *asked = context;
    if (asked->download && stele_curl_status(asked->handle) == 200)
        return fwrite(bytes, one, count, asked->download);
    size_t held = strlen(asked->complaint);
    g_snprintf(asked->complaint + held, sizeof asked->complaint - held, "%.*s", (int)count, bytes);
    return count;
}

static struct curl_slist *add_header(struct curl_slist *list, const char *name, const char *value)
{
    g_autofree char *line = value ? g_strconcat(name, ": ", value, NULL) : NULL;
    return line ? curl_slist_append(list, line) : list;
}

static CURLcode perform(const stele_s3 *s3, request *asked)
{
    CURL *handle = asked->handle;
    g_autofree char *url = g_strconcat(s3->base, asked->name, NULL);
    struct curl_slist *headers = add_header(NULL, "x-amz-content-sha256", asked->hash);
    headers = add_header(headers, "x-amz-security-token", s3->token);
    curl_easy_setopt(handle, CURLOPT_URL, url);
    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(handle, CURLOPT_AWS_SIGV4, s3->signature);
    curl_easy_setopt(handle, CURLOPT_USERNAME, s3->key);
    curl_easy_setopt(handle, CURLOPT_PASSWORD, s3->secret);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, asked);
    const char *authorities = variable("AWS_CA_BUNDLE", NULL);
    if (authorities) curl_easy_setopt(handle, CURLOPT_CAINFO, authorities);
    if (asked->upload) {
        curl_easy_setopt(handle, CURLOPT_UPLOAD, 1L);
        curl_easy_setopt(handle, CURLOPT_READDATA, asked->upload);
        curl_easy_setopt(handle, CURLOPT_INFILESIZE_LARGE, asked->size);
    } else if (!asked->download) {
        curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, "DELETE");
        curl_easy_setopt(handle, CURLOPT_TIMEOUT, (long)STELE_S3_DELETE_SECONDS);
    }
    CURLcode code = curl_easy_perform(handle);
    curl_slist_free_all(headers);
    return code;
}

/* Whatever an operator can mend, such as an expired key, counts as passing: it fails no job. */
static stele_status judge(const request *asked, CURLcode code, stele_error *err)
{
    if (code == CURLE_WRITE_ERROR) return stele_fail_storing(NULL, err);
    if (code)
        return stele_fail(err, STELE_ERR_UNAVAILABLE, NULL, "cannot reach the store: %s",
                          curl_easy_strerror(code));
    long status = stele_curl_status(asked->handle);
    if (status / 100 == 2) return STELE_OK;
    const char *tag = strstr(asked->complaint, "<Code>"), *word = tag ? tag + strlen("<Code>") : "";
    stele_status kind = g_str_has_prefix(word, "NoSuchKey")        ? STELE_ERR_ABSENT
                        : g_str_has_prefix(word, "EntityTooLarge") ? STELE_ERR_LIMIT
                                                                   : STELE_ERR_UNAVAILABLE;
    return stele_fail(err, kind, NULL, "the store answered %ld %.*s", status,
                      (int)strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS), word);
}

static stele_status send_request(stele_s3 *s3, request asked, stele_error *err)
{
    asked.handle = g_async_queue_try_pop(s3->handles);
    if (!asked.handle) asked.handle = stele_curl_new();
    if (!asked.handle) return stele_fail_memory(err);
    stele_status status = judge(&asked, perform(s3, &asked), err);
    stele_curl_reset(asked.handle);
    g_async_queue_push_front(s3->handles, asked.handle);
    return status;
}

/* `hash` is NULL for a download. */
static stele_status transfer_once(stele_s3 *s3, const char *name, const char *path,
                                  const char *hash, stele_error *err)
{
    FILE *file = fopen(path, hash ? "rbe" : "wbe");
    if (!file) return stele_fail_storing(NULL, err);
    struct stat facts = {0};
    fstat(fileno(file), &facts);
    stele_status status = send_request(s3,
                                       hash ? (request){name, hash, file, .size = facts.st_size}
                                            : (request){name, EMPTY_HASH, .download = file},
                                       err);
    return fclose(file) && !status ? stele_fail_storing(NULL, err) : status;
}

/* Amazon asks its clients to try again after a 500 or a 503. But a request is waiting, so not after
 * a failure that was slow in coming, as a frozen store's is. */
static stele_status transfer(stele_s3 *s3, const char *name, const char *path, const char *hash,
                             stele_error *err)
{
    for (int tried = 1;; tried++) {
        int64_t late = g_get_monotonic_time() + RETRY_WITHIN_SECONDS * G_TIME_SPAN_SECOND;
        stele_status status = transfer_once(s3, name, path, hash, err);
        if (status != STELE_ERR_UNAVAILABLE || tried == TRIES || g_get_monotonic_time() > late)
            return status;
        g_usleep((gulong)RETRY_MICROSECONDS * tried);
    }
}

stele_status stele_s3_put(stele_s3 *s3, const char *name, const char *path, const char *hash,
                          stele_error *err)
{
    return transfer(s3, name, path, hash, err);
}

stele_status stele_s3_get(stele_s3 *s3, const char *name, const char *path, stele_error *err)
{
    return transfer(s3, name, path, NULL, err);
}

stele_status stele_s3_delete(stele_s3 *s3, const char *name, stele_error *err)
{
    stele_status status = send_request(s3, (request){.name = name, .hash = EMPTY_HASH}, err);
    return status == STELE_ERR_ABSENT ? STELE_OK : status;
}
