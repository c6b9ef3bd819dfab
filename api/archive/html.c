#include "api/archive/html.h"

#include "api/archive/sections.h"

static void write_term(GString *page, const char *term, const char *text)
{
    if (*text) stele_markup(page, "<dt>%s</dt><dd>%s</dd>\n", term, text);
}

static void write_heading(GString *page, const json_t *report)
{
    double restored = stele_member_number(report, "restored_pixels");
    double width = stele_member_number(report, "provenance/image/width");
    double height = stele_member_number(report, "provenance/image/height");
    stele_markup(page,
                 "<header>\n<p class=\"kicker\">Digital restoration</p>\n<h1>%s</h1>\n"
                 "<p class=\"aside\">%.0f of %.0f × %.0f pixels (%.3g%%) were made by Stele’s "
                 "<code>%s</code> method.</p>\n<p class=\"statement\">%s</p>\n<dl>\n",
                 stele_report_title(report), restored, width, height,
                 100 * restored / (width * height), stele_member_text(report, "method"),
                 stele_member_text(report, "statement"));
    for (const stele_caption *caption = stele_captions; caption->path; caption++)
        write_term(page, caption->label, stele_member_text(report, caption->path));
    g_string_append(page, "</dl>\n</header>\n");
}

static void write_warnings(GString *page, const json_t *report)
{
    const json_t *warnings = stele_member(report, "warnings"), *warning = NULL;
    if (!json_array_size(warnings)) return;
    g_string_append(page, "<ul class=\"warnings\">\n");
    STELE_EACH (warning, warnings) {
        bool review = json_is_true(stele_member(warning, "needs_review"));
        stele_markup(page, "<li class=\"%s\"><b>%s:</b> %s.</li>\n", review ? "review" : "aside",
                     review ? "Needs review" : "Note", stele_member_text(warning, "detail"));
    }
    g_string_append(page, "</ul>\n");
}

static void write_figure(GString *page, const json_t *view, const char *name, const char *caption)
{
    stele_markup(page, "<figure><img src=\"%s\" alt=\"%s\"><figcaption>%s</figcaption></figure>\n",
                 stele_member_text(view, name), caption, caption);
}

static void write_key(GString *page, const json_t *report)
{
    const json_t *mark = NULL;
    g_string_append(page, "<ul class=\"key\">\n");
    STELE_EACH (mark, stele_member(report, "marked")) {
        stele_markup(page,
                     "<li><span class=\"swatch %s\" style=\"color: %s\"></span><span>%s "
                     "<span class=\"aside\">(%.0f pixels)</span></span></li>\n",
                     stele_member_text(mark, "pattern"), stele_member_text(mark, "color"),
                     stele_member_text(mark, "meaning"), stele_member_number(mark, "pixels"));
    }
    g_string_append(page, "</ul>\n");
}

static void write_pictures(GString *page, const json_t *report, const json_t *previews)
{
    const json_t *view = NULL;
    STELE_EACH (view, previews) {
        stele_markup(page, "<h2>%s</h2>\n<div class=\"pair\">\n",
                     view_at ? "The damage from closer" : "Before and after");
        write_figure(page, view, "before", "Before: the photograph");
        write_figure(page, view, "after", "After: the restoration");
        write_figure(page, view, "marked", "The restoration, with what was made up marked");
        write_key(page, report);
        g_string_append(page, "</div>\n");
    }
    if (json_array_size(previews)) return;
    g_string_append(page, "<h2>What was made up</h2>\n<p>This job kept no previews.</p>\n");
    write_key(page, report);
}

static void write_source(GString *page, const char *role, const json_t *source)
{
    if (!stele_member(source, "sha256")) return;
    stele_markup(page, "<tr><th>%s</th><td>%s</td><td><code>%s</code></td></tr>\n", role,
                 stele_member_text(source, stele_member(source, "name") ? "name" : "media_type"),
                 stele_member_text(source, "sha256"));
}

static void write_terms(GString *page, json_t *terms)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(terms, name, value)
    {
        char *written = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        write_term(page, name, json_is_string(value) ? json_string_value(value) : written);
        free(written);
    }
}

static void write_provenance(GString *page, const json_t *report)
{
    json_t *provenance = stele_member(report, "provenance"), *source = NULL, *item = NULL;
    const char *role = NULL;
    g_string_append(page, "<h2>Provenance</h2>\n<p>These files, options and versions repeat the "
                          "job.</p>\n<div class=\"wide\"><table>\n"
                          "<tr><th></th><th>Name</th><th>SHA-256</th></tr>\n");
    json_object_foreach(provenance, role, source)
    {
        write_source(page, role, source);
        STELE_EACH (item, source)
            write_source(page, role, item);
    }
    g_string_append(page, "</table></div>\n<div class=\"pair\">\n<div><h3>Options</h3><dl>\n");
    write_terms(page, stele_member(report, "options"));
    g_string_append(page, "</dl></div>\n<div><h3>Software and machine</h3><dl>\n");
    write_terms(page, stele_member(provenance, "versions"));
    write_terms(page, stele_member(provenance, "device"));
    write_term(page, "precision", stele_member_text(report, "precision"));
    stele_markup(page, "<dt>seconds</dt><dd>%.2f</dd>\n</dl></div>\n</div>\n",
                 stele_member_number(report, "seconds"));
}

GBytes *stele_report_html(const json_t *report, const json_t *previews)
{
    g_autofree char *title = g_strconcat("Restoration of ", stele_report_title(report), NULL);
    GString *page = stele_page_start(title);
    write_heading(page, report);
    write_warnings(page, report);
    write_pictures(page, report, previews);
    stele_html_letters(page, report, json_array_get(previews, json_array_size(previews) - 1));
    stele_html_metrics(page, report);
    stele_html_optimizer(page, report);
    write_provenance(page, report);
    return stele_page_finish(page);
}
