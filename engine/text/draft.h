/* A reading being written down, in whichever notation it came. */
#ifndef STELE_ENGINE_TEXT_DRAFT_H
#define STELE_ENGINE_TEXT_DRAFT_H

#include <glib.h>

#include "engine/text/alphabet.h"
#include "engine/text/reading.h"

enum { STELE_MOST_SIGNS = 500000, STELE_MOST_EXTENT = 9999 };

/* As on a stream, the first failure sticks, so a parser may check once. */
typedef struct {
    stele_sign style; /* The flags that the next sign gets. */
    bool muted;       /* What is written now is the editor's own, and is left out. */
    int source_line;  /* In the file, for messages. */
    stele_status status;

    GArray *signs, *lines;
    GPtrArray *warnings;
    stele_reading_line line; /* The last, which joins `lines` when it ends with a sign in it. */
    stele_script script;     /* Of the last letter. */
    bool after_letter;       /* So that a mark belongs to the last sign. */
    bool has_line_one;       /* In the present part. */
    stele_error *err;
} stele_draft;

void stele_draft_begin(stele_draft *draft, stele_error *err);

/* Numbers the lines that have no number, and gives all that the draft holds to *out. */
stele_status stele_draft_finish(stele_draft *draft, stele_reading *out);

/* One piece of a split character: a letter, a mark on it, a symbol, a space or punctuation. */
void stele_draft_write(stele_draft *draft, uint32_t piece);

/* Anything but a letter. It joins the sign before, if that is a stretch of the same kind. */
void stele_draft_add(stele_draft *draft, stele_sign_kind kind, int extent);

/* One line that stands for any number of lost, illegible or blank ones. */
void stele_draft_add_lines(stele_draft *draft, stele_sign_kind kind);

/* How many signs there are so far. */
int stele_draft_count(const stele_draft *draft);

/* Ends the line. `joined` says that its last word goes on in the next. */
void stele_draft_break(stele_draft *draft, bool joined);

/* Gives the present line its number. A second line 1 begins a new text part. */
void stele_draft_number(stele_draft *draft, const char *number);

/* Ends the line and the text part. A part without signs is not counted. */
void stele_draft_divide(stele_draft *draft);

/* Flags the supplied letters from sign `first` on as doubtful. */
void stele_draft_doubt(stele_draft *draft, int first);

/* Makes one ligature of the signs from `first` on. */
void stele_draft_join(stele_draft *draft, int first);

/* A draft for the side of a choice that the object does not bear. Editions sometimes break the line
 * only on that side: ending it then breaks `draft` at the same count of signs after `first`. */
void stele_draft_begin_rival(stele_draft *rival, const stele_draft *draft);
void stele_draft_end_rival(stele_draft *rival, stele_draft *draft, int first);

/* Both name source_line. */
void stele_draft_warn(stele_draft *draft, const char *format, ...) G_GNUC_PRINTF(2, 3);
void stele_draft_fail(stele_draft *draft, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
