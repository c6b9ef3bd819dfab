/* The metrics, the loss and the letters' widths. */
#include "api/archive/sections.h"

#include <math.h>

#include "api/archive/charts.h"
#include "engine/metrics/scores.h"

static void write_value(GString *page, const stele_metric_style *style, double value, double other)
{
    if (isnan(value))
        g_string_append(page, "<td class=\"number\">–</td>");
    else
        g_string_append_printf(
            page, "<td class=\"number%s\">%.*f</td>",
            stele_metric_merit(style, value) > stele_metric_merit(style, other) ? " better" : "",
            style->decimals, value);
}

static void write_metric(GString *rows, const json_t *report, const stele_metric_style *style)
{
    double before = stele_member_number(stele_member(report, "metrics_before"), style->name);
    double after = stele_member_number(stele_member(report, "metrics"), style->name);
    const char *reason =
        stele_member_text(stele_member(report, "metrics/unavailable"), style->name);
    if (isnan(before) && isnan(after) && !*reason) return;
    stele_markup(rows, "<tr><td>%s</td>", style->title);
    write_value(rows, style, before, after);
    write_value(rows, style, after, before);
    stele_markup(rows, "<td class=\"aside\">%s%s</td></tr>\n",
                 *reason ? reason : stele_better_names[style->better], *reason ? "" : " is better");
}

static void write_texts(GString *page, const json_t *report)
{
    const json_t *text = stele_member(report, "metrics/text");
    if (!text) return;
    stele_markup(page,
                 "<h3>What Tesseract read</h3>\n<div class=\"wide\"><table>\n<tr><th>Before</th>"
                 "<th>After</th><th>%s</th></tr>\n<tr class=\"texts\"><td>%s</td><td>%s</td>"
                 "<td>%s</td></tr>\n</table></div>\n",
                 stele_member_is(text, "source", "reference") ? "The reference" : "The true text",
                 stele_member_text(report, "metrics_before/text/read"),
                 stele_member_text(text, "read"), stele_member_text(text, "truth"));
    if (json_is_true(stele_member(text, "guided")))
        g_string_append(page, "<p class=\"review\">The same reading guided the restoration, so the "
                              "text scores are no sign that letters were recovered.</p>\n");
}

void stele_html_metrics(GString *page, const json_t *report)
{
    g_autoptr(GString) rows = g_string_new(NULL);
    for (int metric = 0; metric < STELE_METRICS; metric++)
        write_metric(rows, report, &stele_metric_styles[metric]);
    if (!rows->len) return;
    g_string_append_printf(page,
                           "<h2>Metrics</h2>\n<div class=\"wide\"><table>\n<tr><th></th><th "
                           "class=\"number\">Before</th><th class=\"number\">After</th><th></th>"
                           "</tr>\n%s</table></div>\n",
                           rows->str);
    write_texts(page, report);
}

static void write_losses(GString *page, const json_t *optimizer)
{
    g_string_append(page, "<figure>\n");
    stele_chart_curve(page, (stele_chart_labels){"The loss at each step", "step", "loss"},
                      stele_member(optimizer, "losses"));
    stele_markup(
        page,
        "<figcaption>The loss went from %.3g to %.3g in %.0f steps. Stopped by: "
        "%s.</figcaption></figure>\n",
        stele_member_number(optimizer, "loss_first"), stele_member_number(optimizer, "loss_last"),
        stele_member_number(optimizer, "iterations"), stele_member_text(optimizer, "stop_reason"));
}

/* Those that weighed the layers; else those of the letters that the reading found. */
static void write_widths(GString *page, const json_t *report)
{
    const json_t *measured = stele_member(report, "letter_widths"), *letter = NULL;
    json_auto_t *widths = measured ? json_incref(stele_member(measured, "widths")) : json_array();
    STELE_EACH (letter, measured ? NULL : stele_member(report, "letters")) {
        if (stele_member_is(letter, "status", "found"))
            json_array_append_new(widths, json_integer(stele_member_box(letter, "box").width));
    }
    if (!json_array_size(widths)) return;
    const json_t *cuts = stele_member(measured, "distribution/cuts");
    g_string_append(page, "<figure>\n");
    stele_chart_histogram(
        page, (stele_chart_labels){"Letter-width histogram", "width in pixels", "letters"}, widths,
        cuts);
    stele_markup(page, "<figcaption>The widths of %zu letters.", json_array_size(widths));
    if (cuts)
        stele_markup(page,
                     " The dashes cut the fitted %s distribution into the five layers’ weights.",
                     stele_member_text(measured, "distribution/name"));
    g_string_append(page, "</figcaption></figure>\n");
}

static void write_layers(GString *page, const json_t *layers)
{
    const json_t *layer = NULL;
    if (!json_array_size(layers)) return;
    g_string_append(page,
                    "<h3>Layers</h3>\n<div class=\"wide\"><table>\n<tr><th></th><th>Weight"
                    "</th><th>First loss</th><th>Last loss</th><th>Nearest exemplar</th></tr>\n");
    STELE_EACH (layer, layers) {
        double weight = stele_member_number(layer, "weight");
        if (weight > 0)
            stele_markup(
                page, "<tr><th>%s</th><td>%.3f</td><td>%.3g</td><td>%.3g</td><td>%s</td></tr>\n",
                stele_member_text(layer, "name"), weight, stele_member_number(layer, "loss_first"),
                stele_member_number(layer, "loss_last"), stele_member_text(layer, "exemplar"));
    }
    g_string_append(page, "</table></div>\n");
}

void stele_html_optimizer(GString *page, const json_t *report)
{
    const json_t *optimizer = stele_member(report, "optimizer");
    if (!optimizer) return;
    g_string_append(page, "<h2>Optimization</h2>\n<div class=\"pair\">\n");
    write_losses(page, optimizer);
    write_widths(page, report);
    g_string_append(page, "</div>\n");
    write_layers(page, stele_member(report, "layers"));
}
