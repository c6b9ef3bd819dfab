/* Uploads and collections as clients see them, from their rows. The caller owns the results. */
#ifndef STELE_API_HOLDINGS_H
#define STELE_API_HOLDINGS_H

#include <jansson.h>

json_t *stele_upload_json(const json_t *row);
json_t *stele_collection_json(const json_t *row);

#endif
