#include "tests/support/mock_hub.h"

#include <check.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 1 << 16 };

static mock_hub hub = {.vgg19.status = 404, .vgg16.status = 404};

typedef struct {
    mock_repository *repository;
    size_t first, end;
} byte_range;

static ssize_t send_bytes(void *context, uint64_t sent, char *buffer, size_t room)
{
    const byte_range *range = context;
    size_t size = 0, at = range->first + sent, count = MIN(room, range->end - at);
    const char *file = g_bytes_get_data(range->repository->file, &size);
    if (at + count > size / 2) {
        hub_habit habit = hub.habit;
        if (habit == HUB_DROPS_ONCE) hub.habit = HUB_FAITHFUL;
        if (habit == HUB_DROPS_ONCE || habit == HUB_DROPS_ALWAYS)
            return MHD_CONTENT_READER_END_WITH_ERROR;
        if (habit == HUB_STALLS) g_usleep(G_MAXINT);
    }
    memcpy(buffer, file + at, count);
    range->repository->bytes_sent += count;
    return (ssize_t)count;
}

static enum MHD_Result reply(struct MHD_Connection *connection, unsigned status,
                             struct MHD_Response *response)
{
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static struct MHD_Response *text_response(const char *text)
{
    return MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_PERSISTENT);
}

static enum MHD_Result serve_file(struct MHD_Connection *connection, mock_repository *repository)
{
    size_t size = g_bytes_get_size(repository->file);
    byte_range *range = g_memdup2(&(byte_range){repository, 0, size}, sizeof *range);
    const char *wanted = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Range");
    bool partial = wanted && hub.habit != HUB_IGNORES_RANGE;
    if (partial) {
        char *dash = NULL;
        range->first = strtoul(wanted + strlen("bytes="), &dash, 10);
        range->end = MIN(size, strtoul(dash + 1, NULL, 10) + 1);
        range->first += hub.habit == HUB_SHIFTS_RANGE;
    }

    g_autofree char *sent =
        g_strdup_printf("bytes %zu-%zu/%zu", range->first, range->end - 1, size);
    g_autofree char *etag =
        g_strdup_printf("\"%d\"", hub.habit == HUB_REPLACES_FILE ? repository->requests : 0);
    struct MHD_Response *response = MHD_create_response_from_callback(
        range->end - range->first, BLOCK, send_bytes, range, g_free);
    if (partial) MHD_add_response_header(response, "Content-Range", sent);
    MHD_add_response_header(response, "ETag", etag);
    return reply(connection, partial ? 206 : 200, response);
}

static enum MHD_Result redirect(struct MHD_Connection *connection, const char *name)
{
    struct MHD_Response *response = text_response("Found");
    g_autofree char *location = g_strconcat("/files/", name, NULL);
    MHD_add_response_header(response, "Location", location);
    if (hub.habit != HUB_NAMES_NO_COMMIT && hub.habit != HUB_REPLACES_FILE)
        MHD_add_response_header(response, "X-Repo-Commit", MOCK_COMMIT);
    return reply(connection, 302, response);
}

static bool resolves(const char *url, const char *name, const char *revision)
{
    g_autofree char *path =
        g_strdup_printf("/timm/%s.tv_in1k/resolve/%s/model.safetensors", name, revision);
    return strcmp(url, path) == 0;
}

static enum MHD_Result answer(void *, struct MHD_Connection *connection, const char *url,
                              const char *method, const char *, const char *, size_t *, void **)
{
    if (hub.before_reply) hub.before_reply();
    const char *name = strstr(url, "vgg19") ? "vgg19" : "vgg16";
    mock_repository *repository = strstr(url, "vgg19") ? &hub.vgg19 : &hub.vgg16;
    bool main_exists = ++repository->requests == 1 || hub.habit != HUB_MOVES_MAIN;

    if (hub.habit == HUB_REFUSES_HEAD && strcmp(method, "HEAD") == 0)
        return reply(connection, 501, text_response("No"));
    if (!repository->file) return reply(connection, repository->status, text_response("No"));
    if (hub.habit == HUB_LOOPS || resolves(url, name, MOCK_COMMIT) ||
        (main_exists && resolves(url, name, "main")))
        return redirect(connection, name);
    if (g_str_has_prefix(url, "/files/")) return serve_file(connection, repository);
    return reply(connection, 400, text_response("No"));
}

mock_hub *mock_hub_start(void)
{
    static struct MHD_Daemon *daemon;
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_addr.s_addr = g_htonl(INADDR_LOOPBACK)};
    daemon =
        MHD_start_daemon(MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_THREAD_PER_CONNECTION, 0, NULL,
                         NULL, answer, NULL, MHD_OPTION_SOCK_ADDR, &address, MHD_OPTION_END);
    ck_assert_ptr_nonnull(daemon);
    g_autofree char *endpoint = g_strdup_printf(
        "http://127.0.0.1:%d/", MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
    setenv("HF_ENDPOINT", endpoint, 1);
    setenv("no_proxy", "127.0.0.1", 1);
    return &hub;
}
