/* A text file, read whole. */
#ifndef STELE_ENGINE_TEXT_DOCUMENT_H
#define STELE_ENGINE_TEXT_DOCUMENT_H

#include "engine/error.h"
#include "engine/file.h"

/* On success *out is valid UTF-8 with no byte-order mark and a line feed for every line end, to be
 * freed with g_free; on failure it is NULL. */
stele_status stele_document_load(char **out, const stele_file *file, const char *input,
                                 int most_megabytes, stele_error *err);

#endif
