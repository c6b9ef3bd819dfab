/* Finding a reading's letters on a field, with no boxes to go by. */
#ifndef STELE_ENGINE_ALIGN_SEARCH_H
#define STELE_ENGINE_ALIGN_SEARCH_H

#include "engine/align/alignment.h"
#include "engine/object/field.h"
#include "engine/watch.h"

/* Some of a reading's lines, counted from 0. */
typedef struct {
    int first, count;
} stele_line_range;

/* Fills in an alignment that has room for the reading, and is all zero but for any pinned places,
 * which stay. Only `lines` are looked for; the others are absent. A reading that does not fit is
 * no failure: the lines' fits say so, and only good lines have places that are not pinned. */
stele_status stele_alignment_search(stele_alignment *alignment, const stele_field *field,
                                    const stele_reading *reading, stele_line_range lines,
                                    const stele_watch *watch, stele_error *err);

#endif
