/* Making a job from a request, and waiting for it where the route or the client asks. */
#include <string.h>

#include "api/header.h"
#include "server/http/handlers.h"
#include "server/http/intake.h"
#include "server/http/offload.h"
#include "server/http/routes.h"
#include "server/http/waiting.h"
#include "server/jobs/holdings.h"
#include "server/outbound/url.h"

enum { LONGEST_KEY = 255, LONGEST_WAIT_SECONDS = 3600 };

/* Quoted, as the draft standard has it, or bare, as most clients send it. *key may be NULL. */
static stele_status read_idempotency_key(char **key, const stele_exchange *exchange,
                                         stele_error *err)
{
    const char *value = stele_exchange_header(exchange, "Idempotency-Key");
    if (!value) return STELE_OK;
    g_autofree char *parameter = g_strconcat(";key=", value, NULL);
    *key = *value == '"' ? stele_header_parameter(parameter, "key") : g_strchomp(g_strdup(value));
    if (**key && strlen(*key) <= LONGEST_KEY && g_str_is_ascii(*key)) return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, "Idempotency-Key",
                      "Idempotency-Key takes 1 to %d ASCII characters", LONGEST_KEY);
}

/* Letter boxes find their exemplar by its name, so one name must not mean two pictures. */
static stele_status add_collected(stele_submission *submission, unsigned own_files,
                                  const json_t *file, stele_error *err)
{
    const char *role = stele_row_text(file, "role"), *name = stele_row_text(file, "name");
    for (unsigned i = 0; i < own_files; i++) {
        const stele_part *own = submission->files->pdata[i];
        if (!g_str_equal(own->role, role)) continue;
        if (g_str_equal(own->hash, stele_row_text(file, "hash"))) return STELE_OK;
        if (!g_str_equal(role, "exemplar"))
            return stele_fail(err, STELE_ERR_INPUT, role,
                              "the collection has its own %s, and a job takes one", role);
        if (g_str_equal(own->name, name))
            return stele_fail(err, STELE_ERR_INPUT, role,
                              "the collection has another exemplar called %s; rename yours", name);
    }
    if (stele_submission_refer(submission, role, stele_row_text(file, "hash"), name, err))
        return err->status;
    stele_part *added = submission->files->pdata[submission->files->len - 1];
    added->size = stele_row_integer(file, "size");
    return STELE_OK;
}

/* The job takes the files that the collection has now, and is not touched by later changes. */
static stele_status add_collection(const stele_exchange *exchange, stele_submission *submission,
                                   stele_error *err)
{
    if (!submission->service.collection[0]) return STELE_OK;
    json_auto_t *collection = NULL;
    if (stele_collection_find(&collection, exchange->service->queue, exchange->owner,
                              submission->service.collection, err))
        return err->status == STELE_ERR_ABSENT
                   ? stele_fail(err, STELE_ERR_OPTION, "collection", "%s", err->detail)
                   : err->status;
    const json_t *files = json_object_get(collection, "files");
    unsigned own_files = submission->files->len;
    for (size_t i = 0; i < json_array_size(files); i++)
        if (add_collected(submission, own_files, json_array_get(files, i), err)) return err->status;
    return STELE_OK;
}

/* Naming weights that the service lacks is the request's fault: no retry will mend it. */
static stele_status choose_needs(const stele_exchange *exchange, const stele_submission *submission,
                                 stele_new_job *new_job, stele_error *err)
{
    if (!stele_pool_choose_needs(exchange->service->pool, &submission->options, new_job, err))
        return STELE_OK;
    if (err->status == STELE_ERR_MODEL && json_object_get(submission->engine_texts, err->input))
        err->status = STELE_ERR_OPTION;
    return err->status;
}

static stele_status enqueue(stele_exchange *exchange, stele_submission *submission,
                            stele_new_job new_job, stele_error *err)
{
    const stele_service *service = exchange->service;
    new_job.webhook = *submission->service.webhook ? submission->service.webhook : NULL;
    if ((new_job.webhook &&
         stele_allowlist_check_url(service->allowlist, new_job.webhook, "webhook", err)) ||
        choose_needs(exchange, submission, &new_job, err) || stele_intake_gather(exchange, err) ||
        add_collection(exchange, submission, err))
        return err->status;

    g_autofree char *receiver = new_job.webhook ? stele_url_origin(new_job.webhook) : NULL;
    g_autofree stele_job_file *files = stele_intake_files(submission);
    new_job.receiver = receiver;
    new_job.files = files;
    new_job.file_count = submission->files->len;
    return stele_queue_add(service->queue, &new_job, &exchange->job, err);
}

static stele_status add_job(stele_exchange *exchange, stele_error *err)
{
    g_autofree char *key = NULL;
    if (read_idempotency_key(&key, exchange, err)) return err->status;
    stele_submission *submission = stele_intake_finish(exchange, err);
    if (!submission) return err->status;
    exchange->is_repeatable = key;
    char fingerprint[STELE_HASH_SIZE];
    if (key) stele_submission_fingerprint(fingerprint, submission, exchange->route->kind);
    stele_new_job new_job = {
        .owner = exchange->owner,
        .kind = exchange->route->kind,
        .options = submission->engine_texts,
        .priority = submission->service.priority,
        .deadline = submission->service.deadline,
        .lifetime = exchange->route->body == STELE_AWAITED_JOB ? G_TIME_SPAN_DAY : 0,
        .idempotency_key = key,
        .fingerprint = key ? fingerprint : NULL,
    };
    /* First, since a repeat's URLs, uploads or collection may be gone by now. */
    if (key && stele_queue_find_repeated(exchange->service->queue, &new_job, &exchange->job, err))
        return err->status;
    return exchange->job.id[0] ? STELE_OK : enqueue(exchange, submission, new_job, err);
}

/* In seconds. */
static int64_t preferred_wait(const stele_exchange *exchange)
{
    uint64_t seconds = stele_header_wait(stele_exchange_header(exchange, "Prefer"));
    return (int64_t)MIN(seconds, LONGEST_WAIT_SECONDS);
}

static void reply_state(stele_exchange *exchange)
{
    bool is_new = exchange->route->body == STELE_QUEUED_JOB;
    int wait = (int)preferred_wait(exchange);
    stele_reply_job(exchange, is_new ? MHD_HTTP_ACCEPTED : MHD_HTTP_OK);
    if (is_new) stele_reply_header(exchange, "Location", "/v1/jobs/%s", exchange->job.id);
    if (wait) stele_reply_header(exchange, "Preference-Applied", "wait=%d", wait);
}

void stele_submit_job(stele_exchange *exchange)
{
    stele_error err;
    if (add_job(exchange, &err)) stele_reply_error(exchange, &err);
    stele_intake_close(exchange);
    exchange->waits_from = g_get_monotonic_time();
}

void stele_get_job(stele_exchange *exchange)
{
    exchange->waits_from = exchange->began;
}

static void reply_result(stele_exchange *exchange)
{
    stele_error err;
    const stele_job *job = &exchange->job;
    if (job->status == STELE_JOB_SUCCESSFUL) {
        stele_reply_output(exchange, "result");
    } else if (job->status == STELE_JOB_FAILED) {
        stele_reply_error(exchange, &job->error);
    } else if (job->status == STELE_JOB_DISMISSED) {
        stele_fail(&err, STELE_ERR_CANCELLED, NULL, "the job was cancelled");
        stele_reply_error(exchange, &err);
    } else {
        stele_reply_refusal(exchange, MHD_HTTP_SERVICE_UNAVAILABLE,
                            "the service is stopping; the job in Link is kept, and will go on");
    }
    stele_reply_header(exchange, "Link", "</v1/jobs/%s>; rel=\"monitor\"", job->id);
}

/* A client with an Idempotency-Key means to ask again, and then finds its job still going. */
void stele_abandon_job(stele_exchange *exchange)
{
    bool was_awaited = exchange->job.id[0] && exchange->route->body == STELE_AWAITED_JOB;
    if (was_awaited && !exchange->is_repeatable &&
        !stele_queue_cancel(exchange->service->queue, exchange->owner, exchange->job.id,
                            &(stele_error){0}))
        exchange->job.status = STELE_JOB_DISMISSED;
}

/* The client may have closed only its sending half. */
static void reply_abandoned(stele_exchange *exchange)
{
    stele_abandon_job(exchange);
    if (stele_job_is_finished(&exchange->job))
        reply_result(exchange);
    else
        stele_reply_job(exchange, MHD_HTTP_ACCEPTED);
}

bool stele_await_job(stele_exchange *exchange)
{
    bool wants_result = exchange->route->body == STELE_AWAITED_JOB;
    int64_t wait = preferred_wait(exchange) * G_TIME_SPAN_SECOND;
    stele_waking waking = wants_result || wait ? STELE_NEWS : STELE_TIME_UP;
    while (waking == STELE_NEWS && !stele_job_is_finished(&exchange->job))
        waking =
            stele_waiting_sleep(exchange, wants_result ? INT64_MAX : exchange->waits_from + wait);
    if (waking == STELE_ASLEEP) return true;

    stele_waiting_leave(exchange);
    if (waking == STELE_JOB_GONE) {
        stele_error err;
        stele_fail(&err, STELE_ERR_ABSENT, NULL, "there is no job %s any more", exchange->job.id);
        stele_reply_error(exchange, &err);
    } else if (!wants_result) {
        reply_state(exchange);
    } else if (stele_offload_run(exchange,
                                 waking == STELE_HUNG_UP ? reply_abandoned : reply_result)) {
        return true;
    } else {
        reply_result(exchange);
    }
    return false;
}
