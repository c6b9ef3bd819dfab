#include "server/routes/files.h"

#include <inttypes.h>
#include <unistd.h>

#include "api/header.h"
#include "server/http/reply.h"
#include "server/jobs/blobs.h"

static stele_range range_of(const stele_exchange *exchange, const char *etag, uint64_t size)
{
    const char *condition = stele_exchange_header(exchange, "If-Range");
    bool applies =
        g_str_equal(exchange->method, "GET") && (!condition || g_str_equal(condition, etag));
    return stele_header_range(applies ? stele_exchange_header(exchange, "Range") : NULL, size);
}

/* Takes `fd`. `tag` names its bytes. */
static void reply_file(stele_exchange *exchange, int fd, const char *media_type, const char *tag)
{
    g_autofree char *etag = g_strdup_printf("\"%s\"", tag);
    uint64_t size = (uint64_t)lseek(fd, 0, SEEK_END);
    bool is_known = !g_str_equal(exchange->method, "POST") &&
                    stele_header_has_tag(stele_exchange_header(exchange, "If-None-Match"), etag);
    stele_range range = is_known ? stele_header_range(NULL, size) : range_of(exchange, etag, size);
    if (range.kind == STELE_RANGE_OUTSIDE) {
        close(fd);
        stele_reply_refusal(exchange, MHD_HTTP_RANGE_NOT_SATISFIABLE,
                            "Range begins past the end of the file");
        stele_reply_header(exchange, "Content-Range", "bytes */%" PRIu64, size);
        return;
    }
    struct MHD_Response *response =
        MHD_create_response_from_fd_at_offset64(range.size, fd, range.offset);
    if (!response) close(fd);
    if (is_known) {
        stele_reply(exchange, MHD_HTTP_NOT_MODIFIED, NULL, response);
    } else if (range.kind == STELE_RANGE_PART) {
        stele_reply(exchange, MHD_HTTP_PARTIAL_CONTENT, media_type, response);
        stele_reply_header(exchange, "Content-Range", "bytes %" PRIu64 "-%" PRIu64 "/%" PRIu64,
                           range.offset, range.offset + range.size - 1, size);
    } else {
        stele_reply(exchange, MHD_HTTP_OK, media_type, response);
    }
    stele_reply_header(exchange, "ETag", "%s", etag);
    stele_reply_header(exchange, "Accept-Ranges", "bytes");
    /* A browser may keep it, but asks each time whether its key is still good. */
    stele_reply_header(exchange, "Cache-Control", "private, no-cache");
}

stele_status stele_reply_blob(stele_exchange *exchange, const char *hash, const char *media_type,
                              stele_error *err)
{
    int fd = -1;
    if (stele_blob_open(&fd, exchange->service->queue, hash, err)) return err->status;
    reply_file(exchange, fd, media_type, hash);
    return STELE_OK;
}

stele_status stele_reply_output(stele_exchange *exchange, const char *role, stele_error *err)
{
    stele_stored_file file;
    if (stele_queue_output(exchange->service->queue, exchange->owner, exchange->job.id, role, &file,
                           err))
        return err->status;
    return stele_reply_blob(exchange, file.hash, file.media_type, err);
}
