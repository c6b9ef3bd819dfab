/* Previews as a worker hands them on: an array of views, each with its `box` and with `before`,
 * `after` and `marked` as data: URIs. */
#ifndef STELE_API_ARCHIVE_PREVIEWS_H
#define STELE_API_ARCHIVE_PREVIEWS_H

#include <glib.h>
#include <jansson.h>

struct stele_previews;

/* The caller owns the result. It is empty for NULL. */
json_t *stele_previews_json(const struct stele_previews *previews);

/* For g_free. */
char *stele_preview_uri(GBytes *jpeg);

#endif
