#include "server/http/intake.h"

#include "api/body.h"
#include "api/header.h"
#include "server/http/islandora.h"
#include "server/http/reply.h"
#include "server/http/router.h"
#include "server/storage/paths.h"

enum { MAX_DOCUMENT = 16 << 10 };

struct stele_intake {
    const stele_body_format *format; /* NULL for a GET, whose inputs are URLs. */
    void *reader;
    char *staging;
    stele_submission submission;
};

static stele_purpose purpose_of(const stele_route *route)
{
    if (route->body == STELE_FILE) return STELE_FOR_UPLOAD;
    return route->body == STELE_EXEMPLARS ? STELE_FOR_COLLECTION : STELE_FOR_JOB;
}

static const stele_body_format *format_of(const stele_exchange *exchange)
{
    const char *type = stele_exchange_header(exchange, "Content-Type");
    const char *encoding = stele_exchange_header(exchange, "Content-Encoding");
    if (encoding && !stele_header_is(encoding, "identity")) return NULL;
    if (stele_header_is(type, stele_form_body.media_type)) return &stele_form_body;
    if (exchange->route->body == STELE_FILE) return &stele_raw_body;
    return stele_header_is(type, stele_json_body.media_type) ? &stele_json_body : NULL;
}

static stele_status check_size(const stele_exchange *exchange, uint64_t size, stele_error *err)
{
    const stele_http_settings *settings = &exchange->service->settings;
    bool is_json = exchange->intake && exchange->intake->format == &stele_json_body;
    int64_t limit = is_json ? settings->max_json : settings->max_upload;
    if (!exchange->intake) limit = MAX_DOCUMENT;
    if (size <= (uint64_t)limit) return STELE_OK;
    g_autofree char *most = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);
    g_autofree char *most_files = g_format_size_full(settings->max_upload, G_FORMAT_SIZE_IEC_UNITS);
    if (!is_json)
        return stele_fail(err, STELE_ERR_LIMIT, NULL, "the body may hold at most %s", most);
    return stele_fail(err, STELE_ERR_LIMIT, NULL,
                      "a JSON body may hold at most %s. Send up to %s as multipart/form-data, or "
                      "each file to /v1/uploads and then {\"upload\": ID} in its place",
                      most, most_files);
}

/* Spares the client an upload that would be refused. A repeat of a job needs no room. */
static stele_status check_room(const stele_exchange *exchange, stele_error *err)
{
    if (!stele_queue_check_room(exchange->service->queue, exchange->owner, err)) return STELE_OK;
    bool is_job = purpose_of(exchange->route) == STELE_FOR_JOB;
    if (is_job && stele_exchange_header(exchange, "Idempotency-Key")) return STELE_OK;
    return !is_job && err->status == STELE_ERR_BUSY ? STELE_OK : err->status;
}

static stele_status set_option(void *submission, const char *name, const char *value,
                               stele_error *err)
{
    return stele_submission_set(submission, name, value, err);
}

static stele_status take_parameter(void *submission, const char *name, const char *value,
                                   stele_error *err)
{
    return stele_submission_take(submission, name, value, err);
}

static stele_status prepare(stele_exchange *exchange, const stele_body_format *format,
                            stele_error *err)
{
    stele_intake *intake = exchange->intake = g_new0(stele_intake, 1);
    intake->format = format;
    if (check_size(exchange, stele_exchange_length(exchange), err) || check_room(exchange, err) ||
        stele_staging_create(&intake->staging, exchange->service->folder, err))
        return err->status;
    stele_submission_init(&intake->submission, purpose_of(exchange->route), intake->staging);
    if (!format)
        return stele_exchange_query(exchange, take_parameter, &intake->submission, err)
                   ? err->status
                   : stele_islandora_read(&intake->submission, exchange, err);
    const char *name = stele_exchange_parameter(exchange, "name");
    if ((name && set_option(&intake->submission, "name", name, err)) ||
        stele_exchange_query(exchange, set_option, &intake->submission, err))
        return err->status;
    return format->open(&intake->reader, &intake->submission,
                        stele_exchange_header(exchange, "Content-Type"), err);
}

static void refuse(stele_exchange *exchange, const stele_error *err)
{
    stele_reply_error(exchange, err);
    stele_intake_close(exchange);
}

void stele_intake_open(stele_exchange *exchange)
{
    stele_error err;
    bool is_get = g_str_equal(exchange->route->method, "GET");
    const stele_body_format *format = is_get ? NULL : format_of(exchange);
    stele_route_body body = exchange->route->body;
    if (stele_exchange_header(exchange, "Content-Length") &&
        stele_exchange_header(exchange, "Transfer-Encoding"))
        stele_reply_refusal(exchange, MHD_HTTP_BAD_REQUEST,
                            "send Content-Length or Transfer-Encoding, not both");
    else if (body == STELE_DOCUMENT)
        exchange->document = g_string_new(NULL);
    else if (body && !format && !is_get)
        stele_reply_refusal(exchange, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
                            "send the inputs as multipart/form-data (curl -F image=@FILE ...) or "
                            "as application/json, without a Content-Encoding");
    else if (body && prepare(exchange, format, &err))
        refuse(exchange, &err);
}

void stele_intake_feed(stele_exchange *exchange, const char *bytes, size_t size)
{
    const stele_intake *intake = exchange->intake;
    stele_error err;
    if (check_size(exchange, exchange->received, &err) ||
        (intake && intake->format && intake->format->feed(intake->reader, bytes, size, &err)))
        refuse(exchange, &err);
    else if (exchange->document)
        g_string_append_len(exchange->document, bytes, (gssize)size);
}

stele_submission *stele_intake_finish(const stele_exchange *exchange, stele_error *err)
{
    stele_intake *intake = exchange->intake;
    if ((intake->format && intake->format->finish(intake->reader, err)) ||
        stele_submission_check(&intake->submission, exchange->route->kind, err))
        return NULL;
    return &intake->submission;
}

void stele_intake_close(stele_exchange *exchange)
{
    if (exchange->document) g_string_free(g_steal_pointer(&exchange->document), TRUE);
    stele_intake *intake = g_steal_pointer(&exchange->intake);
    if (!intake) return;
    if (intake->format) g_clear_pointer(&intake->reader, intake->format->close);
    stele_submission_clear(&intake->submission);
    stele_path_remove(intake->staging);
    g_free(intake);
}
