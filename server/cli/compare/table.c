#include "server/cli/compare/table.h"

#include <math.h>

#include "api/archive/members.h"
#include "engine/image/boxes.h"
#include "server/cli/compare/variants.h"

const stele_metric_style *stele_figure_style(int figure)
{
    static const stele_metric_style costs[] = {{"seconds", "Seconds", STELE_LOWER, 1},
                                               {"steps", "Steps", STELE_LOWER, 0}};
    return figure < STELE_METRICS ? &stele_metric_styles[figure] : &costs[figure - STELE_METRICS];
}

static stele_table_group blank_group(const stele_item *picture, const GPtrArray *variants)
{
    stele_table_group group = {.picture = picture,
                               .rows = g_new0(stele_table_row, variants->len + 1)};
    for (unsigned i = 0; i <= variants->len; i++) {
        group.rows[i].label = i ? ((stele_variant *)variants->pdata[i - 1])->label : "damaged";
        for (int figure = 0; figure < STELE_FIGURES; figure++)
            group.rows[i].figures[figure] = NAN;
    }
    return group;
}

static void read_metrics(stele_table_row *row, const json_t *metrics)
{
    for (int metric = 0; metric < STELE_METRICS; metric++)
        row->figures[metric] = stele_member_number(metrics, stele_metric_styles[metric].name);
}

static stele_box damage_of(const json_t *report)
{
    stele_box all = {0};
    const json_t *region = NULL;
    STELE_EACH (region, stele_member(report, "regions")) {
        stele_box box = stele_member_box(region, "box");
        all = region_at ? stele_box_union(all, box) : box;
    }
    return all.width ? stele_box_grow(all, (int)stele_member_number(report, "letter_height") / 2)
                     : all;
}

/* Takes the note. */
static void add_note(stele_table *table, char *note)
{
    if (g_ptr_array_find_with_equal_func(table->notes, note, g_str_equal, NULL))
        g_free(note);
    else
        g_ptr_array_add(table->notes, note);
}

static void read_notes(stele_table *table, const stele_table_row *row, const json_t *metrics)
{
    for (int metric = 0; metric < STELE_METRICS; metric++) {
        const stele_metric_style *style = &stele_metric_styles[metric];
        const char *reason = stele_member_text(stele_member(metrics, "unavailable"), style->name);
        if (*reason && !g_str_has_suffix(style->name, "_masked"))
            add_note(table, g_strdup_printf("%s: %s.", style->title, reason));
    }
    if (json_is_true(stele_member(metrics, "text/guided")))
        add_note(table, g_strdup_printf("A reading guided %s, so its text scores are no sign that "
                                        "letters were recovered.",
                                        row->label));
}

static void read_row(stele_table *table, stele_table_group *group, stele_table_row *row,
                     const stele_batch_plan *plan, const stele_item *item)
{
    const char *extension = stele_member_text(row->outcome, "extension");
    g_autofree char *path =
        stele_batch_path(plan, &stele_destination_table[STELE_DESTINATION_REPORT], item->name);
    json_auto_t *report = *extension ? json_load_file(path, 0, NULL) : NULL;
    if (!report) return;
    row->result = g_strconcat(item->name, extension, NULL);
    row->device = g_strdup(stele_member_text(report, "provenance/device/model"));
    read_metrics(row, stele_member(report, "metrics"));
    row->figures[STELE_FIGURE_SECONDS] =
        stele_member_number(report, "seconds") - stele_member_number(report, "metrics_seconds");
    row->figures[STELE_FIGURE_STEPS] = stele_member_number(report, "optimizer/iterations");
    read_notes(table, row, stele_member(report, "metrics"));
    if (group->scored) return;
    group->scored = true;
    group->damage = damage_of(report);
    read_metrics(group->rows, stele_member(report, "metrics_before"));
}

/* All of a column's means are over the same pictures, or a method would gain by failing on the
 * hard ones. A row that has the figure for no picture is left out, and spoils nothing. */
static void average(stele_table *table, int figure)
{
    stele_table_row *sums = table->means.rows;
    for (int p = 0; p < table->pictures; p++)
        for (int i = 0; i < table->rows; i++)
            if (!isnan(table->groups[p].rows[i].figures[figure])) sums[i].figures[figure] = 0;
    int count = 0;
    for (int p = 0; p < table->pictures; p++) {
        const stele_table_row *rows = table->groups[p].rows;
        bool all = true, any = false;
        for (int i = 0; i < table->rows; i++) {
            bool has = !isnan(rows[i].figures[figure]);
            all &= has || isnan(sums[i].figures[figure]);
            any |= has;
        }
        if (!all || !any) continue;
        count++;
        for (int i = 0; i < table->rows; i++)
            sums[i].figures[figure] += rows[i].figures[figure];
    }
    for (int i = 0; i < table->rows; i++)
        sums[i].figures[figure] = count ? sums[i].figures[figure] / count : NAN;
    table->averaged[figure] = count;
}

void stele_table_read(stele_table *table, const GPtrArray *pictures, const GPtrArray *variants,
                      const stele_batch_plan *plan, json_t *const *outcomes)
{
    *table = (stele_table){.folder = plan->order.outputs.picture,
                           .pictures = (int)pictures->len,
                           .rows = (int)variants->len + 1,
                           .groups = g_new(stele_table_group, pictures->len),
                           .means = blank_group(NULL, variants),
                           .notes = g_ptr_array_new_with_free_func(g_free)};
    for (int p = 0, at = 0; p < table->pictures; p++) {
        stele_table_group *group = &table->groups[p];
        *group = blank_group(pictures->pdata[p], variants);
        for (int i = 1; i < table->rows; i++, at++) {
            group->rows[i].outcome = outcomes[at];
            read_row(table, group, &group->rows[i], plan, plan->items->pdata[at]);
        }
    }
    for (int figure = 0; figure < STELE_FIGURES; figure++)
        average(table, figure);
}

void stele_table_release(stele_table *table)
{
    for (int p = 0; p < table->pictures; p++) {
        for (int i = 0; i < table->rows; i++) {
            g_free(table->groups[p].rows[i].result);
            g_free(table->groups[p].rows[i].device);
        }
        g_free(table->groups[p].rows);
    }
    g_free(table->groups);
    g_free(table->means.rows);
    g_ptr_array_unref(table->notes);
}
