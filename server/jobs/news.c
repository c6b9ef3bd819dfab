/* Which jobs have changed: a short numbered list in the database, which every daemon reads on from
 * where it stopped. Writers take turns, so no number appears after a higher one. */
#include "server/jobs/internal.h"

enum { READING_MICROSECONDS = 100000, KEPT = 4096, TRIMMED_AT_ONCE = 256 };

typedef struct {
    stele_queue_listener *hear;
    void *context;
} listener;

void stele_news_post(stele_transaction *transaction, const char *id)
{
    const json_t *posted = stele_sql_row(
        transaction,
        "INSERT INTO news VALUES ((SELECT COALESCE(MAX(number), 0) + 1 FROM news), $1)"
        " RETURNING number",
        "[s]", id);
    json_int_t number = stele_row_integer(posted, "number");
    if (number % TRIMMED_AT_ONCE == 0)
        stele_sql(transaction, "DELETE FROM news WHERE number <= $1", "[I]", number - KEPT);
}

static void tell(stele_queue *queue, const char *id)
{
    g_mutex_lock(&queue->listening);
    for (unsigned i = 0; i < queue->listeners->len; i++) {
        const listener *each = &g_array_index(queue->listeners, listener, i);
        each->hear(each->context, id);
    }
    g_mutex_unlock(&queue->listening);
}

static void read_news(void *context)
{
    stele_queue *queue = context;
    json_int_t last = queue->last_news;
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_READ);
    json_int_t newest = stele_row_integer(
        stele_sql_row(transaction, "SELECT MAX(number) AS newest FROM news", "[]"), "newest");
    /* The numbers go back when the database has lost unsynced writes. */
    bool is_lost = last < 0 || newest < last || newest - last > KEPT;
    json_auto_t *changed = NULL;
    if (!is_lost && newest > last)
        changed = json_deep_copy(
            stele_sql(transaction, "SELECT DISTINCT job FROM news WHERE number > $1", "[I]", last));
    queue->last_news = stele_transaction_end(transaction, &(stele_error){0}) ? -1 : newest;

    if (is_lost && queue->last_news >= 0) tell(queue, NULL);
    for (size_t i = 0; i < json_array_size(changed); i++)
        tell(queue, stele_row_text(json_array_get(changed, i), "job"));
}

void stele_news_start(stele_queue *queue)
{
    g_mutex_init(&queue->listening);
    queue->listeners = g_array_new(FALSE, FALSE, sizeof(listener));
    queue->last_news = -1;
    read_news(queue);
    queue->newsreader = stele_ticker_start("news", READING_MICROSECONDS, read_news, queue);
}

void stele_news_stop(stele_queue *queue)
{
    if (!queue->newsreader) return;
    stele_ticker_stop(queue->newsreader);
    g_array_unref(queue->listeners);
    g_mutex_clear(&queue->listening);
}

void stele_queue_listen(stele_queue *queue, stele_queue_listener *hear, void *context)
{
    listener added = {hear, context};
    g_mutex_lock(&queue->listening);
    g_array_append_val(queue->listeners, added);
    g_mutex_unlock(&queue->listening);
}

void stele_queue_unlisten(stele_queue *queue, void *context)
{
    g_mutex_lock(&queue->listening);
    for (unsigned i = queue->listeners->len; i-- > 0;)
        if (g_array_index(queue->listeners, listener, i).context == context)
            g_array_remove_index(queue->listeners, i);
    g_mutex_unlock(&queue->listening);
}
