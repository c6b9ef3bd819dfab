#include "server/cli/batch/batch.h"

#include "server/cli/batch/attempt.h"
#include "server/cli/batch/journal.h"
#include "server/cli/console.h"

enum { MICROSECONDS_BETWEEN_LOOKS = 50000 };

typedef struct {
    const stele_batch_plan *plan;
    const stele_summary *summary;
    stele_journal journal;
    json_t **outcomes;     /* The main thread's alone. */
    GAsyncQueue *finished; /* Of `news`. */
} batch;

typedef struct {
    unsigned index;
    json_t *outcome;
} news;

static void attempt(void *pointer, void *context)
{
    const batch *run = context;
    news *item_news = pointer;
    const stele_item *item = run->plan->items->pdata[item_news->index];
    g_autofree char *fingerprint = stele_item_fingerprint(item);
    stele_journal_write(&run->journal, item->name, fingerprint, NULL);
    item_news->outcome = stele_attempt_item(run->plan, item);
    stele_journal_write(&run->journal, item->name, fingerprint, item_news->outcome);
    g_async_queue_push(run->finished, item_news);
}

/* Returns how many items an earlier run left nothing to do for. */
static int queue_items(const batch *run, GThreadPool *pool)
{
    int done = 0;
    for (unsigned i = 0; i < run->plan->items->len; i++) {
        const stele_item *item = run->plan->items->pdata[i];
        g_autofree char *fingerprint = stele_item_fingerprint(item);
        json_t *earlier = stele_journal_find(&run->journal, item->name, fingerprint);
        if (!item->fault && stele_attempt_is_whole(run->plan, item, earlier)) {
            run->outcomes[i] = json_incref(earlier);
            done++;
        } else
            g_thread_pool_push(pool, g_memdup2(&(news){.index = i}, sizeof(news)), NULL);
    }
    return done;
}

static void take_news(const batch *run, const news *item_news)
{
    const stele_item *item = run->plan->items->pdata[item_news->index];
    const char *error = json_string_value(json_object_get(item_news->outcome, "error"));
    run->outcomes[item_news->index] = item_news->outcome;
    if (error) stele_console_say("%s: %s", item->name, error);
}

static stele_status carry_out(batch *run, stele_error *err)
{
    const stele_watch *watch = stele_console_watch();
    /* Exclusive threads last as long as the pool, and so their processes may. */
    GThreadPool *pool = g_thread_pool_new(attempt, run, run->plan->parallel, TRUE, NULL);
    stele_progress progress = {"restored", queue_items(run, pool), (int)run->plan->items->len};
    while (progress.done < progress.total) {
        g_autofree news *item_news =
            g_async_queue_timeout_pop(run->finished, MICROSECONDS_BETWEEN_LOOKS);
        if (stele_watch_tell(watch, progress, err)) break;
        if (item_news) take_news(run, item_news);
        progress.done += item_news != NULL;
    }
    g_thread_pool_set_max_threads(pool, 0, NULL);
    stele_status status =
        run->summary->write(run->plan, run->outcomes, run->summary->context, watch, err);
    if (!status) status = stele_summary_tally(run->summary, run->outcomes, progress.total, err);
    /* After a signal this does not return, and the items' processes end with ours. */
    stele_console_finish();
    g_thread_pool_free(pool, TRUE, TRUE);
    return status;
}

stele_status stele_batch_run(const stele_batch_plan *plan, const stele_summary *summary,
                             stele_error *err)
{
    batch run = {.plan = plan,
                 .summary = summary,
                 .outcomes = g_new0(json_t *, plan->items->len),
                 .finished = g_async_queue_new()};
    stele_status status = stele_journal_open(&run.journal, plan->order.outputs.picture, err);
    if (!status) status = carry_out(&run, err);
    for (unsigned i = 0; i < plan->items->len; i++)
        json_decref(run.outcomes[i]);
    g_free(run.outcomes);
    g_async_queue_unref(run.finished);
    stele_journal_close(&run.journal);
    return status;
}
