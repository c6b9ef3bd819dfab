/* Files that are sent once, for jobs to name by their hash. */
#include "api/holdings.h"
#include "server/jobs/holdings.h"
#include "server/routes/files.h"
#include "server/routes/inputs.h"
#include "server/routes/paging.h"
#include "server/routes/routes.h"

static stele_status reply_upload(stele_exchange *exchange, unsigned status, const char *hash,
                                 stele_error *err)
{
    json_auto_t *row = NULL;
    if (stele_upload_find(&row, exchange->service->queue, exchange->owner, hash, err))
        return err->status;
    stele_reply_json(exchange, status, stele_upload_json(row));
    if (status == MHD_HTTP_CREATED)
        stele_reply_header(exchange, "Location", "/v1/uploads/%s", hash);
    return STELE_OK;
}

static stele_status create_upload(stele_exchange *exchange, stele_error *err)
{
    const stele_submission *submission = stele_inputs_receive(exchange, err);
    if (!submission || stele_inputs_gather(exchange, submission, err)) return err->status;
    stele_part *part = submission->files->pdata[0];
    stele_part_name(part, submission->service.name);
    g_autofree stele_job_file *file = stele_inputs_list(submission);
    if (!part->is_named) file->name = NULL;
    if (stele_upload_add(exchange->service->queue, exchange->owner, file, err)) return err->status;
    return reply_upload(exchange, MHD_HTTP_CREATED, part->hash, err);
}

static stele_status list_uploads(stele_exchange *exchange, stele_error *err)
{
    stele_list_page page;
    json_auto_t *rows = NULL;
    if (stele_page_read(&page, exchange, NULL, NULL, err) ||
        stele_uploads_list(&rows, exchange->service->queue, exchange->owner, page, err))
        return err->status;
    stele_page_reply_rows(exchange, &page, "uploads", rows, stele_upload_json);
    return STELE_OK;
}

static stele_status get_upload(stele_exchange *exchange, stele_error *err)
{
    return reply_upload(exchange, MHD_HTTP_OK, stele_exchange_parameter(exchange, "hash"), err);
}

static stele_status delete_upload(stele_exchange *exchange, stele_error *err)
{
    const char *hash = stele_exchange_parameter(exchange, "hash");
    if (stele_upload_delete(exchange->service->queue, exchange->owner, hash, err))
        return err->status;
    stele_reply_empty(exchange, MHD_HTTP_NO_CONTENT);
    return STELE_OK;
}

/* Nobody has looked at the bytes, which could be a script, so a browser only saves them. */
static stele_status get_content(stele_exchange *exchange, stele_error *err)
{
    const stele_stored_file *file = &exchange->file;
    if (stele_reply_blob(exchange, file->hash, "application/octet-stream", err)) return err->status;
    g_autofree char *name = g_uri_escape_string(*file->name ? file->name : file->hash, NULL, FALSE);
    if (!exchange->problem)
        stele_reply_header(exchange, "Content-Disposition", "attachment; filename*=UTF-8''%s",
                           name);
    return STELE_OK;
}

const stele_route stele_upload_routes[] = {
    {"POST", "/v1/uploads", STELE_KEYED, create_upload, .body = STELE_FILE},
    {"GET", "/v1/uploads", STELE_KEYED, .answer = list_uploads},
    {"GET", "/v1/uploads/{hash}", STELE_OWN_FILE, .answer = get_upload, STELE_INLINE},
    {"DELETE", "/v1/uploads/{hash}", STELE_OWN_FILE, .answer = delete_upload},
    {"GET", "/v1/uploads/{hash}/content", STELE_OWN_FILE, .answer = get_content},
    {0},
};
