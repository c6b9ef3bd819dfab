#include "engine/text/xml.h"

#include <glib.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <string.h>

/* Every entity is declared as internal and empty, so none can name a file or grow. */
static void declare_entity(void *context, const xmlChar *name, int type, const xmlChar *,
                           const xmlChar *, xmlChar *)
{
    bool parameter = type == XML_INTERNAL_PARAMETER_ENTITY || type == XML_EXTERNAL_PARAMETER_ENTITY;
    xmlChar nothing[] = "";
    xmlSAX2EntityDecl(context, name,
                      parameter ? XML_INTERNAL_PARAMETER_ENTITY : XML_INTERNAL_GENERAL_ENTITY, NULL,
                      NULL, nothing);
}

/* The parser goes on after a fault, and what it says later is only the consequence. */
static void keep_first_fault(void *context, const xmlError *error)
{
    stele_xml_fault *fault = ((xmlParserCtxt *)context)->_private;
    if (error->level != XML_ERR_FATAL || fault->line) return;
    fault->line = MAX(error->line, 1);
    g_strlcpy(fault->cause, error->message ? error->message : "", sizeof fault->cause);
    fault->cause[strcspn(fault->cause, "\n")] = '\0';
}

xmlDoc *stele_xml_parse(const char *text, stele_xml_fault *fault)
{
    *fault = (stele_xml_fault){.cause = "out of memory"};
    xmlParserCtxt *context = xmlNewParserCtxt();
    if (!context) return NULL;
    context->_private = fault;
    context->sax->entityDecl = declare_entity;
    context->sax->serror = (xmlStructuredErrorFunc)keep_first_fault; /* Not const before 2.12. */
    xmlDoc *document = xmlCtxtReadMemory(context, text, (int)strlen(text), NULL, "UTF-8",
                                         XML_PARSE_NONET | XML_PARSE_NOCDATA | XML_PARSE_BIG_LINES |
                                             XML_PARSE_IGNORE_ENC);
    xmlFreeParserCtxt(context);
    return document;
}

static bool is_listed(const char *word, size_t length, const char *list)
{
    for (size_t listed = 0; *list; list += listed + (list[listed] == ' ')) {
        listed = strcspn(list, " ");
        if (listed == length && !strncmp(list, word, length)) return true;
    }
    return false;
}

bool stele_xml_is(const xmlNode *node, const char *names)
{
    if (!node || node->type != XML_ELEMENT_NODE) return false;
    const char *name = (const char *)node->name;
    return is_listed(name, strlen(name), names);
}

const char *stele_xml_attribute(const xmlNode *node, const char *name)
{
    for (const xmlAttr *each = node->properties; each; each = each->next)
        if (!strcmp((const char *)each->name, name) && each->children && each->children->content)
            return (const char *)each->children->content;
    return "";
}

bool stele_xml_has(const xmlNode *node, const char *name, const char *values)
{
    const char *word = stele_xml_attribute(node, name);
    for (size_t length = 0; *word; word += length + (word[length] != '\0')) {
        length = strcspn(word, " #");
        if (is_listed(word, length, values)) return true;
    }
    return false;
}

const xmlNode *stele_xml_child(const xmlNode *node, const char *names)
{
    const xmlNode *child = node->children;
    while (child && !stele_xml_is(child, names))
        child = child->next;
    return child;
}

const xmlNode *stele_xml_next(const xmlNode *node, const xmlNode *root, bool descend)
{
    if (descend && node->type == XML_ELEMENT_NODE && node->children) return node->children;
    while (node != root && !node->next)
        node = node->parent;
    return node == root ? NULL : node->next;
}
