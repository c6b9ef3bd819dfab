#include "server/routes/await.h"

#include "api/header.h"
#include "server/http/offload.h"
#include "server/http/reply.h"
#include "server/http/waiting.h"
#include "server/routes/files.h"
#include "server/routes/jobs.h"

enum { LONGEST_WAIT_SECONDS = 3600 };

/* STELE_NEWS means that the job has finished. If it has gone, the reply is ready. */
static stele_waking sleep_until_finished(stele_exchange *exchange)
{
    stele_waking waking = exchange->waits_until ? STELE_NEWS : STELE_TIME_UP;
    while (waking == STELE_NEWS && !stele_job_is_finished(&exchange->job))
        waking = stele_waiting_sleep(exchange, exchange->waits_until);
    if (waking != STELE_ASLEEP) stele_waiting_leave(exchange);
    if (waking == STELE_JOB_GONE) {
        stele_error err;
        stele_fail(&err, STELE_ERR_ABSENT, NULL, "there is no job %s any more", exchange->job.id);
        stele_reply_error(exchange, &err);
    }
    return waking;
}

static int preferred_seconds(const stele_exchange *exchange)
{
    uint64_t seconds = stele_header_wait(stele_exchange_header(exchange, "Prefer"));
    return (int)MIN(seconds, LONGEST_WAIT_SECONDS);
}

static bool advance_to_job(stele_exchange *exchange)
{
    if (sleep_until_finished(exchange) == STELE_ASLEEP) return true;
    if (exchange->status) return false;
    stele_error err;
    bool is_new = g_str_equal(exchange->method, "POST");
    int wait = preferred_seconds(exchange);
    if (stele_reply_job(exchange, is_new ? MHD_HTTP_ACCEPTED : MHD_HTTP_OK, &err))
        stele_reply_error(exchange, &err);
    if (is_new) stele_reply_header(exchange, "Location", "/v1/jobs/%s", exchange->job.id);
    if (wait) stele_reply_header(exchange, "Preference-Applied", "wait=%d", wait);
    return false;
}

void stele_await_job(stele_exchange *exchange)
{
    static const stele_pending_reply pending = {.advance = advance_to_job};
    int wait = preferred_seconds(exchange);
    exchange->pending = &pending;
    exchange->waits_until = wait ? g_get_monotonic_time() + wait * G_TIME_SPAN_SECOND : 0;
}

/* Never fails, since a problem names the job too. */
static stele_status reply_result(stele_exchange *exchange, stele_error *err)
{
    const stele_job *job = &exchange->job;
    if (job->status == STELE_JOB_SUCCESSFUL) {
        if (stele_reply_output(exchange, "result", err)) stele_reply_error(exchange, err);
    } else if (job->status == STELE_JOB_FAILED) {
        stele_reply_error(exchange, &job->error);
    } else if (job->status == STELE_JOB_DISMISSED) {
        stele_fail(err, STELE_ERR_CANCELLED, NULL, "the job was cancelled");
        stele_reply_error(exchange, err);
    } else {
        stele_reply_refusal(exchange, MHD_HTTP_SERVICE_UNAVAILABLE,
                            "the service is stopping; the job in Link is kept, and will go on");
    }
    stele_reply_header(exchange, "Link", "</v1/jobs/%s>; rel=\"monitor\"", job->id);
    return STELE_OK;
}

static void cancel(stele_exchange *exchange)
{
    stele_queue_cancel(exchange->service->queue, exchange->owner, exchange->job.id, &exchange->job,
                       &(stele_error){0});
}

/* The client may have closed only its sending half. */
static stele_status reply_abandoned(stele_exchange *exchange, stele_error *err)
{
    if (exchange->pending->abandon) cancel(exchange);
    return stele_job_is_finished(&exchange->job)
               ? reply_result(exchange, err)
               : stele_reply_job(exchange, MHD_HTTP_ACCEPTED, err);
}

static bool advance_to_result(stele_exchange *exchange)
{
    stele_waking waking = sleep_until_finished(exchange);
    if (waking == STELE_ASLEEP) return true;
    if (exchange->status) return false;
    exchange->handler = waking == STELE_HUNG_UP ? reply_abandoned : reply_result;
    if (stele_offload_run(exchange)) return true;
    reply_result(exchange, &(stele_error){0});
    return false;
}

void stele_await_result(stele_exchange *exchange)
{
    static const stele_pending_reply once = {advance_to_result, cancel};
    /* A client with an Idempotency-Key means to ask again, and then finds its job still going. */
    static const stele_pending_reply repeatable = {advance_to_result, NULL};
    exchange->pending = stele_exchange_header(exchange, "Idempotency-Key") ? &repeatable : &once;
    exchange->waits_until = INT64_MAX;
}
