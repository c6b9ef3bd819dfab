/* A comparison as CSV. */
#include "server/cli/compare/documents.h"

#include <math.h>

#include "api/archive/members.h"
#include "server/cli/batch/summary.h"
#include "server/cli/csv.h"

#define CELLS(...) ((const char *[]){__VA_ARGS__, NULL})
#define NO_CELLS ((const char *[]){NULL})

/* The figures go between the other cells. Without figures this starts a table, with their names. */
static GString *add_line(GString *csv, const char **first, const double *figures, const char **last)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, first);
    for (int figure = 0; figure < STELE_FIGURES; figure++) {
        char number[G_ASCII_DTOSTR_BUF_SIZE] = "";
        if (figures && !isnan(figures[figure]))
            g_ascii_formatd(number, sizeof number, "%.6g", figures[figure]);
        g_strv_builder_add(builder, figures ? number : stele_figure_style(figure)->name);
    }
    g_strv_builder_addv(builder, last);
    g_auto(GStrv) cells = g_strv_builder_end(builder);
    if (!figures) return stele_csv_new((const char *const *)cells);
    stele_csv_add(csv, (const char *const *)cells);
    return csv;
}

GBytes *stele_table_csv(const stele_table *table)
{
    GString *csv = add_line(NULL, CELLS("picture", "method", "status"), NULL,
                            CELLS("device", "result", "warnings", "error"));
    for (const stele_table_group *group = table->groups; group < table->groups + table->pictures;
         group++)
        for (const stele_table_row *row = group->rows; row < group->rows + table->rows; row++) {
            const char *status = row == group->rows ? "" : stele_outcome_status(row->outcome);
            g_autofree char *warnings = stele_outcome_warnings(row->outcome);
            add_line(csv, CELLS(group->picture->name, row->label, status), row->figures,
                     CELLS(row->device ? row->device : "", row->result ? row->result : "", warnings,
                           stele_member_text(row->outcome, "error")));
        }
    return g_string_free_to_bytes(csv);
}

GBytes *stele_table_means_csv(const stele_table *table)
{
    GString *csv = add_line(NULL, CELLS("method"), NULL, NO_CELLS);
    for (const stele_table_row *row = table->means.rows; row < table->means.rows + table->rows;
         row++)
        add_line(csv, CELLS(row->label), row->figures, NO_CELLS);
    double counts[STELE_FIGURES];
    for (int figure = 0; figure < STELE_FIGURES; figure++)
        counts[figure] = table->averaged[figure];
    return g_string_free_to_bytes(add_line(csv, CELLS("pictures averaged"), counts, NO_CELLS));
}
