/* A reading as Stele understood it, for people to check and for programs. */
#ifndef STELE_API_READING_H
#define STELE_API_READING_H

#include <jansson.h>

#include "engine/text/reading.h"

/* One line in Leiden, with only the object's own letters. Free the result with g_free. */
char *stele_reading_line_text(const stele_reading *reading, int line);

/* The caller owns the result. */
json_t *stele_reading_json(const stele_reading *reading);

#endif
