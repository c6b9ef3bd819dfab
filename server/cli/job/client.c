#include "server/cli/job/client.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api/problem.h"
#include "server/transfers.h"

enum { MOST_ATTEMPTS = 6, LONGEST_PAUSE = 300 };
enum { HTTP_OK = 200, HTTP_UNAUTHORIZED = 401, HTTP_FULL = 429 };

static int tell_progress(void *context, curl_off_t to_receive, curl_off_t received,
                         curl_off_t to_send, curl_off_t sent)
{
    const stele_client *client = context;
    stele_progress progress = {"waiting for the server", 0, 0};
    if (sent < to_send) progress = (stele_progress){"sending", (int)(100 * sent / to_send), 100};
    if (to_receive)
        progress = (stele_progress){"receiving", (int)(100 * received / to_receive), 100};
    stele_error ignored;
    return stele_watch_tell(client->watch, progress, &ignored) != STELE_OK;
}

static size_t write_body(char *bytes, size_t one, size_t size, void *fd)
{
    ssize_t written = write(*(int *)fd, bytes, one * size);
    return written < 0 ? 0 : (size_t)written;
}

stele_status stele_client_open(stele_client *client, const char *url, const stele_watch *watch,
                               stele_error *err)
{
    size_t length = strlen(url) - g_str_has_suffix(url, "/");
    *client = (stele_client){stele_curl_new(), g_strndup(url, length), watch};
    CURL *curl = client->curl;
    if (!curl) return stele_fail_memory(err);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, write_body);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, tell_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, client);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);

    g_autofree char *key = g_strstrip(g_strconcat("", getenv("STELE_KEY"), NULL));
    if (*key) {
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, key);
    }
    return STELE_OK;
}

void stele_client_close(stele_client *client)
{
    curl_easy_cleanup(client->curl);
    g_free(client->base);
}

static stele_status pause_for(const stele_client *client, double seconds, stele_error *err)
{
    stele_progress progress = {"waiting for the server", 0, 0};
    for (double end = stele_now() + seconds; stele_now() < end; g_usleep(G_USEC_PER_SEC / 20))
        if (stele_watch_tell(client->watch, progress, err)) return err->status;
    return STELE_OK;
}

static stele_status fail_refused(long status, int fd, stele_error *err)
{
    if (status == HTTP_UNAUTHORIZED)
        return stele_fail(err, STELE_ERR_OPTION, "server", "server wants a valid key in STELE_KEY");
    json_auto_t *problem = lseek(fd, 0, SEEK_SET) == 0 ? json_loadfd(fd, 0, NULL) : NULL;
    if (stele_problem_read(err, problem)) return err->status;
    return stele_fail(err, STELE_ERR_IO, "server", "server answered %ld", status);
}

static stele_status fail_transfer(CURLcode code, stele_error *err)
{
    if (code == CURLE_ABORTED_BY_CALLBACK)
        return stele_fail(err, STELE_ERR_CANCELLED, NULL, "cancelled");
    return stele_fail(err, STELE_ERR_IO, "server", "%s", curl_easy_strerror(code));
}

static bool was_cut_off(CURLcode code)
{
    return code == CURLE_GOT_NOTHING || code == CURLE_RECV_ERROR || code == CURLE_PARTIAL_FILE;
}

stele_status stele_client_ask(stele_client *client, const char *path, curl_mime *form, int fd,
                              stele_error *err)
{
    g_autofree char *url = g_strconcat(client->base, path, NULL);
    curl_easy_setopt(client->curl, CURLOPT_URL, url);
    curl_easy_setopt(client->curl, CURLOPT_WRITEDATA, &fd);
    curl_easy_setopt(client->curl, CURLOPT_MIMEPOST, form);
    if (!form) curl_easy_setopt(client->curl, CURLOPT_HTTPGET, 1L);

    for (int failures = 0;;) {
        if (ftruncate(fd, 0) != 0 || lseek(fd, 0, SEEK_SET) != 0)
            return stele_fail(err, STELE_ERR_IO, NULL, "a reply cannot be saved: %s",
                              g_strerror(errno));
        CURLcode code = curl_easy_perform(client->curl);
        long status = stele_curl_status(client->curl);
        curl_off_t pause = 0;
        curl_easy_getinfo(client->curl, CURLINFO_RETRY_AFTER, &pause);
        if (!code && status == HTTP_OK) return STELE_OK;
        if (!code && status != HTTP_FULL && !(pause && ++failures < MOST_ATTEMPTS))
            return fail_refused(status, fd, err);
        if (code) {
            /* A service that was there a moment ago is probably restarting. */
            bool restarting = was_cut_off(code) || (failures && code == CURLE_COULDNT_CONNECT);
            if (!restarting || ++failures == MOST_ATTEMPTS) return fail_transfer(code, err);
            pause = 1 << (failures - 1);
        }
        if (pause_for(client, (double)CLAMP(pause, 1, LONGEST_PAUSE), err)) return err->status;
    }
}
