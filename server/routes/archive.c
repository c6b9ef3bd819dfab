/* A restoration's documents, each made from its stored report when it is asked for. */
#include <unistd.h>

#include "api/archive/bag.h"
#include "api/archive/html.h"
#include "api/archive/manifest.h"
#include "api/archive/markup.h"
#include "api/archive/members.h"
#include "api/save.h"
#include "server/jobs/blobs.h"
#include "server/log.h"
#include "server/routes/links.h"
#include "server/routes/routes.h"

enum { BAG_BLOCK = 1 << 18 };

/* On success the caller owns *out. */
static stele_status load_output(json_t **out, const stele_exchange *exchange, const char *role,
                                stele_error *err)
{
    stele_queue *queue = exchange->service->queue;
    stele_stored_file file;
    int fd = -1;
    if (!g_str_equal(exchange->job.kind, stele_kind_names[STELE_KIND_RESTORE]))
        return stele_fail(err, STELE_ERR_STATE, NULL,
                          "only a restoration has this document, and this job's kind is %s",
                          exchange->job.kind);
    if (stele_queue_output(queue, exchange->owner, exchange->job.id, role, &file, err) ||
        stele_blob_open(&fd, queue, file.hash, err))
        return err->status;
    g_autoptr(GMappedFile) mapping = g_mapped_file_new_from_fd(fd, FALSE, NULL);
    close(fd);
    if (mapping)
        *out = json_loadb(g_mapped_file_get_contents(mapping), g_mapped_file_get_length(mapping), 0,
                          NULL);
    return *out ? STELE_OK
                : stele_fail(err, STELE_ERR_IO, NULL, "the job's %s cannot be read", role);
}

/* A job of an earlier release has no previews. */
static stele_status load_both(json_t **report, json_t **previews, const stele_exchange *exchange,
                              stele_error *err)
{
    if (load_output(report, exchange, "report", err)) return err->status;
    stele_status status = load_output(previews, exchange, "previews", err);
    return status == STELE_ERR_STATE ? STELE_OK : status;
}

static stele_status get_report_html(stele_exchange *exchange, stele_error *err)
{
    json_auto_t *report = NULL, *previews = NULL;
    if (load_both(&report, &previews, exchange, err)) return err->status;
    stele_reply_bytes(exchange, "text/html; charset=utf-8", stele_report_html(report, previews));
    stele_reply_header(exchange, "Content-Security-Policy", STELE_PAGE_POLICY);
    return STELE_OK;
}

/* All are opened now, so that the reply neither waits for a store nor suffers from a deletion. */
static stele_status fill_bag(stele_bag *bag, const stele_exchange *exchange, stele_error *err)
{
    stele_queue *queue = exchange->service->queue;
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(stele_stored_file));
    if (stele_queue_files(queue, exchange->owner, exchange->job.id, files, err)) return err->status;
    for (unsigned i = 0; i < files->len; i++) {
        const stele_stored_file *file = &g_array_index(files, stele_stored_file, i);
        int fd = -1;
        if (stele_blob_open(&fd, queue, file->hash, err)) return err->status;
        (file->direction == STELE_INPUT ? stele_bag_add_input
                                        : stele_bag_add_output)(bag, file->role, fd);
    }
    return STELE_OK;
}

/* A failure breaks the reply off, so that no client takes a part for the whole. */
static ssize_t read_bag(void *bag, uint64_t, char *buffer, size_t size)
{
    stele_error err;
    if (!stele_bag_read(bag, buffer, &size, &err))
        return size ? (ssize_t)size : MHD_CONTENT_READER_END_OF_STREAM;
    stele_log("%s", err.detail);
    return MHD_CONTENT_READER_END_WITH_ERROR;
}

static void free_bag(void *bag)
{
    stele_bag_free(bag);
}

static stele_status get_bag(stele_exchange *exchange, stele_error *err)
{
    json_auto_t *report = NULL, *previews = NULL;
    stele_status status = load_both(&report, &previews, exchange, err);
    stele_bag *bag = status ? NULL : stele_bag_new(report, previews, exchange->job.finished);
    if (status || fill_bag(bag, exchange, err)) {
        stele_bag_free(bag);
        return err->status;
    }
    struct MHD_Response *response =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BAG_BLOCK, read_bag, bag, free_bag);
    stele_reply(exchange, MHD_HTTP_OK, "application/zip", response);
    stele_reply_header(exchange, "Content-Disposition", "attachment; filename=\"%s.zip\"",
                       stele_bag_name(bag));
    if (!response) stele_bag_free(bag);
    return STELE_OK;
}

static stele_status get_manifest(stele_exchange *exchange, stele_error *err)
{
    json_auto_t *report = NULL;
    if (load_output(&report, exchange, "report", err)) return err->status;
    g_autofree char *job = stele_link_url(exchange, "/v1/jobs/", exchange->job.id);
    g_autofree char *original =
        stele_link_url(exchange, "/iiif/", stele_member_text(report, "provenance/image/sha256"));
    g_autofree char *restored =
        stele_link_url(exchange, "/iiif/", stele_member_text(report, "provenance/result/sha256"));
    json_auto_t *manifest =
        stele_manifest_json(report, (stele_manifest_links){job, original, restored});
    stele_reply_bytes(exchange, STELE_MANIFEST_TYPE, stele_json_bytes(manifest));
    return STELE_OK;
}

const stele_route stele_archive_routes[] = {
    {"GET", "/v1/jobs/{id}/report.html", STELE_OWN_JOB, .answer = get_report_html},
    {"GET", "/v1/jobs/{id}/bag", STELE_OWN_JOB, .answer = get_bag},
    {"GET", "/v1/jobs/{id}/iiif/manifest.json", STELE_OWN_JOB, .answer = get_manifest},
    {0},
};
