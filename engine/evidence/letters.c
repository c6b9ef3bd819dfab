#include "engine/evidence/evidence.h"
#include "engine/image/boxes.h"
#include "engine/text/alphabet.h"

/* How many letters or lines share a trouble, and the first few. */
typedef struct {
    int count;
    char examples[128];
} tally;

static void count(tally *trouble, const char *what, const stele_reading_line *line)
{
    enum { NAMED = 3 };
    size_t used = strlen(trouble->examples);
    char *end = trouble->examples + used;
    size_t room = sizeof trouble->examples - used;
    if (trouble->count < NAMED)
        g_snprintf(end, room, "%s%s%sline %s", used ? ", " : "", what, *what ? " in " : "",
                   line->number);
    else if (trouble->count == NAMED)
        g_snprintf(end, room, " and more");
    trouble->count++;
}

static void warn_of_lines(stele_findings *findings)
{
    tally poor = {0};
    int good = 0;
    for (int i = 0; i < findings->reading.line_count; i++) {
        good += findings->fits[i] == STELE_FIT_GOOD;
        if (findings->fits[i] == STELE_FIT_POOR) count(&poor, "", &findings->reading.lines[i]);
    }
    if (good == 0)
        stele_findings_warn(findings, STELE_WARN_READING_MISFIT,
                            "no line of the reading fits the image, so no letter was drawn from "
                            "it; check that it is this object's, or give letter boxes");
    else if (poor.count)
        stele_findings_warn(
            findings, STELE_WARN_READING_MISFIT,
            "the reading does not fit the image in %s, so no letter was drawn there",
            poor.examples);
}

static void warn_of_letters(stele_findings *findings)
{
    const stele_reading *reading = &findings->reading;
    tally doubtful = {0}, undrawn = {0}, unmasked = {0};
    for (int l = 0; l < reading->line_count; l++) {
        const stele_reading_line *line = &reading->lines[l];
        for (int i = line->first; i < line->first + line->count; i++) {
            const stele_outcome *outcome = &findings->outcomes[i];
            stele_letter_reason why = outcome->reason;
            if (reading->signs[i].kind != STELE_SIGN_LETTER) continue;
            char letter[STELE_LETTER_SIZE];
            stele_letter_text(letter, reading->signs[i].letter);
            if (stele_outcome_is_doubtful(outcome)) count(&doubtful, letter, line);
            if (why == STELE_REASON_OUTSIDE_MASK) count(&unmasked, letter, line);
            if (why == STELE_REASON_NO_ROOM || why == STELE_REASON_NO_GLYPH ||
                (why == STELE_REASON_NO_FIT && findings->fits[l] == STELE_FIT_GOOD))
                count(&undrawn, letter, line);
        }
    }
    if (doubtful.count)
        stele_findings_warn(findings, STELE_WARN_LETTERS_DOUBTFUL,
                            "the reading or the place is doubtful for %s", doubtful.examples);
    if (undrawn.count)
        stele_findings_warn(findings, STELE_WARN_LETTERS_NOT_DRAWN,
                            "nothing could be drawn for %s; the report gives each letter's reason",
                            undrawn.examples);
    if (unmasked.count)
        stele_findings_warn(findings, STELE_WARN_LETTERS_UNMASKED,
                            "the mask does not cover the place of %s, so nothing was drawn there",
                            unmasked.examples);
}

static stele_box in_picture(const stele_field *field, stele_box box)
{
    return stele_box_area(box) > 0 ? stele_frame_leave(&field->frame, box) : (stele_box){0};
}

void stele_evidence_of_letters(stele_findings *findings, const stele_fields *fields)
{
    for (int i = 0; i < findings->reading.sign_count; i++) {
        stele_outcome *outcome = &findings->outcomes[i];
        if (findings->reading.signs[i].kind != STELE_SIGN_LETTER) *outcome = (stele_outcome){0};
        outcome->box = in_picture(fields->items, outcome->box);
        if (stele_outcome_has_glyph(outcome))
            outcome->source_box =
                in_picture(&fields->items[outcome->source_field], outcome->source_box);
    }
    warn_of_lines(findings);
    warn_of_letters(findings);
}
