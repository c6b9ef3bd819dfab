/* Finding a reading's letters on a field, with no boxes to go by.
 *
 * The field is reduced to a page (page.h), on which lines of writing may run along tracks
 * (tracks.h). Each is cut out as a ribbon, and scored against a stencil of every letter (ribbon.h).
 * The reading's lines are shared out among the ribbons (order.h) and laid along them (path.h,
 * laying.h), and then again with stencils in the object's own hand (hand.h). Those that fit
 * (verdict.h) give their letters places (places.h). */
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
