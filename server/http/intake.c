#include "server/http/intake.h"

#include "api/body.h"
#include "api/header.h"
#include "engine/models/models.h"
#include "server/http/routes.h"
#include "server/log.h"

struct stele_intake {
    const stele_body_format *format;
    void *reader;
    char *staging;
    stele_submission submission;
};

static const stele_body_format *format_of(const stele_exchange *exchange)
{
    const char *type = stele_exchange_header(exchange, "Content-Type");
    const char *encoding = stele_exchange_header(exchange, "Content-Encoding");
    if (encoding && !stele_header_is(encoding, "identity")) return NULL;
    if (stele_header_is(type, stele_form_body.media_type)) return &stele_form_body;
    return stele_header_is(type, stele_json_body.media_type) ? &stele_json_body : NULL;
}

static stele_status check_size(const stele_body_format *format, uint64_t size, stele_error *err)
{
    if (size <= format->limit) return STELE_OK;
    return stele_fail(err, STELE_ERR_LIMIT, NULL, "a body of %s may hold at most %d MiB",
                      format->media_type, (int)(format->limit >> 20));
}

static stele_status set_option(void *submission, const char *name, const char *value,
                               stele_error *err)
{
    return stele_submission_set(submission, name, value, err);
}

static stele_status prepare(stele_exchange *exchange, stele_intake *intake, stele_error *err)
{
    /* A client that sends this counts on a retry making no second job. */
    if (stele_exchange_header(exchange, "Idempotency-Key"))
        return stele_fail(err, STELE_ERR_OPTION, "Idempotency-Key",
                          "this version of Stele does not take 'Idempotency-Key'");
    if (check_size(intake->format, stele_exchange_length(exchange), err) ||
        stele_staging_create(&intake->staging, exchange->service->folder, err))
        return err->status;
    stele_submission_init(&intake->submission, intake->staging);
    if (stele_exchange_query(exchange, set_option, &intake->submission, err)) return err->status;
    return intake->format->open(&intake->reader, &intake->submission,
                                stele_exchange_header(exchange, "Content-Type"), err);
}

static void refuse(stele_exchange *exchange, const stele_error *err)
{
    if (err->status == STELE_ERR_IO) stele_log("%s", err->detail);
    stele_reply_error(exchange, err);
    g_clear_pointer(&exchange->intake, stele_intake_close);
}

void stele_intake_open(stele_exchange *exchange)
{
    const stele_body_format *format = format_of(exchange);
    if (!format) {
        stele_reply_refusal(exchange, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
                            "send the inputs as multipart/form-data (curl -F image=@FILE ...) or "
                            "as application/json, without a Content-Encoding");
        return;
    }
    exchange->intake = g_new0(stele_intake, 1);
    exchange->intake->format = format;
    stele_error err;
    if (prepare(exchange, exchange->intake, &err)) refuse(exchange, &err);
}

void stele_intake_feed(stele_exchange *exchange, const char *bytes, size_t size)
{
    const stele_intake *intake = exchange->intake;
    stele_error err;
    if (check_size(intake->format, exchange->received, &err) ||
        intake->format->feed(intake->reader, bytes, size, &err))
        refuse(exchange, &err);
}

static stele_status add_job(const stele_exchange *exchange, stele_job *job, stele_error *err)
{
    const stele_intake *intake = exchange->intake;
    const stele_submission *submission = &intake->submission;
    stele_order order = {
        .kind = exchange->route->kind,
        .options = submission->given,
        .lifetime = exchange->route->job == STELE_AWAITS_JOB ? G_TIME_SPAN_DAY : 0,
    };
    if (intake->format->finish(intake->reader, err) ||
        stele_submission_check(submission, order.kind, err) ||
        stele_pool_choose_means(exchange->service->pool, &submission->options, &order, err))
        return err->status;

    g_autofree stele_job_file *files = g_new(stele_job_file, submission->files->len);
    for (unsigned i = 0; i < submission->files->len; i++) {
        const stele_upload *upload = submission->files->pdata[i];
        files[i] =
            (stele_job_file){.role = upload->role, .name = upload->name, .path = upload->path};
        if (stele_job_file_measure(&files[i], err)) return err->status;
    }
    order.files = files;
    order.file_count = submission->files->len;
    return stele_queue_add(exchange->service->queue, &order, job, err);
}

void stele_intake_submit(stele_exchange *exchange)
{
    stele_error err;
    stele_job job = {0};
    if (add_job(exchange, &job, &err)) {
        refuse(exchange, &err);
        return;
    }
    g_clear_pointer(&exchange->intake, stele_intake_close);
    exchange->job = job;
    if (exchange->route->job == STELE_AWAITS_JOB) return;
    stele_reply_json(exchange, MHD_HTTP_ACCEPTED, stele_job_json(&job));
    stele_reply_header(exchange, "Location", "/v1/jobs/%s", job.id);
}

void stele_intake_close(stele_intake *intake)
{
    if (!intake) return;
    g_clear_pointer(&intake->reader, intake->format->close);
    stele_submission_clear(&intake->submission);
    stele_staging_remove(intake->staging);
    g_free(intake);
}
