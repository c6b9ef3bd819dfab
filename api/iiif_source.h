/* Another server's IIIF image, as an input. */
#ifndef STELE_API_IIIF_SOURCE_H
#define STELE_API_IIIF_SOURCE_H

#include <jansson.h>

#include "engine/error.h"

/* If `document` is an info.json of the Image API 2 or 3, sets *url, for g_free, to its whole
 * picture in the best format on offer; else to NULL. Fails where that would come at a smaller size,
 * since the caller's coordinates would then be wrong. Accepts NULL. */
stele_status stele_iiif_source_find(char **url, const json_t *document, const char *input,
                                    stele_error *err);

#endif
