/* Strokes mended from the same hand's intact letters, wherever enough of them survives. */
#ifndef STELE_ENGINE_FILL_STROKES_H
#define STELE_ENGINE_FILL_STROKES_H

#include "engine/fill/fill.h"
#include "engine/watch.h"

/* What the pixels under the mask say. */
typedef enum {
    STELE_TRACES_JUDGED, /* Decided place by place. */
    STELE_TRACES_NOWHERE,
    STELE_TRACES_EVERYWHERE,
} stele_traces;

/* Sets fill->worn alone. */
stele_status stele_strokes_judge(stele_fill *fill, const stele_fields *fields, stele_traces traces,
                                 const stele_watch *watch, stele_error *err);

/* Sets fill->worn and fill->strokes, and moves fill->detail from the blank surface to the mended
 * strokes as far as fill->strokes says. What it draws is smooth: it has little of the grain. */
stele_status stele_strokes_mend(stele_fill *fill, const stele_fields *fields, stele_traces traces,
                                const stele_watch *watch, stele_error *err);

#endif
