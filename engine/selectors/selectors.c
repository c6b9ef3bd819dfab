/* Annotation JSON comes in many wrappings, so it is searched for targets and selectors. */
#include "engine/selectors/selectors.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "engine/image/boxes.h"
#include "engine/selectors/drawing.h"

enum { DEEPEST = 32 };

typedef struct {
    stele_drawing drawing;
    json_t *canvases; /* Those that give their size, by id. */
    char *source;     /* The id of what the shapes so far lie on, or NULL. */
} search;

static const char *text_of(const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}

/* IIIF 2 writes @id and @type, with a prefix before each type. */
static const char *id_of(const json_t *node)
{
    if (json_is_string(node)) return json_string_value(node);
    return *text_of(node, "id") ? text_of(node, "id") : text_of(node, "@id");
}

static const char *type_of(const json_t *node)
{
    const char *type = *text_of(node, "type") ? text_of(node, "type") : text_of(node, "@type");
    return strchr(type, ':') ? strrchr(type, ':') + 1 : type;
}

static json_t *either(const json_t *object, const char *name, const char *old_name)
{
    json_t *member = json_object_get(object, name);
    return member ? member : json_object_get(object, old_name);
}

static stele_extent size_or(const json_t *node, stele_extent otherwise)
{
    stele_extent size = {0, 0, json_number_value(json_object_get(node, "width")),
                         json_number_value(json_object_get(node, "height"))};
    return size.width > 0 && size.height > 0 ? size : otherwise;
}

/* "x,y,w,h", after any unit. */
static stele_status add_rectangle(stele_drawing *drawing, const char *text, stele_extent canvas)
{
    bool percent = g_str_has_prefix(text, "percent:") || g_str_has_prefix(text, "pct:");
    char *rest =
        (char *)(percent || g_str_has_prefix(text, "pixel:") ? strchr(text, ':') + 1 : text);
    double box[4];
    for (int i = 0; i < 4; i++) {
        const char *start = rest + (i > 0 && *rest == ',');
        box[i] = g_ascii_strtod(start, &rest) *
                 (percent ? (i % 2 ? canvas.height : canvas.width) / 100 : 1);
        if (rest == start || !isfinite(box[i]) || (i >= 2 && box[i] <= 0) ||
            (i == 3 && !strchr("& \n", *rest)))
            return stele_drawing_refuse(
                drawing, "has the rectangle '%.40s', which is not x,y,width,height", text);
    }
    if (stele_drawing_count(drawing) || stele_drawing_enter(drawing, canvas))
        return drawing->err->status;
    g_string_append_printf(drawing->svg, "<rect x='%.10g' y='%.10g' width='%.10g' height='%.10g'/>",
                           box[0], box[1], box[2], box[3]);
    stele_drawing_leave(drawing);
    return STELE_OK;
}

static stele_status add_fragment(stele_drawing *drawing, const char *text, stele_extent canvas)
{
    const char *rectangle = strstr(text, "xywh=");
    if (rectangle) return add_rectangle(drawing, rectangle + strlen("xywh="), canvas);
    return stele_drawing_refuse(drawing, "has the fragment '%.40s', which is no xywh rectangle",
                                text);
}

static bool is_svg(const json_t *selector)
{
    return g_str_equal(type_of(selector), "SvgSelector");
}

static bool is_rectangle(const json_t *selector)
{
    const char *value = json_string_value(either(selector, "value", "chars"));
    return (value && strstr(value, "xywh=")) || g_str_equal(type_of(selector), "ImageApiSelector");
}

static stele_status add_shape(stele_drawing *drawing, const json_t *selector, stele_extent canvas)
{
    const char *type = type_of(selector),
               *value = json_string_value(either(selector, "value", "chars"));
    if (json_is_string(selector)) return add_fragment(drawing, json_string_value(selector), canvas);
    if (json_object_get(selector, "refinedBy"))
        return stele_drawing_refuse(drawing, "has a selector that another refines; give one alone");
    if (g_str_equal(type, "FragmentSelector"))
        return add_fragment(drawing, value ? value : "", canvas);
    if (g_str_equal(type, "ImageApiSelector"))
        return add_rectangle(drawing, text_of(selector, "region"), canvas);
    if (!is_svg(selector))
        return stele_drawing_refuse(drawing,
                                    "has a selector of type '%.40s', which gives no area; use "
                                    "FragmentSelector or SvgSelector",
                                    type);
    if (!value) return stele_drawing_refuse(drawing, "has an SvgSelector without its SVG as value");
    return stele_drawing_add_svg(drawing, value, canvas, true);
}

/* Refuses one that would go unseen, as when its canvas is larger than it says. */
static stele_status add_selector(stele_box *bounds, stele_drawing *drawing, const json_t *selector,
                                 stele_extent canvas)
{
    size_t start = drawing->svg->len;
    if (add_shape(drawing, selector, canvas)) return drawing->err->status;
    *bounds = stele_drawing_bounds(drawing, start);
    if (bounds->width) return STELE_OK;
    return stele_drawing_refuse(drawing,
                                "has a selector that is empty or lies off its canvas of %g x %g; "
                                "give the canvas's width and height if they are not the image's",
                                canvas.width, canvas.height);
}

/* Several selectors say one thing in several ways: a rectangle over an SVG shape only bounds it,
 * and a point or a time beside one adds nothing. */
static stele_status add_selectors(stele_drawing *drawing, json_t *selector, stele_extent canvas)
{
    bool choice = g_str_equal(type_of(selector), "Choice");
    json_t *all = json_array(), *items = choice ? either(selector, "items", "item") : selector;
    if (choice) json_array_append(all, json_object_get(selector, "default"));
    if (json_array_extend(all, items)) json_array_append(all, items);
    stele_box outlined = {0}, bounds = {0};
    stele_status status = STELE_OK;
    for (size_t i = 0; !status && i < json_array_size(all); i++)
        if (is_svg(json_array_get(all, i)))
            status = add_selector(&outlined, drawing, json_array_get(all, i), canvas);
    for (size_t i = 0; !status && i < json_array_size(all); i++) {
        size_t start = drawing->svg->len;
        const json_t *other = json_array_get(all, i);
        if (is_svg(other) || (outlined.width && !is_rectangle(other))) continue;
        status = add_selector(&bounds, drawing, other, canvas);
        if (stele_box_area(stele_box_intersect(bounds, outlined)) > 0)
            g_string_truncate(drawing->svg, start);
    }
    json_decref(all);
    return status;
}

/* A target without a selector or a fragment is a whole page, as a comment's or a painting's is. */
static stele_status add_target(search *in, json_t *target, stele_extent canvas)
{
    json_t *source = either(target, "source", "full"),
           *selector = json_object_get(target, "selector");
    const char *id = source ? id_of(source) : selector ? "" : id_of(target);
    if (!selector && !strstr(id, "xywh=")) return STELE_OK;

    g_autofree char *page =
        g_strndup(id, (size_t)(strstr(id, "xywh=") == id ? 0 : strcspn(id, "#")));
    if (*page && in->source && !g_str_equal(page, in->source))
        return stele_drawing_refuse(&in->drawing,
                                    "has shapes on several canvases; give only those of the image");
    canvas = size_or(source, size_or(target, size_or(json_object_get(in->canvases, page), canvas)));
    if (*page && !in->source) in->source = g_steal_pointer(&page);
    json_t *shapes = selector ? json_incref(selector) : json_string(id);
    stele_status status = add_selectors(&in->drawing, shapes, canvas);
    json_decref(shapes);
    return status;
}

static bool is_painting(const json_t *annotation)
{
    json_t *motivation = json_object_get(annotation, "motivation");
    const char *word =
        json_string_value(json_is_array(motivation) ? json_array_get(motivation, 0) : motivation);
    return word && g_str_has_suffix(word, "painting") && either(annotation, "body", "resource");
}

static stele_status add_all(search *in, json_t *node, stele_extent canvas, int depth)
{
    if (depth > DEEPEST) return stele_drawing_refuse(&in->drawing, "is nested too deeply");
    if (is_painting(node)) return STELE_OK;
    if (g_str_has_suffix(type_of(node), "Selector"))
        return add_selectors(&in->drawing, node, canvas);
    if (json_is_string(node) || json_object_get(node, "selector") ||
        strstr(id_of(either(node, "source", "full")), "xywh=") ||
        (g_str_equal(type_of(node), "Canvas") && strstr(id_of(node), "xywh=")))
        return add_target(in, node, canvas);

    canvas = size_or(node, canvas);
    json_t *target = either(node, "target", "on"), *child = NULL;
    if (target) return add_all(in, target, canvas, depth + 1);
    stele_status status = STELE_OK;
    for (size_t i = 0; !status && i < json_array_size(node); i++)
        status = add_all(in, json_array_get(node, i), canvas, depth + 1);
    const char *name = NULL;
    json_object_foreach(node, name, child)
    {
        bool points_elsewhere = g_str_equal(name, "structures") || g_str_equal(name, "start");
        if (!status && !json_is_string(child) && !points_elsewhere)
            status = add_all(in, child, canvas, depth + 1);
    }
    return status;
}

static void list_canvases(search *in, json_t *node, int depth)
{
    json_t *child = NULL;
    const char *name = NULL;
    if (depth > DEEPEST) return;
    if (g_str_equal(type_of(node), "Canvas") && size_or(node, (stele_extent){0}).width)
        json_object_set(in->canvases, id_of(node), node);
    for (size_t i = 0; i < json_array_size(node); i++)
        list_canvases(in, json_array_get(node, i), depth + 1);
    json_object_foreach(node, name, child) list_canvases(in, child, depth + 1);
}

static stele_status add_json(search *in, const char *text, stele_extent picture)
{
    json_error_t fault;
    json_t *root = json_loads(text, 0, &fault);
    if (!root)
        return stele_drawing_refuse(&in->drawing, "is broken JSON, on line %d: %s", fault.line,
                                    fault.text);
    in->canvases = json_object();
    list_canvases(in, root, 0);
    json_t *only = json_object_size(in->canvases) == 1
                       ? json_object_iter_value(json_object_iter(in->canvases))
                       : json_object_get(root, "canvas");
    stele_status status = add_all(in, root, size_or(only, picture), 0);
    json_decref(in->canvases);
    json_decref(root);
    return status;
}

stele_status stele_selectors_draw(stele_region **out, const char *text, const char *input,
                                  int width, int height, stele_error *err)
{
    g_autoptr(GString) svg = g_string_new(NULL);
    search in = {.drawing = {input, width, height, svg, 0, err}};
    stele_extent picture = {0, 0, width, height};
    text += strspn(text, " \t\r\n");
    stele_status status = STELE_OK;
    if (*text == '<')
        status = stele_drawing_add_svg(&in.drawing, text, picture, false);
    else if (*text == '{' || *text == '[')
        status = add_json(&in, text, picture);
    else
        for (const char *at = text; !status && (at = strstr(at, "xywh=")); at++)
            status = add_fragment(&in.drawing, at, picture);
    g_free(in.source);
    *out = status ? NULL : stele_drawing_region(&in.drawing);
    if (status) return status;
    if (!*out) return stele_fail_memory(err);
    if ((*out)->area) return STELE_OK;
    stele_region_replace(out, NULL);
    return stele_drawing_refuse(
        &in.drawing, in.drawing.shapes ? "has shapes, but they cover no pixel of the image"
                                       : "has no selector and no SVG shape");
}

bool stele_selectors_sniff(const char *path)
{
    char head[512] = {0};
    FILE *file = path && g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    if (!file) return false;
    bool any = fread(head, 1, sizeof head - 1, file) > 0;
    fclose(file);
    const char *start = head + strspn(head, "\xef\xbb\xbf \t\r\n"); /* A byte-order mark too. */
    if (*start == '<') return !strcasestr(start, "<html") && !strcasestr(start, "<!doctype html");
    return any && (*start == '{' || *start == '[' || strstr(start, "xywh="));
}
