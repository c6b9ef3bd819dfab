/* Only geometry is taken from a user's SVG. Tools show a chosen area as an outline or a faint wash,
 * so a closed shape is filled whatever its style. */
#include "engine/selectors/drawing.h"

#include <string.h>

#include "engine/image/boxes.h"
#include "engine/selectors/styles.h"

static const char shapes[] = "path polygon polyline line rect circle ellipse";
static const char groups[] = "svg g a switch";
static const char undrawable[] = "use text foreignObject";

typedef struct {
    stele_drawing *drawing;
    stele_extent canvas;
    GHashTable *rules, *clips; /* The style sheets'; and each <clipPath>, by its id. */
    size_t number;             /* No other SVG in the drawing has it. */
    /* These two hold in a file that is drawn like a picture. */
    bool black_erases, hides_unpainted;
} scene;

static char *property(const scene *in, const xmlNode *node, const char *name, const char *initial)
{
    return stele_style_inherited(in->rules, node, name, initial);
}

static bool is_white(const char *colour)
{
    return g_strv_contains((const char *[]){"white", "#fff", "#ffffff", "rgb(255,255,255)",
                                            "rgb(255, 255, 255)", NULL},
                           colour);
}

static bool is_black(const char *colour)
{
    return g_strv_contains(
        (const char *[]){"black", "#000", "#000000", "rgb(0,0,0)", "rgb(0, 0, 0)", NULL}, colour);
}

/* An open line with a stroke and no fill, as a brush or a pen leaves along a scratch. */
static bool is_stroke(const scene *in, const xmlNode *node)
{
    g_autofree char *fill = property(in, node, "fill", "black"),
                    *stroke = property(in, node, "stroke", "none");
    bool open =
        stele_xml_is(node, "path polyline") && !strpbrk(stele_xml_attribute(node, "d"), "zZ");
    return stele_xml_is(node, "line") ||
           (open && g_str_equal(fill, "none") && !g_str_equal(stroke, "none"));
}

static char *colour_of(const scene *in, const xmlNode *node)
{
    return is_stroke(in, node) ? property(in, node, "stroke", "none")
                               : property(in, node, "fill", "black");
}

static bool is_shown(const scene *in, const xmlNode *node)
{
    if (node->type != XML_ELEMENT_NODE) return false;
    g_autofree char *display = stele_style_own(in->rules, node, "display");
    g_autofree char *visibility =
        stele_xml_is(node, shapes) ? property(in, node, "visibility", "") : NULL;
    return g_strcmp0(display, "none") != 0 && g_strcmp0(visibility, "hidden") != 0;
}

/* Editors leave a frame with neither fill nor stroke around the page. */
static bool is_painted(const scene *in, const xmlNode *node)
{
    g_autofree char *fill = property(in, node, "fill", "black"),
                    *stroke = property(in, node, "stroke", "none");
    return !g_str_equal(fill, "none") || !g_str_equal(stroke, "none");
}

static void look_over(scene *in, const xmlNode *root)
{
    for (const xmlNode *node = root; node;
         node = stele_xml_next(node, root, stele_xml_is(node, groups) && is_shown(in, node))) {
        if (!stele_xml_is(node, shapes) || !is_shown(in, node)) continue;
        g_autofree char *colour = colour_of(in, node);
        in->black_erases |= is_white(colour);
        in->hides_unpainted |= is_painted(in, node);
    }
}

static void add_attribute(GString *svg, const char *name, const char *value)
{
    g_autofree char *escaped = g_markup_escape_text(value, -1);
    if (*value) g_string_append_printf(svg, " %s='%s'", name, escaped);
}

/* A percentage is of the canvas, which librsvg does not know. */
static void add_length(GString *svg, const xmlNode *node, const char *name, stele_extent canvas)
{
    const char *value = stele_xml_attribute(node, name);
    double whole = strpbrk(name, "xw") ? canvas.width : canvas.height;
    if (g_str_has_suffix(value, "%"))
        g_string_append_printf(svg, " %s='%.10g'", name, g_ascii_strtod(value, NULL) * whole / 100);
    else
        add_attribute(svg, name, value);
}

/* librsvg would draw a broken outline up to its fault, and say nothing. */
static bool has_sound_outline(const xmlNode *node)
{
    const char *path = stele_xml_attribute(node, "d"),
               *points = stele_xml_attribute(node, "points");
    return !path[strspn(path, "MmLlHhVvCcSsQqTtAaZz0123456789eE.,+- \t\n")] &&
           !points[strspn(points, "0123456789eE.,+- \t\n")];
}

static void add_clipping(const scene *in, const xmlNode *clip)
{
    if (clip)
        g_string_append_printf(in->drawing->svg, " clip-path='url(#c%zu-%p)'", in->number,
                               (void *)clip);
}

/* `clip` may be NULL. */
static stele_status add_shape(const scene *in, const xmlNode *node, const xmlNode *clip)
{
    static const char *const lengths[] = {"x",  "y",  "width", "height", "cx", "cy", "r",
                                          "rx", "ry", "x1",    "y1",     "x2", "y2"};
    if (!has_sound_outline(node))
        return stele_drawing_refuse(in->drawing,
                                    "has a <%s> with a broken outline, on line %ld of its SVG",
                                    node->name, xmlGetLineNo(node));
    GString *svg = in->drawing->svg;
    g_string_append_printf(svg, "<%s", node->name);
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++)
        add_length(svg, node, lengths[i], in->canvas);
    add_attribute(svg, "d", stele_xml_attribute(node, "d"));
    add_attribute(svg, "points", stele_xml_attribute(node, "points"));
    add_attribute(svg, "transform", stele_xml_attribute(node, "transform"));
    add_clipping(in, clip);

    g_autofree char *colour = colour_of(in, node), *rule = property(in, node, "fill-rule", "");
    g_autofree char *width = property(in, node, "stroke-width", ""),
                    *clip_rule = property(in, node, "clip-rule", "");
    const char *paint = in->black_erases && is_black(colour) ? "#000" : "#fff";
    add_attribute(svg, "fill", is_stroke(in, node) ? "none" : paint);
    add_attribute(svg, "fill-rule", rule);
    add_attribute(svg, "clip-rule", clip_rule);
    add_attribute(svg, "stroke", is_stroke(in, node) ? paint : "");
    add_attribute(svg, "stroke-width", width);
    g_string_append(svg, "/>");
    return stele_drawing_count(in->drawing);
}

static stele_status refuse_element(const scene *in, const char *name)
{
    return stele_drawing_refuse(
        in->drawing, "has <%s> inside its SVG; turn that into paths, or remove it", name);
}

static stele_status add_clip(const scene *in, const xmlNode *clip)
{
    GString *svg = in->drawing->svg;
    g_string_append_printf(svg, "<clipPath id='c%zu-%p'", in->number, (void *)clip);
    add_attribute(svg, "transform", stele_xml_attribute(clip, "transform"));
    add_attribute(svg, "clipPathUnits", stele_xml_attribute(clip, "clipPathUnits"));
    g_string_append_c(svg, '>');
    for (const xmlNode *child = clip->children; child; child = child->next) {
        if (stele_xml_is(child, undrawable)) return refuse_element(in, (const char *)child->name);
        if (stele_xml_is(child, shapes) && add_shape(in, child, NULL))
            return in->drawing->err->status;
    }
    g_string_append(svg, "</clipPath>");
    return STELE_OK;
}

static stele_status add_clips(const scene *in, const xmlNode *root)
{
    for (const xmlNode *node = root; node; node = stele_xml_next(node, root, true)) {
        if (!stele_xml_is(node, "clipPath")) continue;
        g_hash_table_insert(in->clips, (char *)stele_xml_attribute(node, "id"), (xmlNode *)node);
        if (add_clip(in, node)) return in->drawing->err->status;
    }
    return STELE_OK;
}

/* NULL if it has none. The property is url(#id), perhaps with quotation marks. */
static const xmlNode *clip_of(const scene *in, const xmlNode *node)
{
    g_autofree char *address = stele_style_own(in->rules, node, "clip-path");
    char *id = address ? strchr(address, '#') : NULL;
    return id ? g_hash_table_lookup(in->clips, g_strdelimit(id + 1, "'\")", '\0')) : NULL;
}

/* libxml2 bounds the depth. Definitions, metadata and a backdrop's <image> draw nothing. */
static stele_status add_node(const scene *in, const xmlNode *node)
{
    if (!is_shown(in, node)) return STELE_OK;
    bool nested = stele_xml_is(node, "svg") && node->parent->type == XML_ELEMENT_NODE;
    if (stele_xml_is(node, undrawable) || nested)
        return refuse_element(in, (const char *)node->name);
    if (!stele_xml_is(node, shapes) && !stele_xml_is(node, groups)) return STELE_OK;
    g_autofree char *mask = stele_style_own(in->rules, node, "mask");
    if (mask && !g_str_equal(mask, "none")) return refuse_element(in, "mask");
    if (stele_xml_is(node, shapes))
        return in->hides_unpainted && !is_painted(in, node)
                   ? STELE_OK
                   : add_shape(in, node, clip_of(in, node));
    g_string_append(in->drawing->svg, "<g");
    add_attribute(in->drawing->svg, "transform", stele_xml_attribute(node, "transform"));
    add_clipping(in, clip_of(in, node));
    g_string_append_c(in->drawing->svg, '>');
    stele_status status = STELE_OK;
    for (const xmlNode *child = node->children; !status && child; child = child->next)
        status = add_node(in, child);
    stele_drawing_leave(in->drawing);
    return status;
}

/* In SVG's own units. 0 for a percentage, or none. */
static double length_of(const xmlNode *node, const char *name)
{
    static const struct {
        const char *unit;
        double size;
    } units[] = {{"", 1},    {"px", 1},         {"pt", 96 / 72.0},
                 {"in", 96}, {"cm", 96 / 2.54}, {"mm", 96 / 25.4}};
    char *unit = NULL;
    double number = g_ascii_strtod(stele_xml_attribute(node, name), &unit);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_str_equal(unit, units[i].unit)) return number * units[i].size;
    return 0;
}

/* All zero where the SVG gives no size. */
static stele_extent own_canvas(const xmlNode *root)
{
    if (!stele_xml_is(root, "svg")) return (stele_extent){0};
    double box[4];
    char *rest = (char *)stele_xml_attribute(root, "viewBox");
    for (int i = 0; i < 4; i++)
        box[i] = g_ascii_strtod(rest + strspn(rest, " ,"), &rest);
    if (box[2] > 0 && box[3] > 0) return (stele_extent){box[0], box[1], box[2], box[3]};
    return (stele_extent){0, 0, length_of(root, "width"), length_of(root, "height")};
}

stele_status stele_drawing_add_svg(stele_drawing *drawing, const char *text, stele_extent canvas,
                                   bool is_selector)
{
    stele_xml_fault fault;
    xmlDoc *document = stele_xml_parse(text + strspn(text, " \t\r\n"), &fault);
    if (!document)
        return stele_drawing_refuse(drawing, "has broken SVG, on its line %d: %s", fault.line,
                                    fault.cause);
    const xmlNode *root = xmlDocGetRootElement(document);
    stele_extent own = own_canvas(root);
    bool fits = stele_same_shape(own.width, own.height, drawing->width, drawing->height);
    bool sized = is_selector ? fits : own.width > 0 && own.height > 0;
    g_autoptr(GHashTable) rules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                          clips = g_hash_table_new(g_str_hash, g_str_equal);
    scene in = {drawing, sized ? own : canvas, rules, clips, .number = drawing->svg->len};
    stele_status status = stele_styles_read(rules, root, drawing);
    if (!is_selector) look_over(&in, root);
    if (!status) status = stele_drawing_enter(drawing, in.canvas);
    if (!status) status = add_clips(&in, root);
    if (!status) status = add_node(&in, root);
    stele_drawing_leave(drawing);
    xmlFreeDoc(document);
    return status;
}
