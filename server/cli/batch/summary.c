#include "server/cli/batch/summary.h"

#include <stdio.h>

#include "engine/staged.h"
#include "server/cli/csv.h"

#define SUMMARY "summary.csv"

enum { PENDING, RESTORED, NEEDS_REVIEW, FAILED, STATES };
static const char *const state_names[STATES] = {"pending", "restored", "needs_review", "failed"};

static const char *text_of(const json_t *outcome, const char *name)
{
    const char *text = json_string_value(json_object_get(outcome, name));
    return text ? text : "";
}

static int state_of(const json_t *outcome)
{
    if (!outcome) return PENDING;
    if (json_object_get(outcome, "error")) return FAILED;
    return json_is_true(json_object_get(outcome, "needs_review")) ? NEEDS_REVIEW : RESTORED;
}

static void add_row(GString *table, const stele_item *item, const json_t *outcome)
{
    int state = state_of(outcome);
    bool done = state == RESTORED || state == NEEDS_REVIEW;
    const char *image = stele_item_get(item, "image");
    g_autofree char *result = g_strconcat(item->name, text_of(outcome, "extension"), NULL);
    g_autofree char *seconds =
        g_strdup_printf("%.2f", json_number_value(json_object_get(outcome, "seconds")));
    g_autoptr(GString) warnings = g_string_new(NULL);
    const json_t *codes = json_object_get(outcome, "warnings");
    for (size_t i = 0; i < json_array_size(codes); i++)
        g_string_append_printf(warnings, "%s%s", i ? " " : "",
                               json_string_value(json_array_get(codes, i)));
    stele_csv_add(table, (const char *[]){item->name, image ? image : "", state_names[state],
                                          done ? result : "", done ? seconds : "", warnings->str,
                                          text_of(outcome, "error"), NULL});
}

stele_status stele_summary_write(const stele_batch_plan *plan, json_t *const *outcomes,
                                 stele_error *err)
{
    g_autoptr(GString) table = stele_csv_new((const char *[]){
        "name", "image", "status", "result", "seconds", "warnings", "error", NULL});
    int counts[STATES] = {0}, bad_inputs = 0;
    for (unsigned i = 0; i < plan->items->len; i++) {
        add_row(table, plan->items->pdata[i], outcomes[i]);
        counts[state_of(outcomes[i])]++;
        bad_inputs += json_is_true(json_object_get(outcomes[i], "bad_input"));
    }
    g_autofree char *path = g_build_filename(plan->order.outputs.picture, SUMMARY, NULL);
    if (stele_staged_save(path, "summary", table->str, table->len, err)) return err->status;

    g_autofree char *tally =
        g_strdup_printf("%d of %u restored, %d of them needing review; %d failed; see " SUMMARY,
                        counts[RESTORED] + counts[NEEDS_REVIEW], plan->items->len,
                        counts[NEEDS_REVIEW], counts[FAILED]);
    if (counts[FAILED])
        return stele_fail(err, bad_inputs == counts[FAILED] ? STELE_ERR_INPUT : STELE_ERR_IO, NULL,
                          "%s", tally);
    fprintf(stderr, "stele: %s\n", tally);
    return STELE_OK;
}
