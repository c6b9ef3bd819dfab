/* The rows of a comparison: methods, each with options of its own. */
#ifndef STELE_SERVER_CLI_COMPARE_VARIANTS_H
#define STELE_SERVER_CLI_COMPARE_VARIANTS_H

#include <glib.h>

#include "engine/error.h"

typedef struct {
    char **settings; /* NAME=VALUE. The first is the method. */
    char *label;     /* "mesa init=noise". No other variant has it. */
    char *folder;    /* The label, fit for a folder's name. */
} stele_variant;

/* An empty array, which frees its variants. */
GPtrArray *stele_variants_new(void);

/* Adds each method of "dncnn,drunet iterations=100" with those options, unless it is there. */
stele_status stele_variants_add(GPtrArray *variants, const char *text, stele_error *err);

/* Adds the MESA paper's ablations of each `mesa` and `mesa-paper`. Fails if there is neither. */
stele_status stele_variants_ablate(GPtrArray *variants, stele_error *err);

#endif
