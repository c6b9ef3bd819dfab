/* Server-sent events: the job as it stands, and again at each change until it ends. */
#include <string.h>

#include "server/http/access.h"
#include "server/http/waiting.h"
#include "server/routes/jobs.h"
#include "server/routes/routes.h"

/* Proxies drop a connection that is silent for a minute or so. */
enum { HEARTBEAT_SECONDS = 15, BLOCK = 4096 };

typedef struct {
    stele_exchange *exchange;
    json_t *files; /* The job's "inputs" and "outputs". */
    char *last;    /* The last event's data. */
    GString *unsent;
    int64_t next_heartbeat;
    bool is_over;
} stream;

static void add_event(stream *stream)
{
    const stele_job *job = &stream->exchange->job;
    stream->is_over = stele_job_is_finished(job);
    if (!stream->files || stream->is_over) {
        json_decref(stream->files);
        stream->files = stele_job_files(stream->exchange, job, &(stele_error){0});
    }
    if (!stream->files) { /* The client connects again, and then hears why. */
        stream->is_over = true;
        return;
    }
    json_auto_t *document = stele_job_json(job);
    json_object_update(document, stream->files);
    g_autofree char *data = json_dumps(document, JSON_COMPACT);
    if (!data || g_strcmp0(data, stream->last) == 0) return;
    g_string_append_printf(stream->unsent, "id: %s\ndata: %s\n\n",
                           stele_job_status_names[job->status], data);
    g_free(stream->last);
    stream->last = g_steal_pointer(&data);
}

static void add_heartbeat(stream *stream)
{
    stream->next_heartbeat = g_get_monotonic_time() + HEARTBEAT_SECONDS * G_TIME_SPAN_SECOND;
    stream->is_over = stream->is_over || !stele_access_lasts(stream->exchange);
    g_string_append(stream->unsent, ":\n\n");
}

static ssize_t read_stream(void *context, uint64_t, char *buffer, size_t most)
{
    stream *stream = context;
    while (!stream->unsent->len) {
        if (stream->is_over) return MHD_CONTENT_READER_END_OF_STREAM;
        stele_waking waking = stele_waiting_sleep(stream->exchange, stream->next_heartbeat);
        if (waking == STELE_ASLEEP) return 0;
        stream->is_over = waking != STELE_NEWS && waking != STELE_TIME_UP;
        if (waking == STELE_NEWS) add_event(stream);
        if (g_get_monotonic_time() >= stream->next_heartbeat) add_heartbeat(stream);
    }
    size_t size = MIN(most, stream->unsent->len);
    memcpy(buffer, stream->unsent->str, size);
    g_string_erase(stream->unsent, 0, (gssize)size);
    return (ssize_t)size;
}

static void free_stream(void *context)
{
    stream *stream = context;
    json_decref(stream->files);
    g_free(stream->last);
    g_string_free(stream->unsent, TRUE);
    g_free(stream);
}

/* EventSource connects again whenever a stream ends, until it is answered with 204. */
static bool has_heard_the_end(const stele_exchange *exchange)
{
    return stele_job_is_finished(&exchange->job) &&
           g_strcmp0(stele_exchange_header(exchange, "Last-Event-ID"),
                     stele_job_status_names[exchange->job.status]) == 0;
}

static stele_status get_events(stele_exchange *exchange, stele_error *err)
{
    const stele_service *service = exchange->service;
    if (has_heard_the_end(exchange)) {
        stele_reply_empty(exchange, MHD_HTTP_NO_CONTENT);
        return STELE_OK;
    }
    if (stele_waiting_count(service->room, exchange->owner) >=
        service->settings.max_connections / 2)
        return stele_fail(err, STELE_ERR_BUSY, NULL,
                          "this key's streams hold half of the service's connections; close some");
    stream *opened = g_new(stream, 1);
    *opened = (stream){
        .exchange = exchange,
        .unsent = g_string_new(NULL),
        .next_heartbeat = g_get_monotonic_time() + HEARTBEAT_SECONDS * G_TIME_SPAN_SECOND,
    };
    add_event(opened);
    stele_reply(exchange, MHD_HTTP_OK, "text/event-stream",
                MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK, read_stream, opened,
                                                  free_stream));
    stele_reply_header(exchange, "X-Accel-Buffering", "no"); /* Or nginx holds events back. */
    return STELE_OK;
}

const stele_route stele_event_routes[] = {
    {"GET", "/v1/jobs/{id}/events", STELE_OWN_JOB, .answer = get_events, STELE_INLINE},
    {0},
};
