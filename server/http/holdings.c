/* The routes of uploads and collections. */
#include "api/holdings.h"

#include "server/http/handlers.h"
#include "server/http/intake.h"
#include "server/http/paging.h"
#include "server/http/routes.h"

/* What differs between the two. */
typedef struct {
    const char *name, *parameter;
    stele_status (*find)(json_t **, stele_queue *, const char *owner, const char *id,
                         stele_error *);
    stele_status (*list)(json_t **, stele_queue *, const char *owner, stele_list_page,
                         stele_error *);
    stele_status (*discard)(stele_queue *, const char *owner, const char *id, stele_error *);
    json_t *(*describe)(const json_t *row);
} shelf;

static const shelf uploads = {"uploads",           "hash",
                              stele_upload_find,   stele_uploads_list,
                              stele_upload_delete, stele_upload_json};
static const shelf collections = {"collections",           "name",
                                  stele_collection_find,   stele_collections_list,
                                  stele_collection_delete, stele_collection_json};

static const shelf *shelf_of(const stele_exchange *exchange)
{
    return g_str_has_prefix(exchange->route->path, "/v1/uploads") ? &uploads : &collections;
}

static void reply_holding(stele_exchange *exchange, unsigned status, const char *id)
{
    stele_error err;
    const shelf *shelf = shelf_of(exchange);
    json_auto_t *row = NULL;
    if (shelf->find(&row, exchange->service->queue, exchange->owner, id, &err)) {
        stele_reply_error(exchange, &err);
        return;
    }
    stele_reply_json(exchange, status, shelf->describe(row));
    if (status == MHD_HTTP_CREATED)
        stele_reply_header(exchange, "Location", "/v1/%s/%s", shelf->name, id);
}

void stele_get_holding(stele_exchange *exchange)
{
    reply_holding(exchange, MHD_HTTP_OK,
                  stele_exchange_parameter(exchange, shelf_of(exchange)->parameter));
}

void stele_list_holdings(stele_exchange *exchange)
{
    stele_error err;
    stele_list_page page;
    const shelf *shelf = shelf_of(exchange);
    json_auto_t *rows = NULL;
    if (stele_page_read(&page, exchange, NULL, NULL, &err) ||
        shelf->list(&rows, exchange->service->queue, exchange->owner, page, &err)) {
        stele_reply_error(exchange, &err);
        return;
    }
    json_t *list = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_array_append_new(list, shelf->describe(json_array_get(rows, i)));
    const json_t *last = json_array_get(rows, page.limit - 2);
    stele_page_reply(exchange, &page, shelf->name, list, stele_row_integer(last, "created"),
                     stele_row_text(last, "id"));
}

void stele_delete_holding(stele_exchange *exchange)
{
    stele_error err;
    const shelf *shelf = shelf_of(exchange);
    if (shelf->discard(exchange->service->queue, exchange->owner,
                       stele_exchange_parameter(exchange, shelf->parameter), &err))
        stele_reply_error(exchange, &err);
    else
        stele_reply_empty(exchange, MHD_HTTP_NO_CONTENT);
}

static stele_status store_upload(stele_exchange *exchange, stele_error *err)
{
    const stele_submission *submission = stele_intake_finish(exchange, err);
    if (!submission || stele_intake_gather(exchange, err)) return err->status;
    stele_part *part = submission->files->pdata[0];
    stele_part_name(part, submission->service.name);
    g_autofree stele_job_file *file = stele_intake_files(submission);
    if (!part->is_named) file->name = NULL;
    if (stele_upload_add(exchange->service->queue, exchange->owner, file, err)) return err->status;
    reply_holding(exchange, MHD_HTTP_CREATED, part->hash);
    return STELE_OK;
}

void stele_create_upload(stele_exchange *exchange)
{
    stele_error err;
    if (store_upload(exchange, &err)) stele_reply_error(exchange, &err);
    stele_intake_close(exchange);
}

/* Nobody has looked at the bytes, which could be a page with a script: a browser only saves them.
 */
void stele_get_content(stele_exchange *exchange)
{
    stele_reply_blob(exchange, exchange->file.hash, "application/octet-stream");
    if (exchange->problem) return;
    const char *name = exchange->file.name[0] ? exchange->file.name : exchange->file.hash;
    g_autofree char *escaped = g_uri_escape_string(name, NULL, FALSE);
    stele_reply_header(exchange, "Content-Disposition", "attachment; filename*=UTF-8''%s", escaped);
}

static stele_status store_collection(stele_exchange *exchange, stele_error *err)
{
    const stele_submission *submission = stele_intake_finish(exchange, err);
    if (!submission || stele_intake_gather(exchange, err)) return err->status;
    if (stele_name_check("name", submission->service.name, err)) return err->status;
    g_autofree stele_job_file *files = stele_intake_files(submission);
    stele_collection collection = {
        .owner = exchange->owner,
        .name = submission->service.name,
        .files = files,
        .file_count = submission->files->len,
        .may_replace = g_str_equal(exchange->method, "PUT"),
    };
    if (stele_collection_put(exchange->service->queue, &collection, err)) return err->status;
    reply_holding(exchange, collection.replaced ? MHD_HTTP_OK : MHD_HTTP_CREATED, collection.name);
    return STELE_OK;
}

void stele_put_collection(stele_exchange *exchange)
{
    stele_error err;
    if (store_collection(exchange, &err)) stele_reply_error(exchange, &err);
    stele_intake_close(exchange);
}
