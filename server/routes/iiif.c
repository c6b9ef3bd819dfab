/* The IIIF Image API. A worker looks at the picture, and the daemon only passes its answer on. */
#include "api/iiif.h"

#include <fcntl.h>
#include <unistd.h>

#include "server/routes/links.h"
#include "server/routes/routes.h"
#include "server/worker/viewing.h"

static char *service_url(const stele_exchange *exchange)
{
    return stele_link_url(exchange, "/iiif/", exchange->file.hash);
}

static void reply_info(stele_exchange *exchange, const json_t *done)
{
    g_autofree char *id = service_url(exchange);
    stele_reply_json(
        exchange, MHD_HTTP_OK,
        stele_iiif_info_json(id, (int)json_integer_value(json_object_get(done, "width")),
                             (int)json_integer_value(json_object_get(done, "height"))));
    stele_reply_header(exchange, "Content-Type", "application/ld+json;profile=\"%s\"",
                       STELE_IIIF_CONTEXT);
}

static void reply_view(stele_exchange *exchange, const char *view, const char *folder)
{
    g_autofree char *path = g_build_filename(folder, STELE_VIEW_FILE, NULL);
    /* The worker has read users' bytes, so what it left here may be anything. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0) {
        stele_reply_refusal(exchange, MHD_HTTP_INTERNAL_SERVER_ERROR, "the view was not written");
        return;
    }
    struct MHD_Response *response =
        MHD_create_response_from_fd64((uint64_t)lseek(fd, 0, SEEK_END), fd);
    if (!response) close(fd);
    stele_reply(exchange, MHD_HTTP_OK, g_str_has_suffix(view, ".png") ? "image/png" : "image/jpeg",
                response);
    /* A hash always names the same pixels. */
    stele_reply_header(exchange, "Cache-Control", "private, max-age=86400, immutable");
    stele_reply_header(exchange, "Vary", "Authorization");
}

/* The caller frees the result with g_free. NULL for info.json. */
static char *view_of(const stele_exchange *exchange)
{
    const char *region = stele_exchange_parameter(exchange, "region");
    if (!region) return NULL;
    return g_strdup_printf("%s/%s/%s/%s.%s", region, stele_exchange_parameter(exchange, "size"),
                           stele_exchange_parameter(exchange, "rotation"),
                           stele_exchange_parameter(exchange, "quality"),
                           stele_exchange_parameter(exchange, "format"));
}

static void on_viewed(void *context, json_t *done, const char *folder, const stele_error *failure)
{
    stele_exchange *exchange = context;
    g_autofree char *view = view_of(exchange);
    if (failure)
        stele_reply_error(exchange, failure);
    else if (view)
        reply_view(exchange, view, folder);
    else
        reply_info(exchange, done);
    stele_exchange_resume(exchange);
}

static stele_status get_image(stele_exchange *exchange, stele_error *err)
{
    const char *hash = exchange->file.hash;
    g_autofree char *view = view_of(exchange);
    json_t *task = json_pack("{s:s, s:s, s:s*, s:[{s:s, s:s}]}", "kind", STELE_VIEW_KIND, "hash",
                             hash, "view", view, "files", "role", "image", "hash", hash);
    return stele_pool_run_errand(exchange->service->pool, task, on_viewed, exchange, err);
}

static stele_status redirect_to_info(stele_exchange *exchange, stele_error *)
{
    g_autofree char *id = service_url(exchange);
    stele_reply_empty(exchange, MHD_HTTP_SEE_OTHER);
    stele_reply_header(exchange, "Location", "%s/info.json", id);
    return STELE_OK;
}

const stele_route stele_iiif_routes[] = {
    {"GET", "/iiif/{hash}", STELE_OWN_FILE, .answer = redirect_to_info, STELE_INLINE},
    {"GET", "/iiif/{hash}/info.json", STELE_OWN_FILE, .answer = get_image, STELE_ASYNCHRONOUS},
    {"GET", "/iiif/{hash}/{region}/{size}/{rotation}/{quality}.{format}", STELE_OWN_FILE,
     .answer = get_image, STELE_ASYNCHRONOUS},
    {0},
};
