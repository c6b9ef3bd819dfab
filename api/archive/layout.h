/* Where each of a job's files goes in its bag, and what the bag says of itself. */
#ifndef STELE_API_ARCHIVE_LAYOUT_H
#define STELE_API_ARCHIVE_LAYOUT_H

#include "api/archive/premis.h"

/* All for g_free or g_bytes_unref. */

char *stele_layout_name(const json_t *report);

/* `number` counts the exemplars from 1, and is 0 for any other input. The name is the user's. */
char *stele_layout_input(const char *role, int number, const char *name);

/* NULL for an output that is not bagged. */
char *stele_layout_output(const char *role, const json_t *report);

/* By its first bytes, since the name is only the user's word. Static. */
const char *stele_layout_media_type(int fd);

/* bag-info.txt for an array of stele_bagged. */
GBytes *stele_layout_info(const json_t *report, const GArray *payload, GDateTime *date);

/* A manifest of such an array, by one of its digests. */
GBytes *stele_layout_manifest(const GArray *files, int digest);

#endif
