/* An SVG element's properties: from its style, the document's style sheets or its attributes. */
#ifndef STELE_ENGINE_SELECTORS_STYLES_H
#define STELE_ENGINE_SELECTORS_STYLES_H

#include "engine/selectors/drawing.h"
#include "engine/text/xml.h"

/* Reads the style sheets into `rules`, a table that frees its strings. Refuses one that shapes the
 * drawing by more than an element's name, class or id. */
stele_status stele_styles_read(GHashTable *rules, const xmlNode *root, stele_drawing *drawing);

/* The element's own, or NULL. The caller frees it. */
char *stele_style_own(GHashTable *rules, const xmlNode *node, const char *name);

/* As above, or an ancestor's, or else `initial`; in lower case. */
char *stele_style_inherited(GHashTable *rules, const xmlNode *node, const char *name,
                            const char *initial);

#endif
