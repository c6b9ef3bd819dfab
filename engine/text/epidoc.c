/* Finds the editions in an EpiDoc file, or in a fragment of one. */
#include <string.h>

#include "engine/text/elements.h"
#include "engine/text/notations.h"

bool stele_epidoc_detect(const char *text)
{
    /* A declaration, or a tag that Leiden's <angle brackets> cannot be. */
    return g_regex_match_simple("\\A\\s*+<[?!]|</[a-zA-Z:]++>|<[a-zA-Z:]++(/>|\\s++[\\w:]++=[\"'])",
                                text, G_REGEX_RAW, 0);
}

static bool is_edition(const xmlNode *node)
{
    return stele_xml_is(node, "div") && stele_xml_has(node, "type", "edition");
}

/* Such an edition is derived from another in the file, and is not what the object bears. */
static bool is_derived(const xmlNode *edition)
{
    return g_regex_match_simple("reconstruct|translit|translat|lemmati|normali|interpret",
                                stele_xml_attribute(edition, "subtype"), G_REGEX_CASELESS, 0);
}

/* The first edition from `node` on, or NULL. */
static const xmlNode *find_edition(const xmlNode *node, const xmlNode *root)
{
    while (node && !is_edition(node))
        node = stele_xml_next(node, root, true);
    return node;
}

static const xmlNode *next_edition(const xmlNode *edition, const xmlNode *root)
{
    return find_edition(stele_xml_next(edition, root, false), root);
}

static void read_editions(stele_draft *draft, const xmlNode *root)
{
    const xmlNode *first = find_edition(root, root), *primary = first;
    if (!first && stele_xml_is(root, "div ab p lg text body"))
        stele_elements_read(draft, root);
    else if (!first)
        stele_draft_fail(draft, "this XML has no <div type=\"edition\">");
    while (primary && is_derived(primary))
        primary = next_edition(primary, root);
    for (const xmlNode *edition = first; edition; edition = next_edition(edition, root)) {
        draft->source_line = (int)xmlGetLineNo(edition);
        if (primary && is_derived(edition))
            stele_draft_warn(draft,
                             "the edition of subtype '%s' is passed over for the primary one",
                             stele_xml_attribute(edition, "subtype"));
        else
            stele_elements_read(draft, edition);
    }
}

/* Puts a declaration first, as XML demands, and gives a bare fragment a root. Lines keep their
 * numbers. Free the result with g_free. */
static char *make_document(const char *text)
{
    const char *start = text + strspn(text, " \t\n"), *end = strstr(start, "?>");
    if (g_str_has_prefix(start, "<?xml ") && end)
        return g_strdup_printf("%.*s%.*s%s", (int)(end + 2 - start), start, (int)(start - text),
                               text, end + 2);
    bool rooted = g_regex_match_simple("\\A<([?!]|(\\w+:)?TEI)", start, G_REGEX_RAW, 0);
    return rooted ? g_strdup(text) : g_strconcat("<body>", text, "</body>", NULL);
}

void stele_epidoc_parse(stele_draft *draft, const char *text)
{
    stele_xml_fault fault;
    char *whole = make_document(text);
    xmlDoc *document = stele_xml_parse(whole, &fault);
    g_free(whole);
    if (!document) {
        draft->source_line = fault.line;
        stele_draft_fail(draft, "the XML is broken: %s", fault.cause);
        return;
    }
    read_editions(draft, xmlDocGetRootElement(document));
    xmlFreeDoc(document);
}
