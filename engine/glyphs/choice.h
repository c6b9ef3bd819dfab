/* Which of a letter's glyphs suits a place, and exactly where. */
#ifndef STELE_ENGINE_GLYPHS_CHOICE_H
#define STELE_ENGINE_GLYPHS_CHOICE_H

#include "engine/glyphs/site.h"
#include "engine/glyphs/spacing.h"

/* All that is known of one line. Borrowed. */
typedef struct {
    const stele_glyph_task *task;
    const stele_fill *fill; /* May be NULL. */
    const stele_text_layout *layout;
    const stele_dictionary *dictionary;
    const stele_written_line *line;
} stele_setting;

/* How much of a box is damage under which traces survive. */
static inline float stele_worn_share(stele_box box, const stele_setting *setting)
{
    return setting->fill ? stele_plane_mean_in(&setting->fill->worn, box) : 0;
}

/* A letter that is to be fitted. Lengths are in the field's pixels. */
typedef struct {
    stele_dictionary glyphs; /* At least one. */
    float x, width;
    float y; /* The middle of its box if `boxed`, else of the line there. */
    bool boxed;
    float left, right; /* As for a site. */
    bool frayed;       /* At a broken edge, so perhaps rubbed bare or bent, though unmasked. */
    float play;        /* How far traces may move it. */
} stele_vacancy;

typedef struct {
    const stele_glyph *glyph;
    stele_box box;
    stele_testimony testimony;
    float rival; /* The best likeness of another letter there; 0 unless the traces are ample. */
} stele_choice;

/* Those that may be drawn for a sign: all of its letter's, or one at random. */
stele_dictionary stele_choice_glyphs(int sign, const stele_setting *setting);

/* Sets a slot's costs from how well the vacancy's likeliest glyphs agree with the object at each
 * step. These all return false when memory ran out. */
bool stele_choice_survey(stele_slot *slot, const stele_span *span, const stele_vacancy *vacancy,
                         const stele_setting *setting);

bool stele_choice_make(stele_choice *out, const stele_vacancy *vacancy,
                       const stele_setting *setting);

/* How like the place is to whichever letter suits it best. The vacancy needs no glyphs. */
bool stele_choice_any(float *likeness, const stele_vacancy *vacancy, const stele_setting *setting);

/* How much better another letter's glyph explains what stands in a box than any of its own letter's
 * does, as a site's gain. 0 if none does, or if the letter has no glyph from elsewhere. */
bool stele_choice_rival_lead(float *lead, uint32_t letter, stele_box box,
                             const stele_setting *setting);

#endif
