#include "server/jobs/needs.h"

#include <string.h>

#include "engine/models/models.h"
#include "server/jobs/internal.h"

/* Workers announce themselves several times in this. */
static const json_int_t SEEN_TOGETHER = G_TIME_SPAN_MINUTE;

char *stele_needs_of(const stele_new_job *new_job)
{
    GString *needs = g_string_new(NULL);
    if (!g_strcmp0(new_job->device, "cuda")) g_string_append(needs, "device:cuda ");
    if (new_job->backbone) g_string_append_printf(needs, "backbone:%s ", new_job->backbone);
    if (new_job->model) g_string_append_printf(needs, "model:%s ", new_job->model);
    return g_string_free(needs, FALSE);
}

bool stele_needs_are_met(const char *needs, bool has_gpu)
{
    g_auto(GStrv) words = g_strsplit(needs, " ", 0);
    for (char **word = words; *word; word++) {
        const char *colon = strchr(*word, ':');
        if (!colon) continue;
        if (g_str_has_prefix(*word, "device:") && !has_gpu) return false;
        if (g_str_has_prefix(*word, "backbone:") && !stele_model_installed(colon + 1)) return false;
        if (g_str_has_prefix(*word, "model:") && stele_trained_check(colon + 1, &(stele_error){0}))
            return false;
    }
    return true;
}

void stele_backbones_announce(stele_queue *queue)
{
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_WRITE_UNSYNCED);
    for (int i = 0; i < STELE_BACKBONES; i++)
        if (stele_model_installed(stele_backbone_names[i]))
            stele_sql(
                transaction,
                "INSERT INTO means VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET seen = $2",
                "[s, I]", stele_backbone_names[i], stele_transaction_time(transaction));
    stele_transaction_end(transaction, &(stele_error){0});
}

stele_status stele_backbones_best_announced(stele_queue *queue, const char **name, stele_error *err)
{
    *name = NULL;
    stele_transaction *transaction = stele_transaction_begin(queue->database, STELE_READ);
    for (int i = 0; !*name && i < STELE_BACKBONES; i++)
        if (stele_sql_row(transaction,
                          "SELECT seen FROM means WHERE name = $1"
                          " AND seen + $2 > (SELECT MAX(seen) FROM means)",
                          "[s, I]", stele_backbone_names[i], SEEN_TOGETHER))
            *name = stele_backbone_names[i];
    return stele_transaction_end(transaction, err);
}
