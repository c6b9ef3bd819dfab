/* The IIIF Image API's description of a picture. */
#ifndef STELE_API_IIIF_H
#define STELE_API_IIIF_H

#include <jansson.h>

#define STELE_IIIF_CONTEXT "http://iiif.io/api/image/3/context.json"

/* info.json for the image service at the absolute URL `id`. The caller owns the result. */
json_t *stele_iiif_info_json(const char *id, int width, int height);

#endif
