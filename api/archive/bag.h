/* A restoration as a zipped BagIt bag (RFC 8493), made as it is read. */
#ifndef STELE_API_ARCHIVE_BAG_H
#define STELE_API_ARCHIVE_BAG_H

#include <jansson.h>
#include <stdint.h>

#include "engine/error.h"

typedef struct stele_bag stele_bag;

/* Keeps a reference to the report. previews may be NULL. `finished` is in microseconds since 1970.
 * The caller owns the result. Use it from one thread at a time. */
stele_bag *stele_bag_new(json_t *report, const json_t *previews, int64_t finished);

/* Accepts NULL. */
void stele_bag_free(stele_bag *bag);

/* Each takes the descriptor of a plain file, before the first read. An input's role is its name in
 * a request, and exemplars come in their order. An output's is "result", "mask" or "marked"; any
 * other is passed over. */
void stele_bag_add_input(stele_bag *bag, const char *role, int fd);
void stele_bag_add_output(stele_bag *bag, const char *role, int fd);

/* The name of the folder that the zip holds, in safe ASCII. Borrowed. */
const char *stele_bag_name(const stele_bag *bag);

/* Gives the next bytes, and in *size how many: 0 at the end. Before, *size is the buffer's. Fails
 * if a file is not the one whose hash the report has. */
stele_status stele_bag_read(stele_bag *bag, void *buffer, size_t *size, stele_error *err);

#endif
