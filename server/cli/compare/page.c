/* A comparison as a page. */
#include "server/cli/compare/documents.h"

#include <math.h>

#include "api/archive/markup.h"
#include "api/archive/members.h"
#include "api/archive/previews.h"
#include "engine/views/previews.h"

/* So that a page of any comparison still opens. */
enum { MOST_SHOWN = 600, PREVIEW_SIDE = 640 };

static bool has_column(const stele_table *table, const stele_table_group *group, int figure)
{
    for (int i = 0; i < table->rows; i++)
        if (!isnan(group->rows[i].figures[figure])) return true;
    return false;
}

/* The best metric of a column stands out, unless all are alike. */
static void write_cell(GString *page, const stele_table *table, const stele_table_group *group,
                       const stele_table_row *row, int figure)
{
    const stele_metric_style *style = stele_figure_style(figure);
    double value = row->figures[figure], merit = stele_metric_merit(style, value);
    bool beats = false, beaten = figure >= STELE_METRICS;
    for (int i = 0; i < table->rows; i++) {
        double other = stele_metric_merit(style, group->rows[i].figures[figure]);
        beats |= merit > other;
        beaten |= other > merit;
    }
    if (isnan(value))
        g_string_append(page, "<td class=\"number\">–</td>");
    else
        g_string_append_printf(
            page, "<td class=\"number%s\">%.*f</td>", beats && !beaten ? " better" : "",
            MAX(style->decimals, !group->picture && figure < STELE_METRICS), value);
}

static void write_scores(GString *page, const stele_table *table, const stele_table_group *group)
{
    int columns[STELE_FIGURES], count = 0;
    g_string_append(page, "<div class=\"wide\"><table class=\"scores\">\n<tr><th>Method</th>");
    for (int figure = 0; figure < STELE_FIGURES; figure++) {
        const stele_metric_style *style = stele_figure_style(figure);
        if (!has_column(table, group, figure)) continue;
        columns[count++] = figure;
        stele_markup(page, "<th class=\"number\">%s<span>%s</span></th>", style->title,
                     figure < STELE_METRICS ? stele_better_names[style->better] : "");
    }
    for (const stele_table_row *row = group->rows; row < group->rows + table->rows; row++) {
        stele_markup(page, "</tr>\n<tr><td>%s</td>", row->label);
        for (int i = 0; i < count; i++)
            write_cell(page, table, group, row, columns[i]);
    }
    if (!group->picture) {
        g_string_append(page, "</tr>\n<tr class=\"aside\"><td>pictures averaged</td>");
        for (int i = 0; i < count; i++)
            stele_markup(page, "<td class=\"number\">%d</td>", table->averaged[columns[i]]);
    }
    g_string_append(page, "</tr>\n</table></div>\n");
}

static void write_figure(GString *page, const char *path, const char *label, stele_box box,
                         const stele_watch *watch)
{
    stele_error err;
    g_autoptr(GBytes) jpeg = NULL;
    if (stele_preview_file(&jpeg, &(stele_file){path, label}, box, PREVIEW_SIDE, watch, &err)) {
        stele_markup(page, "<p class=\"aside\">%s is not shown: %s</p>\n", label, err.detail);
        return;
    }
    g_autofree char *uri = stele_preview_uri(jpeg);
    g_string_append_printf(page, "<figure><img src=\"%s\"", uri);
    stele_markup(page, " alt=\"%s\"><figcaption>%s</figcaption></figure>\n", label, label);
}

static void write_gallery(GString *page, const stele_table *table, const stele_table_group *group,
                          const stele_watch *watch)
{
    const char *reference = stele_item_get(group->picture, "reference");
    g_string_append(page, "<div class=\"gallery\">\n");
    if (reference) write_figure(page, reference, "reference", group->damage, watch);
    write_figure(page, stele_item_get(group->picture, "image"), group->rows->label, group->damage,
                 watch);
    for (const stele_table_row *row = group->rows; row < group->rows + table->rows; row++) {
        if (!row->result) continue;
        g_autofree char *path = g_build_filename(table->folder, row->result, NULL);
        write_figure(page, path, row->label, group->damage, watch);
    }
    g_string_append(page, "</div>\n");
}

/* A picture that no method could restore is not decoded here, since it may be what crashed them. */
static void write_picture(GString *page, const stele_table *table, const stele_table_group *group,
                          const stele_watch *watch)
{
    g_autofree char *name = g_utf8_make_valid(group->picture->name, -1);
    stele_markup(page, "<h2>%s</h2>\n", name);
    if (group->scored) {
        write_gallery(page, table, group, watch);
        write_scores(page, table, group);
    }
    for (const stele_table_row *row = group->rows + 1; row < group->rows + table->rows; row++)
        if (!row->result)
            stele_markup(page, "<p class=\"review\">%s: %s</p>\n", row->label,
                         row->outcome ? stele_member_text(row->outcome, "error") : "not yet run");
}

GBytes *stele_table_html(const stele_table *table, const stele_watch *watch)
{
    GString *page = stele_page_start("Methods compared");
    g_string_append(page,
                    "<p class=\"kicker\">Stele</p>\n<h1>Methods compared</h1>\n"
                    "<p class=\"statement\">Every restored pixel is made up, and a method may "
                    "invent letters. Smoothing raises PSNR and SSIM, so read them beside grain, "
                    "and look at the pictures.</p>\n<h2>Means</h2>\n");
    write_scores(page, table, &table->means);
    g_string_append(page,
                    "<p class=\"aside\">Each column is over the pictures that have it for "
                    "every method, and its best is green. Seconds leave out the scoring.</p>\n");
    for (unsigned i = 0; i < table->notes->len; i++)
        stele_markup(page, "<p class=\"aside\">%s</p>\n", (char *)table->notes->pdata[i]);
    int shown = MIN(table->pictures, MAX(1, MOST_SHOWN / table->rows));
    for (int p = 0; p < shown; p++)
        write_picture(page, table, &table->groups[p], watch);
    if (shown < table->pictures)
        stele_markup(page, "<p>These are the first %d pictures. comparison.csv has all %d.</p>\n",
                     shown, table->pictures);
    return stele_page_finish(page);
}
