/* The documents in which the service describes itself. */
#ifndef STELE_API_CONTRACT_H
#define STELE_API_CONTRACT_H

#include <jansson.h>

/* The text of openapi.yaml. */
extern const char stele_openapi[];

/* The same as JSON. The caller owns the result. */
json_t *stele_openapi_json(void);

/* Where to start, for `GET /`. The caller owns the result. */
json_t *stele_index_json(void);

#endif
