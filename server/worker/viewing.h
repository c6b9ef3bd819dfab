/* The errand that looks at a picture for the IIIF Image API. Its task has the "kind" below, and:
 *
 *     "hash"   the picture's
 *     "view"   "{region}/{size}/{rotation}/{quality}.{format}"; without it, only the size is wanted
 *     "files"  the picture, as in any task
 *
 * It is done with {"width", "height"}, and leaves the view in STELE_VIEW_FILE. */
#ifndef STELE_SERVER_WORKER_VIEWING_H
#define STELE_SERVER_WORKER_VIEWING_H

#include <jansson.h>

#include "engine/error.h"

#define STELE_VIEW_KIND "view"
#define STELE_VIEW_FILE "view"

/* On success the caller owns *done. */
stele_status stele_viewing_run(json_t **done, const json_t *task, stele_error *err);

/* Frees the disk of pictures that nobody has looked at for some minutes, as a deleted one's must
 * be. false if none is left. */
bool stele_viewing_tidy(void);

#endif
