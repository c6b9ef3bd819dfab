/* The reading's letters under the damage, copied from the same hand's intact ones.
 *
 * The letters whose boxes are sure (anchors.h) give each line's measures (layout.h) and the glyphs
 * that may be copied (dictionary.h). The letters between two anchors (runs.h) are spaced out
 * (spacing.h), and each gets the glyph (choice.h) that best fits what survives there (site.h).
 * outcome.h then judges each letter, and flanks.h each stretch of them by its neighbours. */
#ifndef STELE_ENGINE_GLYPHS_GLYPHS_H
#define STELE_ENGINE_GLYPHS_GLYPHS_H

#include "engine/align/labels.h"
#include "engine/fill/fill.h"
#include "engine/image/boxes.h"

typedef enum {
    STELE_LETTER_MISSING,
    STELE_LETTER_FOUND,  /* On the object, and clear of the damage. */
    STELE_LETTER_MENDED, /* Partly under the damage, or worn: the object still shows which it is. */
    STELE_LETTER_SUPPLIED, /* There only because the reading says so. */
} stele_letter_status;

typedef enum {
    STELE_REASON_NONE,
    STELE_REASON_OUTSIDE_FRAME,
    STELE_REASON_OUTSIDE_MASK,
    STELE_REASON_NO_ROOM,
    STELE_REASON_NO_GLYPH,
    STELE_REASON_ERASED,
    STELE_REASON_NO_FIT,
} stele_letter_reason;

/* What became of one letter. Boxes are in their fields' pixels, and empty where unknown. */
typedef struct {
    stele_letter_status status;
    stele_letter_reason reason; /* Of a missing one. */
    bool doubtful;              /* The editor queries it, or its place is a guess. */
    bool lacks_glyph;           /* One would have supplied it, or put back much of it. */
    stele_box box;              /* A missing letter has one too, where its place is known. */
    int source_field;           /* The glyph that is drawn there, if source_box is not empty. */
    stele_box source_box;
    float quality;       /* Of a found letter, as its place's. */
    float support;       /* How surely the object shows it, up to 1; under 0 if it shows another. */
    stele_box drawn_box; /* What source_box is stretched to. Its traces may move it from `box`. */
    float say;           /* The glyph's share where strokes were mended too, from 0 to 1. */
} stele_outcome;

/* Whether the object itself shows the letter. */
static inline bool stele_outcome_stands(const stele_outcome *outcome)
{
    return outcome->status == STELE_LETTER_FOUND || outcome->status == STELE_LETTER_MENDED;
}

/* Whether a glyph is drawn for it. */
static inline bool stele_outcome_has_glyph(const stele_outcome *outcome)
{
    return outcome->source_box.width > 0;
}

/* All borrowed. */
typedef struct {
    const stele_fields *fields;
    const stele_reading *reading;
    const stele_alignment *alignment;
    const stele_labels *labels; /* The picture's and the exemplars'; may hold none. */
    bool restore_erasures;
    bool random_glyphs;
    int seed;
    const stele_watch *watch;
} stele_glyph_task;

/* How much of a box on the picture's field is under the damage. */
static inline float stele_damaged_share(stele_box box, const stele_glyph_task *task)
{
    return stele_plane_mean_in(&task->fields->items[0].damage, box);
}

/* Chooses a glyph and a place for each letter, and draws nothing. outcomes has one entry for each
 * of the reading's signs; those of signs that are not letters mean nothing. fill, with its strokes
 * already mended, says where traces survive; NULL means nowhere. */
stele_status stele_glyphs_place(stele_outcome *outcomes, const stele_glyph_task *task,
                                const stele_fill *fill, stele_error *err);

/* Draws the glyphs of those outcomes into fill->detail, and sets fill->letters. */
stele_status stele_glyphs_draw(stele_fill *fill, const stele_outcome *outcomes,
                               const stele_glyph_task *task, stele_error *err);

#endif
