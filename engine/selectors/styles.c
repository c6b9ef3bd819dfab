#include "engine/selectors/styles.h"

#include <string.h>

enum { LONGEST_VALUE = 200 };

static const char *const shaping[] = {"fill",    "fill-rule",  "stroke",    "stroke-width",
                                      "display", "visibility", "clip-path", "clip-rule",
                                      "mask",    NULL};

/* The last value that declarations such as "fill: red; stroke: none" give it, or NULL. */
static char *declared(const char *declarations, const char *name)
{
    g_auto(GStrv) each = g_strsplit(declarations, ";", -1);
    char *value = NULL;
    for (char **declaration = each; *declaration; declaration++) {
        char *colon = strchr(*declaration, ':');
        if (!colon) continue;
        *colon = '\0';
        if (g_str_equal(g_strstrip(*declaration), name)) value = colon + 1;
    }
    return value ? g_strstrip(g_strndup(value, MIN(strcspn(value, "!"), LONGEST_VALUE))) : NULL;
}

static bool is_plain(const char *selector)
{
    static const char word[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_";
    if (g_str_equal(selector, "*")) return true;
    selector += strspn(selector, word);
    if (*selector == '.' || *selector == '#') selector += 1 + strspn(selector + 1, word);
    return !*selector;
}

/* A rule is "selectors { declarations". */
static stele_status read_rule(GHashTable *rules, char *rule, stele_drawing *drawing)
{
    char *brace = strchr(rule, '{');
    if (!brace) return STELE_OK;
    *brace = '\0';
    bool nested = strchr(brace + 1, '{');
    g_auto(GStrv) selectors = g_strsplit(rule, ",", -1);
    for (const char *const *name = shaping; *name; name++) {
        g_autofree char *value = declared(brace + 1, *name);
        for (char **selector = selectors; (value || nested) && *selector; selector++) {
            if (!is_plain(g_strstrip(*selector)) || nested)
                return stele_drawing_refuse(drawing,
                                            "has the style rule '%.40s', which is not read; save "
                                            "the SVG with inline styles",
                                            *selector);
            g_hash_table_insert(rules, g_strconcat(*selector, " ", *name, NULL), g_strdup(value));
        }
    }
    return STELE_OK;
}

static stele_status read_sheet(GHashTable *rules, const xmlNode *node, stele_drawing *drawing)
{
    g_autoptr(GString) sheet = g_string_new(NULL);
    for (const xmlNode *part = node->children; part; part = part->next)
        if (part->type == XML_TEXT_NODE || part->type == XML_CDATA_SECTION_NODE)
            g_string_append(sheet, (const char *)part->content);
    for (char *start = sheet->str, *end = NULL;
         (start = strstr(start, "/*")) && (end = strstr(start + 2, "*/")); start = end)
        memset(start, ' ', (size_t)(end + 2 - start));
    g_auto(GStrv) each = g_strsplit(sheet->str, "}", -1);
    for (char **rule = each; *rule; rule++)
        if (read_rule(rules, *rule, drawing)) return drawing->err->status;
    return STELE_OK;
}

stele_status stele_styles_read(GHashTable *rules, const xmlNode *root, stele_drawing *drawing)
{
    for (const xmlNode *node = root; node; node = stele_xml_next(node, root, true))
        if (stele_xml_is(node, "style") && read_sheet(rules, node, drawing))
            return drawing->err->status;
    return STELE_OK;
}

static const char *find_rule(GHashTable *rules, const char *element, const char *sign,
                             const char *word, const char *name)
{
    g_autofree char *key = g_strconcat(element, sign, word, " ", name, NULL);
    return g_hash_table_lookup(rules, key);
}

/* The most particular selector counts. */
static const char *from_sheets(GHashTable *rules, const xmlNode *node, const char *name)
{
    const char *elements[] = {(const char *)node->name, ""}, *value = NULL;
    g_auto(GStrv) classes = g_strsplit(stele_xml_attribute(node, "class"), " ", -1);
    for (int i = 0; !value && i < 2; i++)
        value = find_rule(rules, elements[i], "#", stele_xml_attribute(node, "id"), name);
    for (int i = 0; i < 2; i++)
        for (char **class = classes; !value && *class; class++)
            value = find_rule(rules, elements[i], ".", *class, name);
    if (!value) value = find_rule(rules, *elements, "", "", name);
    return value ? value : find_rule(rules, "*", "", "", name);
}

char *stele_style_own(GHashTable *rules, const xmlNode *node, const char *name)
{
    char *own = declared(stele_xml_attribute(node, "style"), name);
    if (own) return own;
    const char *value = g_hash_table_size(rules) ? from_sheets(rules, node, name) : NULL;
    if (!value) value = stele_xml_attribute(node, name);
    return *value ? g_strstrip(g_strdup(value)) : NULL;
}

char *stele_style_inherited(GHashTable *rules, const xmlNode *node, const char *name,
                            const char *initial)
{
    g_autofree char *value = NULL;
    for (; !value && node->type == XML_ELEMENT_NODE; node = node->parent)
        value = stele_style_own(rules, node, name);
    return g_ascii_strdown(value ? value : initial, -1);
}
