/* The rows of a comparison: methods, each with options of its own. */
#ifndef STELE_SERVER_CLI_COMPARE_ENTRANTS_H
#define STELE_SERVER_CLI_COMPARE_ENTRANTS_H

#include <glib.h>

#include "engine/error.h"

typedef struct {
    char **settings; /* NAME=VALUE. The first is the method. */
    char *label;     /* "mesa init=noise". No other entrant has it. */
    char *folder;    /* The label, fit for a folder's name. */
} stele_entrant;

/* An empty array, which frees its entrants. */
GPtrArray *stele_entrants_new(void);

/* Adds each method of "dncnn,drunet iterations=100" with those options, unless it is there. */
stele_status stele_entrants_add(GPtrArray *entrants, const char *text, stele_error *err);

/* Adds the MESA paper's variants of each `mesa` and `mesa-paper` that is there. Fails if none is.
 */
stele_status stele_entrants_ablate(GPtrArray *entrants, stele_error *err);

#endif
