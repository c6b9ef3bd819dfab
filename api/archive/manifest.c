#include "api/archive/manifest.h"

#include <glib.h>

#include "api/archive/members.h"
#include "api/build.h"
#include "engine/tiles/view.h"

static const char *const treatments[][2] = {
    {"strokes", "strokes mended from what survives"},
    {"letters", "letters drawn because the reading gives them"},
    {"surface", "blank surface"},
    {"texture", "texture alone"},
    {"learned", "a trained network's guess"},
};

static json_t *english(const char *text)
{
    return json_pack("{s:[s]}", "en", text);
}

/* A viewer takes text in angle brackets for HTML. Such text is escaped, and so stays text. */
static json_t *verbatim(const char *text)
{
    if (!strchr(text, '<')) return json_pack("{s:[s]}", "none", text);
    g_autofree char *html = g_markup_printf_escaped("<span>%s</span>", text);
    return json_pack("{s:[s]}", "none", html);
}

/* A label can hold no HTML, so look-alikes take the place of brackets that might pass for it. */
static json_t *label_json(const char *text)
{
    g_autoptr(GString) label = g_string_new(text);
    g_string_replace(label, "<", "⟨", 0);
    g_string_replace(label, ">", "⟩", 0);
    return json_pack("{s:[s]}", "none", label->str);
}

static json_t *entry(const char *label, json_t *value)
{
    return json_pack("{s:o, s:o}", "label", english(label), "value", value);
}

static json_t *metadata_json(const json_t *report)
{
    json_t *array = json_array();
    const json_t *warning = NULL;
    for (const stele_caption *caption = stele_captions; caption->path; caption++) {
        const char *text = stele_member_text(report, caption->path);
        if (*text) array = append(array, entry(caption->label, verbatim(text)));
    }
    array = append(array, entry("Method", verbatim(stele_member_text(report, "method"))));
    array = append(
        array, entry("Stele", verbatim(stele_member_text(report, "provenance/versions/stele"))));
    STELE_EACH (warning, stele_member(report, "warnings")) {
        if (json_is_true(stele_member(warning, "needs_review")))
            array = append(array,
                           entry("Needs review", verbatim(stele_member_text(warning, "detail"))));
    }
    return array;
}

static json_t *sized(json_t *resource, const json_t *report)
{
    resource = put(resource, "width", json_incref(stele_member(report, "provenance/image/width")));
    return put(resource, "height", json_incref(stele_member(report, "provenance/image/height")));
}

static json_t *image_json(const json_t *report, const char *service, const char *label)
{
    json_t *image = json_pack("{s:o, s:s, s:s, s:o, s:[{s:s, s:s, s:s}]}", "id",
                              json_sprintf("%s/full/max/0/default.jpg", service), "type", "Image",
                              "format", "image/jpeg", "label", english(label), "service", "id",
                              service, "type", "ImageService3", "profile", "level2");
    /* Past its limits the service's `max` is smaller than the canvas, and a viewer asks its size.
     */
    double width = stele_member_number(report, "provenance/image/width");
    double height = stele_member_number(report, "provenance/image/height");
    bool whole =
        width * height <= STELE_IIIF_MOST_PIXELS && fmax(width, height) <= STELE_IIIF_LONGEST_SIDE;
    return whole ? sized(image, report) : image;
}

/* An array of one page. Takes the items. */
static json_t *pages_json(const char *canvas, const char *name, json_t *items)
{
    return json_pack("[{s:s++, s:s, s:o}]", "id", canvas, "/", name, "type", "AnnotationPage",
                     "items", items);
}

static json_t *painting_json(const json_t *report, const char *canvas, stele_manifest_links links)
{
    json_t *choice = json_pack("{s:s, s:[oo]}", "type", "Choice", "items",
                               image_json(report, links.original, "Original photograph"),
                               image_json(report, links.restored, "Restoration, partly made up"));
    return json_pack("[{s:s+, s:s, s:s, s:o, s:s}]", "id", canvas, "/painting/1", "type",
                     "Annotation", "motivation", "painting", "body", choice, "target", canvas);
}

/* The letters that were supplied with their middles in a box. For g_free. */
static char *letters_in(const json_t *report, stele_box box)
{
    GString *text = g_string_new(NULL);
    const json_t *letter = NULL;
    STELE_EACH (letter, stele_member(report, "letters")) {
        if (!stele_member_is(letter, "status", "supplied")) continue;
        stele_box at = stele_member_box(letter, "box");
        int x = at.x + at.width / 2 - box.x, y = at.y + at.height / 2 - box.y;
        if (x >= 0 && x < box.width && y >= 0 && y < box.height)
            g_string_append(text, stele_member_text(letter, "character"));
    }
    return g_string_free(text, FALSE);
}

static json_t *comment_json(const json_t *report, const json_t *region)
{
    g_autoptr(GString) text = g_string_new("Made up: ");
    for (size_t i = 0; i < G_N_ELEMENTS(treatments); i++)
        if (stele_member_is(region, "treatment", treatments[i][0]))
            g_string_append(text, treatments[i][1]);
    if (stele_member_is(region, "treatment", "letters")) {
        g_autofree char *letters = letters_in(report, stele_member_box(region, "box"));
        if (*letters) g_string_append_printf(text, " (%s)", letters);
    }
    if (json_is_true(stele_member(region, "writing_lost")))
        g_string_append(text, ", where writing may have stood");
    return json_pack("{s:s, s:s, s:s, s:s+}", "type", "TextualBody", "language", "en", "format",
                     "text/plain", "value", text->str, ".");
}

static json_t *regions_json(const json_t *report, const char *canvas)
{
    json_t *array = json_array();
    const json_t *region = NULL;
    STELE_EACH (region, stele_member(report, "regions")) {
        stele_box box = stele_member_box(region, "box");
        array = append(array, json_pack("{s:o, s:s, s:s, s:o, s:o}", "id",
                                        json_sprintf("%s/regions/%zu", canvas, region_at + 1),
                                        "type", "Annotation", "motivation", "commenting", "body",
                                        comment_json(report, region), "target",
                                        json_sprintf("%s#xywh=%d,%d,%d,%d", canvas, box.x, box.y,
                                                     box.width, box.height)));
    }
    return array;
}

static json_t *canvas_json(const json_t *report, stele_manifest_links links)
{
    g_autofree char *id = g_strconcat(links.job, "/iiif/canvas", NULL);
    json_t *canvas = sized(json_pack("{s:s, s:s, s:o}", "id", id, "type", "Canvas", "label",
                                     label_json(stele_report_title(report))),
                           report);
    canvas = put(canvas, "items", pages_json(id, "painting", painting_json(report, id, links)));
    if (!json_array_size(stele_member(report, "regions"))) return canvas;
    return put(canvas, "annotations", pages_json(id, "regions", regions_json(report, id)));
}

static json_t *link_json(const char *job, const char *route, const char *type, const char *format,
                         const char *label)
{
    return json_pack("{s:s+, s:s, s:s, s:o}", "id", job, route, "type", type, "format", format,
                     "label", english(label));
}

json_t *stele_manifest_json(const json_t *report, stele_manifest_links links)
{
    json_t *manifest = json_pack(
        "{s:s, s:s+, s:s, s:o, s:o, s:o}", "@context",
        "http://iiif.io/api/presentation/3/context.json", "id", links.job, "/iiif/manifest.json",
        "type", "Manifest", "label", label_json(stele_report_title(report)), "requiredStatement",
        entry("Digital restoration", english(stele_member_text(report, "statement"))), "metadata",
        metadata_json(report));
    /* The member takes only these two families of URI, and only in this spelling. */
    const char *rights = stele_member_text(report, "options/rights");
    if (g_regex_match_simple("^https?://(creativecommons|rightsstatements)\\.org/[\\w./-]+$",
                             rights, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0))
        manifest = put(manifest, "rights", json_pack("s+", "http", strchr(rights, ':')));
    manifest =
        put(manifest, "rendering",
            json_pack("[o]", link_json(links.job, "/report.html", "Text", "text/html", "Report")));
    manifest = put(manifest, "seeAlso",
                   json_pack("[o]", link_json(links.job, "/report", "Dataset", "application/json",
                                              "Report as JSON")));
    return put(manifest, "items", json_pack("[o]", canvas_json(report, links)));
}
