#include "server/cli/batch/summary.h"

#include "api/archive/members.h"
#include "engine/staged.h"
#include "server/cli/console.h"
#include "server/cli/csv.h"

#define SUMMARY "summary.csv"

enum { PENDING, RESTORED, NEEDS_REVIEW, FAILED, STATES };
static const char *const state_names[STATES] = {"pending", "restored", "needs_review", "failed"};

static int state_of(const json_t *outcome)
{
    if (!outcome) return PENDING;
    if (json_object_get(outcome, "error")) return FAILED;
    return json_is_true(json_object_get(outcome, "needs_review")) ? NEEDS_REVIEW : RESTORED;
}

const char *stele_outcome_status(const json_t *outcome)
{
    return state_names[state_of(outcome)];
}

char *stele_outcome_warnings(const json_t *outcome)
{
    GString *warnings = g_string_new(NULL);
    const json_t *code = NULL;
    STELE_EACH (code, stele_member(outcome, "warnings")) {
        g_string_append_printf(warnings, "%s%s", code_at ? " " : "", json_string_value(code));
    }
    return g_string_free(warnings, FALSE);
}

static void add_row(GString *table, const stele_item *item, const json_t *outcome)
{
    const char *image = stele_item_get(item, "image"),
               *extension = stele_member_text(outcome, "extension");
    g_autofree char *result = g_strconcat(item->name, extension, NULL);
    g_autofree char *seconds = g_strdup_printf("%.2f", stele_member_number(outcome, "seconds"));
    g_autofree char *warnings = stele_outcome_warnings(outcome);
    stele_csv_add(table,
                  (const char *[]){item->name, image ? image : "", stele_outcome_status(outcome),
                                   *extension ? result : "", *extension ? seconds : "", warnings,
                                   stele_member_text(outcome, "error"), NULL});
}

static stele_status write_table(const stele_batch_plan *plan, json_t *const *outcomes, const void *,
                                const stele_watch *, stele_error *err)
{
    g_autoptr(GString) table = stele_csv_new((const char *[]){
        "name", "image", "status", "result", "seconds", "warnings", "error", NULL});
    for (unsigned i = 0; i < plan->items->len; i++)
        add_row(table, plan->items->pdata[i], outcomes[i]);
    g_autofree char *path = g_build_filename(plan->order.outputs.picture, SUMMARY, NULL);
    return stele_staged_save(path, "summary", table->str, table->len, err);
}

const stele_summary stele_batch_summary = {SUMMARY, write_table, NULL};

stele_status stele_summary_tally(const stele_summary *summary, json_t *const *outcomes, int count,
                                 stele_error *err)
{
    int counts[STATES] = {0}, bad_inputs = 0;
    for (int i = 0; i < count; i++) {
        counts[state_of(outcomes[i])]++;
        bad_inputs += json_is_true(json_object_get(outcomes[i], "bad_input"));
    }
    g_autofree char *tally =
        g_strdup_printf("%d of %d restored, %d of them needing review; %d failed; see %s",
                        counts[RESTORED] + counts[NEEDS_REVIEW], count, counts[NEEDS_REVIEW],
                        counts[FAILED], summary->file);
    if (counts[FAILED])
        return stele_fail(err, bad_inputs == counts[FAILED] ? STELE_ERR_INPUT : STELE_ERR_IO, NULL,
                          "%s", tally);
    stele_console_say("%s", tally);
    return STELE_OK;
}
