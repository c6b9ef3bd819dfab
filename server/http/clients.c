#include "server/http/clients.h"

#include <stdatomic.h>

#include "server/ticker.h"

enum { LEAST_BYTES_A_SECOND = 1024, SWEEP_MICROSECONDS = 250000 };

struct stele_clients {
    int64_t patience; /* Microseconds. */
    stele_ticker *sweeper;
    GMutex lock; /* Guards the table. A client leaves before its socket is closed. */
    GHashTable *all;
};

typedef struct {
    int fd;
    int64_t patience;
    _Atomic int64_t deadline; /* On the monotonic clock. */
} client;

static void cut_off_if_late(void *key, void *, void *now)
{
    client *each = key;
    if (each->deadline < *(int64_t *)now) shutdown(each->fd, SHUT_RDWR);
}

static void sweep(void *context)
{
    stele_clients *clients = context;
    g_mutex_lock(&clients->lock);
    g_hash_table_foreach(clients->all, cut_off_if_late, &(int64_t){g_get_monotonic_time()});
    g_mutex_unlock(&clients->lock);
}

stele_clients *stele_clients_open(int64_t patience)
{
    stele_clients *clients = g_new0(stele_clients, 1);
    clients->patience = patience;
    g_mutex_init(&clients->lock);
    clients->all = g_hash_table_new_full(NULL, NULL, g_free, NULL);
    clients->sweeper = stele_ticker_start("deadlines", SWEEP_MICROSECONDS, sweep, clients);
    return clients;
}

void stele_clients_close(stele_clients *clients)
{
    stele_ticker_stop(clients->sweeper);
    g_hash_table_unref(clients->all);
    g_mutex_clear(&clients->lock);
    g_free(clients);
}

void stele_clients_notice(void *context, struct MHD_Connection *connection, void **state,
                          enum MHD_ConnectionNotificationCode code)
{
    stele_clients *clients = context;
    g_mutex_lock(&clients->lock);
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        client *come = *state = g_new(client, 1);
        come->fd =
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        come->patience = clients->patience;
        atomic_init(&come->deadline, g_get_monotonic_time() + come->patience);
        g_hash_table_add(clients->all, come);
    } else {
        g_hash_table_remove(clients->all, *state);
    }
    g_mutex_unlock(&clients->lock);
}

static client *client_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

void stele_client_await(struct MHD_Connection *connection)
{
    client *own = client_of(connection);
    own->deadline = g_get_monotonic_time() + own->patience;
}

/* Time cannot be saved up, or a fast start would pay for a crawl. */
void stele_client_credit(struct MHD_Connection *connection, size_t size)
{
    client *own = client_of(connection);
    int64_t earned = own->deadline + (int64_t)size * G_TIME_SPAN_SECOND / LEAST_BYTES_A_SECOND;
    int64_t most = g_get_monotonic_time() + own->patience;
    own->deadline = MIN(earned, most);
}

void stele_client_excuse(struct MHD_Connection *connection)
{
    client_of(connection)->deadline = INT64_MAX;
}

unsigned stele_clients_count(stele_clients *clients)
{
    g_mutex_lock(&clients->lock);
    unsigned count = g_hash_table_size(clients->all);
    g_mutex_unlock(&clients->lock);
    return count;
}
