#include "server/routes/inputs.h"

#include "server/http/intake.h"
#include "server/http/offload.h"
#include "server/jobs/holdings.h"
#include "server/outbound/download.h"
#include "server/outbound/url.h"

static stele_status measure(stele_part *part, stele_error *err)
{
    stele_job_file file = {.role = part->role, .path = part->path};
    if (stele_job_file_measure(&file, err)) return err->status;
    g_strlcpy(part->hash, file.hash, sizeof part->hash);
    part->size = file.size;
    return STELE_OK;
}

static stele_status check_reference(const stele_exchange *exchange, stele_part *part,
                                    stele_error *err)
{
    stele_stored_file file;
    if (!stele_owned_file_find(&file, exchange->service->queue, exchange->owner, part->hash, err)) {
        part->size = file.size;
        if (!part->is_named) stele_part_name(part, file.name);
        return STELE_OK;
    }
    if (err->status != STELE_ERR_ABSENT) return err->status;
    return stele_fail(err, STELE_ERR_INPUT, part->role,
                      "there is no upload %s; send the file to /v1/uploads first", part->hash);
}

/* `room` is what the request's files may still add up to. */
static stele_status fetch(const stele_exchange *exchange, stele_part *part, uint64_t *room,
                          stele_error *err)
{
    stele_offload *offload = exchange->service->offload;
    stele_download download = {exchange->service->allowlist, part->role, part->authorization, *room,
                               stele_offload_closing(offload)};
    if (!stele_offload_add_thread(offload))
        return stele_fail(err, STELE_ERR_BUSY, part->role,
                          "too many inputs are being fetched just now");
    stele_status status = stele_download_file(&download, part->url, part->path, err);
    stele_offload_remove_thread(offload);
    *room = download.room;
    g_autofree char *path = stele_url_path(part->url);
    if (!part->is_named) stele_part_name(part, path);
    return status;
}

stele_submission *stele_inputs_receive(const stele_exchange *exchange, stele_error *err)
{
    stele_submission *submission = stele_intake_finish(exchange, err);
    for (unsigned i = 0; submission && i < submission->files->len; i++) {
        stele_part *part = submission->files->pdata[i];
        if (part->path && !part->url && measure(part, err)) return NULL;
    }
    return submission;
}

stele_status stele_inputs_gather(const stele_exchange *exchange, const stele_submission *submission,
                                 stele_error *err)
{
    const GPtrArray *parts = submission->files;
    uint64_t room = (uint64_t)exchange->service->settings.max_upload;
    for (unsigned i = 0; i < parts->len; i++) {
        stele_part *part = parts->pdata[i];
        if (part->url && (fetch(exchange, part, &room, err) || measure(part, err)))
            return err->status;
        if (!part->path && check_reference(exchange, part, err)) return err->status;
    }
    return STELE_OK;
}

stele_job_file *stele_inputs_list(const stele_submission *submission)
{
    stele_job_file *files = g_new(stele_job_file, submission->files->len);
    for (unsigned i = 0; i < submission->files->len; i++) {
        const stele_part *part = submission->files->pdata[i];
        files[i] = (stele_job_file){
            .role = part->role, .name = part->name, .path = part->path, .size = part->size};
        g_strlcpy(files[i].hash, part->hash, sizeof files[i].hash);
    }
    return files;
}
