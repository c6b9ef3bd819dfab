/* Only geometry is taken from a user's SVG. Tools show a chosen area as an outline or a faint wash,
 * so a closed shape is filled whatever its style. */
#include "engine/selectors/drawing.h"

#include <string.h>

#include "engine/image/boxes.h"
#include "engine/text/xml.h"

static const char shapes[] = "path polygon polyline line rect circle ellipse";
static const char groups[] = "svg g a switch";
static const char undrawable[] = "use text foreignObject";

/* The element's own, from its style or else its attribute. The caller frees it. NULL if absent. */
static char *own_property(const xmlNode *node, const char *name)
{
    g_auto(GStrv) rules = g_strsplit(stele_xml_attribute(node, "style"), ";", -1);
    for (char **rule = rules; *rule; rule++) {
        char *colon = strchr(*rule, ':');
        if (!colon) continue;
        *colon = '\0';
        if (g_str_equal(g_strstrip(*rule), name)) return g_ascii_strdown(g_strstrip(colon + 1), -1);
    }
    const char *value = stele_xml_attribute(node, name);
    return *value ? g_strstrip(g_ascii_strdown(value, -1)) : NULL;
}

/* As above, or an ancestor's, or else SVG's default. */
static char *property(const xmlNode *node, const char *name, const char *initial)
{
    char *value = NULL;
    for (; !value && node->type == XML_ELEMENT_NODE; node = node->parent)
        value = own_property(node, name);
    return value ? value : g_strdup(initial);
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
static bool is_stroke(const xmlNode *node)
{
    g_autofree char *fill = property(node, "fill", "black"),
                    *stroke = property(node, "stroke", "none");
    bool open =
        stele_xml_is(node, "path polyline") && !strpbrk(stele_xml_attribute(node, "d"), "zZ");
    return stele_xml_is(node, "line") ||
           (open && g_str_equal(fill, "none") && !g_str_equal(stroke, "none"));
}

static char *colour_of(const xmlNode *node)
{
    return is_stroke(node) ? property(node, "stroke", "none") : property(node, "fill", "black");
}

static bool is_shown(const xmlNode *node)
{
    g_autofree char *display =
        node->type == XML_ELEMENT_NODE ? own_property(node, "display") : NULL;
    return g_strcmp0(display, "none") != 0;
}

static bool has_white(const xmlNode *root)
{
    for (const xmlNode *node = root; node;
         node = stele_xml_next(node, root, stele_xml_is(node, groups) && is_shown(node))) {
        g_autofree char *colour =
            stele_xml_is(node, shapes) && is_shown(node) ? colour_of(node) : NULL;
        if (colour && is_white(colour)) return true;
    }
    return false;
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

typedef struct {
    stele_drawing *drawing;
    stele_extent canvas;
    bool black_erases; /* As it does beside white, in a mask drawn like a picture. */
} scene;

static stele_status add_shape(const scene *in, const xmlNode *node)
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

    g_autofree char *colour = colour_of(node), *rule = property(node, "fill-rule", "");
    g_autofree char *width = property(node, "stroke-width", "");
    const char *paint = in->black_erases && is_black(colour) ? "#000" : "#fff";
    add_attribute(svg, "fill", is_stroke(node) ? "none" : paint);
    add_attribute(svg, "fill-rule", rule);
    add_attribute(svg, "stroke", is_stroke(node) ? paint : "");
    add_attribute(svg, "stroke-width", width);
    g_string_append(svg, "/>");
    return stele_drawing_count(in->drawing);
}

/* libxml2 bounds the depth. Definitions, metadata and a backdrop's <image> draw nothing. */
static stele_status add_node(const scene *in, const xmlNode *node)
{
    if (!is_shown(node)) return STELE_OK;
    if (stele_xml_is(node, shapes)) return add_shape(in, node);
    bool nested = stele_xml_is(node, "svg") && node->parent->type == XML_ELEMENT_NODE;
    if (stele_xml_is(node, undrawable) || nested)
        return stele_drawing_refuse(
            in->drawing, "has <%s> inside its SVG; turn that into paths, or remove it", node->name);
    if (!stele_xml_is(node, groups)) return STELE_OK;
    g_string_append(in->drawing->svg, "<g");
    add_attribute(in->drawing->svg, "transform", stele_xml_attribute(node, "transform"));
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
    scene in = {drawing, sized ? own : canvas, !is_selector && has_white(root)};
    stele_status status = stele_drawing_enter(drawing, in.canvas);
    if (!status) status = add_node(&in, root);
    stele_drawing_leave(drawing);
    xmlFreeDoc(document);
    return status;
}
