#include "engine/formats/xmp.h"

#include <string.h>

#include "engine/text/xml.h"
#include "engine/version.h"

#define RDF "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
#define IPTC "http://iptc.org/std/Iptc4xmpExt/2008-02-29/", "Iptc4xmpExt"
#define DUBLIN_CORE "http://purl.org/dc/elements/1.1/", "dc"
#define DUBLIN_TERMS "http://purl.org/dc/terms/", "dcterms"
#define OURS "urn:stele:xmp:1:", "stele"

static const char blank[] =
    "<x:xmpmeta xmlns:x='adobe:ns:meta/'><rdf:RDF xmlns:rdf='" RDF "'/></x:xmpmeta>";
static const char composite[] =
    "http://cv.iptc.org/newscodes/digitalsourcetype/compositeWithTrainedAlgorithmicMedia";

typedef struct {
    const char *space, *prefix, *name, *value;
    bool by_language;
} property;

/* True of the photograph's file, and not of ours. */
static const property outdated[] = {
    {"http://ns.adobe.com/tiff/1.0/", .name = "Orientation"},
    {"http://ns.adobe.com/xap/1.0/", .name = "Thumbnails"},
    {"http://ns.adobe.com/xap/1.0/mm/", .name = "InstanceID"},
    {"http://ns.adobe.com/xmp/note/", .name = "HasExtendedXMP"},
    {DUBLIN_CORE, .name = "format"},
};

static bool is_named(const xmlNode *node, const char *space, const char *name)
{
    return stele_xml_is(node, name) && node->ns && xmlStrEqual(node->ns->href, BAD_CAST space);
}

/* NULL where there is none. */
static xmlNode *find_rdf(const xmlDoc *document)
{
    const xmlNode *root = xmlDocGetRootElement(document), *node = root;
    while (node && !is_named(node, RDF, "RDF"))
        node = stele_xml_next(node, root, true);
    return (xmlNode *)node;
}

/* Packets come padded, and some with a NUL. One with a DTD is no XMP. */
static xmlDoc *parse_packet(GBytes *packet)
{
    g_autofree char *text = g_strndup(g_bytes_get_data(packet, NULL), g_bytes_get_size(packet));
    stele_xml_fault fault;
    xmlDoc *document =
        text && strchr(text, '<') ? stele_xml_parse(strchr(text, '<'), &fault) : NULL;
    if (document && (document->intSubset || !find_rdf(document)))
        xmlFreeDoc(g_steal_pointer(&document));
    return document;
}

/* RDF writes a property as an attribute or as an element, in any of its descriptions. */
static void remove_property(xmlNode *rdf, const property *old)
{
    for (xmlNode *about = xmlFirstElementChild(rdf); about; about = xmlNextElementSibling(about)) {
        xmlRemoveProp(xmlHasNsProp(about, BAD_CAST old->name, BAD_CAST old->space));
        for (xmlNode *node = about->children, *next = NULL; node; node = next) {
            next = node->next;
            if (!is_named(node, old->space, old->name)) continue;
            xmlUnlinkNode(node);
            xmlFreeNode(node);
        }
    }
}

/* XML cannot hold most control characters, nor U+FFFE and U+FFFF, even escaped. */
static char *fit_for_xml(const char *text)
{
    GString *fit = g_string_new(NULL);
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        bool barred = (c < ' ' && !strchr("\t\n\r", (int)c)) || c == 0xFFFE || c == 0xFFFF;
        g_string_append_unichar(fit, barred ? 0xFFFD : c);
    }
    return g_string_free(fit, FALSE);
}

static void add_property(xmlNode *about, const property *new)
{
    g_autofree char *text = fit_for_xml(new->value);
    xmlNs *space = xmlSearchNsByHref(about->doc, about, BAD_CAST new->space);
    if (!space) space = xmlNewNs(about, BAD_CAST new->space, BAD_CAST new->prefix);
    xmlNode *node = xmlNewChild(about, space, BAD_CAST new->name, NULL);
    if (new->by_language) {
        node = xmlNewChild(xmlNewChild(node, about->ns, BAD_CAST "Alt", NULL), about->ns,
                           BAD_CAST "li", NULL);
        xmlNodeSetLang(node, BAD_CAST "x-default");
    }
    xmlAddChild(node, xmlNewDocText(about->doc, BAD_CAST text));
}

static void declare(xmlNode *rdf, const stele_declaration *said)
{
    const property properties[] = {
        {IPTC, "DigitalSourceType", said->composite ? composite : "", false},
        {IPTC, "AISystemUsed", said->composite ? "Stele" : "", false},
        {IPTC, "AISystemVersionUsed", said->composite ? STELE_VERSION : "", false},
        {OURS, "Method", said->composite ? said->method : "", false},
        {DUBLIN_CORE, "identifier", said->identifier, false},
        {DUBLIN_TERMS, "bibliographicCitation", said->citation, false},
        {DUBLIN_CORE, "rights", said->rights, true},
        {OURS, "Note", said->note, false},
    };
    /* All of a packet's descriptions must be about the same thing. */
    const xmlNode *first = xmlFirstElementChild(rdf);
    const char *subject = first ? stele_xml_attribute(first, "about") : "";
    xmlNode *about = xmlNewChild(rdf, rdf->ns, BAD_CAST "Description", NULL);
    xmlNewNsProp(about, rdf->ns, BAD_CAST "about", BAD_CAST subject);
    for (size_t i = 0; i < G_N_ELEMENTS(outdated); i++)
        remove_property(rdf, &outdated[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++) {
        if (!*properties[i].value) continue;
        remove_property(rdf, &properties[i]);
        add_property(about, &properties[i]);
    }
}

GBytes *stele_xmp_declare(GBytes *original, const stele_declaration *declaration, bool *lost)
{
    stele_xml_fault fault;
    xmlDoc *document = original ? parse_packet(original) : NULL;
    *lost = original && (!document || memmem(g_bytes_get_data(original, NULL),
                                             g_bytes_get_size(original), "HasExtendedXMP", 14));
    if (!document) document = stele_xml_parse(blank, &fault);
    declare(find_rdf(document), declaration);
    xmlBuffer *body = xmlBufferCreate();
    xmlNodeDump(body, document, xmlDocGetRootElement(document), 0, 1);
    char *packet = g_strconcat("<?xpacket begin='\xef\xbb\xbf' id='W5M0MpCehiHzreSzNTczkc9d'?>\n",
                               xmlBufferContent(body), "\n<?xpacket end='w'?>", NULL);
    xmlBufferFree(body);
    xmlFreeDoc(document);
    return g_bytes_new_take(packet, strlen(packet));
}
