/* Named sets of exemplars. */
#include "api/holdings.h"
#include "server/jobs/holdings.h"
#include "server/routes/inputs.h"
#include "server/routes/paging.h"
#include "server/routes/routes.h"

static stele_status reply_collection(stele_exchange *exchange, unsigned status, const char *name,
                                     stele_error *err)
{
    json_auto_t *row = NULL;
    if (stele_collection_find(&row, exchange->service->queue, exchange->owner, name, err))
        return err->status;
    stele_reply_json(exchange, status, stele_collection_json(row));
    if (status == MHD_HTTP_CREATED)
        stele_reply_header(exchange, "Location", "/v1/collections/%s", name);
    return STELE_OK;
}

static stele_status put_collection(stele_exchange *exchange, stele_error *err)
{
    const stele_submission *submission = stele_inputs_receive(exchange, err);
    if (!submission || stele_name_check("name", submission->service.name, err) ||
        stele_inputs_gather(exchange, submission, err))
        return err->status;
    g_autofree stele_job_file *files = stele_inputs_list(submission);
    stele_collection collection = {
        .owner = exchange->owner,
        .name = submission->service.name,
        .files = files,
        .file_count = submission->files->len,
        .may_replace = g_str_equal(exchange->method, "PUT"),
    };
    if (stele_collection_put(exchange->service->queue, &collection, err)) return err->status;
    unsigned status = collection.replaced ? MHD_HTTP_OK : MHD_HTTP_CREATED;
    return reply_collection(exchange, status, collection.name, err);
}

static stele_status list_collections(stele_exchange *exchange, stele_error *err)
{
    stele_list_page page;
    json_auto_t *rows = NULL;
    if (stele_page_read(&page, exchange, NULL, NULL, err) ||
        stele_collections_list(&rows, exchange->service->queue, exchange->owner, page, err))
        return err->status;
    stele_page_reply_rows(exchange, &page, "collections", rows, stele_collection_json);
    return STELE_OK;
}

static stele_status get_collection(stele_exchange *exchange, stele_error *err)
{
    return reply_collection(exchange, MHD_HTTP_OK, stele_exchange_parameter(exchange, "name"), err);
}

static stele_status delete_collection(stele_exchange *exchange, stele_error *err)
{
    const char *name = stele_exchange_parameter(exchange, "name");
    if (stele_collection_delete(exchange->service->queue, exchange->owner, name, err))
        return err->status;
    stele_reply_empty(exchange, MHD_HTTP_NO_CONTENT);
    return STELE_OK;
}

const stele_route stele_collection_routes[] = {
    {"POST", "/v1/collections", STELE_KEYED, put_collection, .body = STELE_EXEMPLARS},
    {"GET", "/v1/collections", STELE_KEYED, .answer = list_collections},
    {"PUT", "/v1/collections/{name}", STELE_KEYED, put_collection, .body = STELE_EXEMPLARS},
    {"GET", "/v1/collections/{name}", STELE_KEYED, .answer = get_collection, STELE_INLINE},
    {"DELETE", "/v1/collections/{name}", STELE_KEYED, .answer = delete_collection},
    {0},
};
