/* Numbers as operators type them: 12, 1.5G, 30d. */
#ifndef STELE_SERVER_CLI_AMOUNTS_H
#define STELE_SERVER_CLI_AMOUNTS_H

#include <stdint.h>

#include "engine/error.h"

typedef enum { STELE_COUNT, STELE_BYTES, STELE_TIME } stele_measure;

/* Gives a count, bytes or microseconds. A size or a time other than 0 needs its unit: a guess could
 * delete jobs after 30 seconds that were meant to stay 30 days. `most` is 0 for no limit. */
stele_status stele_amount_read(int64_t *amount, const char *text, stele_measure measure,
                               int64_t least, int64_t most, const char *name, stele_error *err);

#endif
