#include "server/outbound/notifier.h"

#include <inttypes.h>
#include <stdatomic.h>

#include "api/webhook.h"
#include "server/jobs/outbox.h"
#include "server/log.h"
#include "server/outbound/call.h"

enum {
    MOST_AT_ONCE = 64,
    PATIENCE_SECONDS = 15,
    MILLISECONDS_BETWEEN_LOOKS = 200,
    HTTP_GONE = 410
};

struct stele_notifier {
    stele_queue *queue;
    const stele_allowlist *allowlist;
    GThread *thread;
    CURLM *calls;
    GPtrArray *messages; /* Those under way. */
    atomic_bool stop;
};

typedef struct {
    stele_call call;
    CURLM *calls;
    json_t *row;
} message;

static void free_message(void *pointer)
{
    message *sent = pointer;
    curl_multi_remove_handle(sent->calls, sent->call.curl);
    stele_call_close(&sent->call);
    json_decref(sent->row);
    g_free(sent);
}

/* `cause` is NULL for a success. The log has no URL, whose path may be a secret. */
static void settle(stele_notifier *notifier, message *sent, stele_delivery delivery,
                   const char *cause)
{
    bool again = stele_outbox_settle(stele_queue_database(notifier->queue), sent->row, delivery);
    if (cause)
        stele_log_with(json_pack("{s:s}", "job", stele_row_text(sent->row, "job")),
                       "a webhook to %s failed, and %s: %s", stele_row_text(sent->row, "receiver"),
                       again ? "will be sent again" : "is given up", cause);
    g_ptr_array_remove_fast(notifier->messages, sent);
}

/* NULL where the database cannot say whether the job exists. */
static char *body_of(const stele_notifier *notifier, const json_t *row)
{
    const char *id = stele_row_text(row, "job"), *status = stele_row_text(row, "status");
    stele_job job;
    stele_status found = stele_queue_find(notifier->queue, NULL, id, &job, &(stele_error){0});
    bool deleted = found == STELE_ERR_ABSENT;
    if (found && !deleted) return NULL;
    return stele_webhook_body(status, stele_row_integer(row, "ended"),
                              deleted ? json_pack("{s:s, s:s}", "id", id, "status", status)
                                      : stele_job_json(&job));
}

/* The status says all, so the reply is broken off at its first byte. */
static size_t ignore_reply(char *, size_t, size_t, void *)
{
    return 0;
}

static void send_message(stele_notifier *notifier, json_t *row)
{
    g_autofree char *body = body_of(notifier, row);
    if (!body) return; /* It falls due again. */
    message *sent = g_new(message, 1);
    *sent = (message){.calls = notifier->calls, .row = json_incref(row)};
    g_ptr_array_add(notifier->messages, sent);
    stele_error err;
    if (stele_call_open(&sent->call, notifier->allowlist, stele_row_text(row, "url"), "webhook",
                        &err)) {
        settle(notifier, sent, STELE_UNDELIVERED, err.detail);
        return;
    }
    const char *id = stele_row_text(row, "job");
    int64_t now = g_get_real_time() / G_USEC_PER_SEC;
    g_autofree char *signature =
        stele_webhook_signature(stele_row_text(row, "secret"), id, now, body);
    stele_call_header(&sent->call, "Content-Type: application/json");
    stele_call_header(&sent->call, "webhook-id: %s", id);
    stele_call_header(&sent->call, "webhook-timestamp: %" PRId64, now);
    stele_call_header(&sent->call, "webhook-signature: %s", signature);
    curl_easy_setopt(sent->call.curl, CURLOPT_COPYPOSTFIELDS, body);
    curl_easy_setopt(sent->call.curl, CURLOPT_TIMEOUT, (long)PATIENCE_SECONDS);
    curl_easy_setopt(sent->call.curl, CURLOPT_WRITEFUNCTION, ignore_reply);
    curl_easy_setopt(sent->call.curl, CURLOPT_PRIVATE, sent);
    curl_multi_add_handle(notifier->calls, sent->call.curl);
}

static void on_finished(stele_notifier *notifier, const CURLMsg *finished)
{
    message *sent = NULL;
    curl_easy_getinfo(finished->easy_handle, CURLINFO_PRIVATE, &sent);
    long status = stele_curl_status(sent->call.curl);
    CURLcode code = finished->data.result;
    g_autofree char *answer = g_strdup_printf("it answered %ld", status);
    if (status / 100 == 2)
        settle(notifier, sent, STELE_DELIVERED, NULL);
    else if (status)
        settle(notifier, sent, status == HTTP_GONE ? STELE_RECEIVER_GONE : STELE_UNDELIVERED,
               answer);
    else
        settle(notifier, sent,
               code == CURLE_OPERATION_TIMEDOUT ? STELE_RECEIVER_HANGS : STELE_UNDELIVERED,
               stele_call_failure(&sent->call, code));
}

static void *deliver(void *context)
{
    stele_notifier *notifier = context;
    while (!notifier->stop) {
        int room = MOST_AT_ONCE - (int)notifier->messages->len, left = 0;
        json_auto_t *rows = NULL;
        if (room)
            stele_outbox_claim(&rows, stele_queue_database(notifier->queue), room,
                               &(stele_error){0});
        for (size_t i = 0; i < json_array_size(rows); i++)
            send_message(notifier, json_array_get(rows, i));
        curl_multi_poll(notifier->calls, NULL, 0, MILLISECONDS_BETWEEN_LOOKS, NULL);
        curl_multi_perform(notifier->calls, &left);
        for (const CURLMsg *ended = NULL; (ended = curl_multi_info_read(notifier->calls, &left));)
            on_finished(notifier, ended);
    }
    return NULL;
}

stele_notifier *stele_notifier_start(stele_queue *queue, const stele_allowlist *allowlist)
{
    stele_notifier *notifier = g_new(stele_notifier, 1);
    *notifier = (stele_notifier){queue, allowlist, .calls = curl_multi_init(),
                                 .messages = g_ptr_array_new_with_free_func(free_message)};
    notifier->thread = g_thread_new("notifier", deliver, notifier);
    return notifier;
}

void stele_notifier_stop(stele_notifier *notifier)
{
    if (!notifier) return;
    notifier->stop = true;
    curl_multi_wakeup(notifier->calls);
    g_thread_join(notifier->thread);
    g_ptr_array_unref(notifier->messages);
    curl_multi_cleanup(notifier->calls);
    g_free(notifier);
}
