/* A restoration as a manifest of the IIIF Presentation API 3. */
#ifndef STELE_API_ARCHIVE_MANIFEST_H
#define STELE_API_ARCHIVE_MANIFEST_H

#include <jansson.h>

#define STELE_MANIFEST_TYPE                                                                        \
    "application/ld+json;profile=\"http://iiif.io/api/presentation/3/context.json\""

/* Absolute URLs: the job's, and the Image API's for each picture. */
typedef struct {
    const char *job, *original, *restored;
} stele_manifest_links;

/* The caller owns the result; NULL when memory ran out. */
json_t *stele_manifest_json(const json_t *report, stele_manifest_links links);

#endif
