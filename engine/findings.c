#include "engine/findings.h"

#include <glib.h>
#include <stdarg.h>
#include <stdlib.h>

#include "engine/views/previews.h"

const char *const stele_letter_status_names[] = {
    [STELE_LETTER_MISSING] = "missing",
    [STELE_LETTER_FOUND] = "found",
    [STELE_LETTER_MENDED] = "mended",
    [STELE_LETTER_SUPPLIED] = "supplied",
};

static const struct {
    const char *code;
    bool needs_review;
} kinds[STELE_WARNING_KINDS] = {
    [STELE_WARN_MOSTLY_MASKED] = {"mostly_masked", true},
    [STELE_WARN_WIDE_DAMAGE] = {"wide_damage", true},
    [STELE_WARN_FAINT_MASK] = {"faint_mask", true},
    [STELE_WARN_MASK_PROPOSED] = {"mask_proposed", true},
    [STELE_WARN_DAMAGE_OFF_FACE] = {"damage_off_face", true},
    [STELE_WARN_MAY_INVENT] = {"may_invent_letters", true},
    [STELE_WARN_READING_MISFIT] = {"reading_misfit", true},
    [STELE_WARN_LETTERS_NOT_DRAWN] = {"letters_not_drawn", true},
    [STELE_WARN_LETTERS_DOUBTFUL] = {"letters_doubtful", true},
    [STELE_WARN_WRITING_LOST] = {"writing_lost", true},
    [STELE_WARN_TRACES_UNREAD] = {"traces_unread", true},
    [STELE_WARN_READING_UNCLEAR] = {"reading_unclear", true},
    [STELE_WARN_LETTERS_UNMASKED] = {"letters_unmasked", false},
    [STELE_WARN_INPUT_UNUSED] = {"input_unused", false},
    [STELE_WARN_EMPTY_MASK] = {"empty_mask", false},
    [STELE_WARN_MASK_SCALED] = {"mask_scaled", false},
    [STELE_WARN_PICTURE_TURNED] = {"picture_turned", false},
    [STELE_WARN_METADATA_DROPPED] = {"metadata_dropped", false},
    [STELE_WARN_LETTER_HEIGHT_GUESSED] = {"letter_height_guessed", false},
    [STELE_WARN_EXEMPLAR_RESAMPLED] = {"exemplar_resampled", false},
    [STELE_WARN_FEW_LETTERS] = {"few_letters", false},
    [STELE_WARN_STOPPED_EARLY] = {"stopped_early", false},
    [STELE_WARN_METRIC_UNAVAILABLE] = {"metric_unavailable", false},
    [STELE_WARN_TEXT_SCORE_GUIDED] = {"text_score_guided", false},
};

void stele_findings_warn(stele_findings *findings, stele_warning_kind kind, const char *format, ...)
{
    stele_warning *warning = &findings->warnings[kind];
    warning->code = kinds[kind].code;
    warning->needs_review = kinds[kind].needs_review;
    findings->needs_review |= warning->needs_review;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(warning->detail, sizeof warning->detail, format, arguments);
    va_end(arguments);
    const char *end = NULL; /* Cutting it to length may have split a character. */
    g_utf8_validate(warning->detail, -1, &end);
    warning->detail[end - warning->detail] = '\0';
}

stele_status stele_findings_check_strict(const stele_findings *findings, stele_error *err)
{
    for (int kind = 0; findings->options.strict && kind < STELE_WARNING_KINDS; kind++)
        if (findings->warnings[kind].needs_review)
            return stele_fail(err, STELE_ERR_INPUT, "strict",
                              "strict is set, and the result would need review: %s",
                              findings->warnings[kind].detail);
    return STELE_OK;
}

void stele_findings_free(stele_findings *findings)
{
    if (!findings) return;
    g_free(findings->image.name);
    g_free(findings->mask.name);
    g_free(findings->face.name);
    g_free(findings->transcription.name);
    g_free(findings->letters.name);
    g_free(findings->exemplar_letters.name);
    for (int i = 0; i < findings->exemplar_count; i++)
        g_free(findings->exemplars[i].name);
    g_free(findings->reference.name);
    g_free(findings->reference_text.name);
    g_free(findings->before.name);
    stele_previews_free(findings->previews);
    stele_metrics_release(&findings->metrics);
    g_free(findings->courses.items);
    stele_reading_release(&findings->reading);
    g_free(findings->fits);
    g_free(findings->outcomes);
    free(findings->synthesis.result.optimizer.losses);
    g_free(findings);
}
