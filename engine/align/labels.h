/* Alignment from letter boxes that the user gave. */
#ifndef STELE_ENGINE_ALIGN_LABELS_H
#define STELE_ENGINE_ALIGN_LABELS_H

#include "engine/align/alignment.h"
#include "engine/text/alphabet.h"
#include "engine/watch.h"

typedef struct {
    uint32_t letter; /* Folded as a reading's are. */
    int field;       /* Which field it is on: 0 is the picture's. */
    stele_box box;   /* In that field's pixels. */
    float quality;   /* As a place's: BT1, or no grade, is 1; BT2 is about 0.5. */
    bool spotted;    /* No user gave it, and no reading says that its letter is right. */
    /* From a box that `stele align` wrote, and otherwise zero: the reading's sign that it names,
     * and the glyph to draw there. */
    const stele_sign *sign;
    int source_field;
    stele_box source_box;
} stele_label;

/* In any order. */
typedef struct {
    stele_label *items;
    int count;
} stele_labels;

/* Groups the picture's labels into lines and matches those to the reading. The caller provides
 * alignment's arrays, all zero. A matched sign is pinned; all others are left unseen. A line with
 * no pinned sign is left absent. */
stele_status stele_labels_align(stele_alignment *alignment, const stele_reading *reading,
                                const stele_labels *labels, const stele_watch *watch,
                                stele_error *err);

/* For after a search. Pins each sign that it put on a label of its letter which the rows alone
 * could not match, as happens when only a few boxes are given. */
void stele_labels_pin(stele_alignment *alignment, const stele_reading *reading,
                      const stele_labels *labels);

#endif
