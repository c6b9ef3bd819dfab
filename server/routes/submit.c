/* Making a job from a request. */
#include <string.h>

#include "api/header.h"
#include "server/jobs/holdings.h"
#include "server/outbound/url.h"
#include "server/routes/await.h"
#include "server/routes/inputs.h"
#include "server/routes/routes.h"

enum { LONGEST_KEY = 255 };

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
        choose_needs(exchange, submission, &new_job, err) ||
        stele_inputs_gather(exchange, submission, err) || add_collection(exchange, submission, err))
        return err->status;

    g_autofree char *receiver = new_job.webhook ? stele_url_origin(new_job.webhook) : NULL;
    g_autofree stele_job_file *files = stele_inputs_list(submission);
    new_job.receiver = receiver;
    new_job.files = files;
    new_job.file_count = submission->files->len;
    return stele_queue_add(service->queue, &new_job, &exchange->job, err);
}

static stele_status add_job(stele_exchange *exchange, int64_t lifetime, stele_error *err)
{
    g_autofree char *key = NULL;
    if (read_idempotency_key(&key, exchange, err)) return err->status;
    stele_submission *submission = stele_inputs_receive(exchange, err);
    if (!submission) return err->status;
    char fingerprint[STELE_HASH_SIZE];
    if (key) stele_submission_fingerprint(fingerprint, submission, exchange->route->kind);
    stele_new_job new_job = {
        .owner = exchange->owner,
        .kind = exchange->route->kind,
        .options = submission->engine_texts,
        .priority = submission->service.priority,
        .deadline = submission->service.deadline,
        .lifetime = lifetime,
        .idempotency_key = key,
        .fingerprint = key ? fingerprint : NULL,
    };
    /* First, since a repeat's URLs, uploads or collection may be gone by now. */
    if (key && stele_queue_find_repeated(exchange->service->queue, &new_job, &exchange->job, err))
        return err->status;
    return exchange->job.id[0] ? STELE_OK : enqueue(exchange, submission, new_job, err);
}

static stele_status queue_job(stele_exchange *exchange, stele_error *err)
{
    if (add_job(exchange, 0, err)) return err->status;
    stele_await_job(exchange);
    return STELE_OK;
}

/* The result is the reply, so the job is kept for only a day. */
static stele_status run_job(stele_exchange *exchange, stele_error *err)
{
    if (add_job(exchange, G_TIME_SPAN_DAY, err)) return err->status;
    stele_await_result(exchange);
    return STELE_OK;
}

#define JOB(of_kind) .body = STELE_JOB_INPUTS, .kind = (of_kind)

const stele_route stele_submit_routes[] = {
    {"POST", "/v1/jobs", STELE_KEYED, queue_job, JOB(STELE_KIND_RESTORE)},
    {"POST", "/v1/restore", STELE_KEYED, run_job, JOB(STELE_KIND_RESTORE)},
    {"GET", "/v1/restore", STELE_KEYED, run_job, JOB(STELE_KIND_RESTORE)},
    {"POST", "/v1/align", STELE_KEYED, run_job, JOB(STELE_KIND_ALIGN)},
    {"POST", "/v1/detect", STELE_KEYED, run_job, JOB(STELE_KIND_DETECT)},
    {"POST", "/v1/evaluate", STELE_KEYED, run_job, JOB(STELE_KIND_EVALUATE)},
    {0},
};
