/* XML from anyone, through libxml2: nothing is fetched, and no declared entity is expanded. */
#ifndef STELE_ENGINE_TEXT_XML_H
#define STELE_ENGINE_TEXT_XML_H

#include <libxml/tree.h>

typedef struct {
    int line;
    char cause[160];
} stele_xml_fault;

/* The caller frees the result with xmlFreeDoc. NULL, with the first fault, if text is broken.
 * A reference to a declared entity is left in the tree as a node of its own. */
xmlDoc *stele_xml_parse(const char *text, stele_xml_fault *fault);

/* Whether a node is an element with one of `names`, which spaces part. Namespaces are ignored. */
bool stele_xml_is(const xmlNode *node, const char *names);

/* Borrowed, and empty where the attribute is absent. */
const char *stele_xml_attribute(const xmlNode *node, const char *name);

/* Whether any word of an attribute is one of `values`, which spaces part. */
bool stele_xml_has(const xmlNode *node, const char *name, const char *values);

/* The first child with one of `names`, or NULL. */
const xmlNode *stele_xml_child(const xmlNode *node, const char *names);

/* The node after this one in the document's order, but inside `root`; NULL at the end. */
const xmlNode *stele_xml_next(const xmlNode *node, const xmlNode *root, bool descend);

#endif
