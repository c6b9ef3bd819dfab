/* A restoration in PREMIS 3: its files, the event that made some from others, and Stele. */
#ifndef STELE_API_ARCHIVE_PREMIS_H
#define STELE_API_ARCHIVE_PREMIS_H

#include <glib.h>
#include <jansson.h>

enum { STELE_SHA256, STELE_SHA512, STELE_DIGESTS, STELE_DIGEST_SIZE = 129 };

typedef enum {
    STELE_BAG_SOURCE,    /* The result was made from it. */
    STELE_BAG_REFERENCE, /* It served only to score the result. */
    STELE_BAG_OUTCOME,
    STELE_BAG_RECORD, /* It describes the others, and is no object of PREMIS's. */
} stele_bag_role;

typedef struct {
    char *path;             /* In the bag. */
    const char *media_type; /* Static. */
    stele_bag_role role;
    int64_t size;
    char digests[STELE_DIGESTS][STELE_DIGEST_SIZE];
} stele_bagged;

/* `files` is an array of stele_bagged. The caller owns the result. */
GBytes *stele_premis_xml(const json_t *report, const GArray *files, GDateTime *finished);

#endif
