/* Documents as files. Each appears whole or not at all; a static `role` names it in errors. */
#ifndef STELE_API_SAVE_H
#define STELE_API_SAVE_H

#include <glib.h>
#include <jansson.h>

#include "engine/error.h"

/* Indented, with a final line feed. The caller owns the result; NULL for NULL, or for want of
 * memory. */
GBytes *stele_json_bytes(const json_t *json);

/* These take the document. NULL counts as running out of memory. */
stele_status stele_bytes_save(GBytes *bytes, const char *path, const char *role, stele_error *err);
stele_status stele_json_save(json_t *json, const char *path, const char *role, stele_error *err);

/* Describes errno, after a write to the service's data folder. input may be NULL. */
stele_status stele_fail_storing(const char *input, stele_error *err);

#endif
