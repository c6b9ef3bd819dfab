/* What a restoration did, and from what. api/report.c turns it into JSON. */
#ifndef STELE_ENGINE_FINDINGS_H
#define STELE_ENGINE_FINDINGS_H

#include <stdbool.h>

#include "engine/options.h"

typedef struct stele_findings {
    const char *media_type; /* Static: the restored picture's. The mask and marked view are PNG. */
    bool needs_review;
    stele_options options; /* As resolved. */
} stele_findings;

/* Accepts NULL. */
void stele_findings_free(stele_findings *findings);

#endif
