#include "engine/findings.h"

#include <glib.h>
#include <stdarg.h>
#include <stdlib.h>

static const struct {
    const char *code;
    bool needs_review;
} kinds[STELE_WARNING_KINDS] = {
    [STELE_WARN_MOSTLY_MASKED] = {"mostly_masked", true},
    [STELE_WARN_WIDE_DAMAGE] = {"wide_damage", true},
    [STELE_WARN_FAINT_MASK] = {"faint_mask", true},
    [STELE_WARN_EMPTY_MASK] = {"empty_mask", false},
    [STELE_WARN_MASK_SCALED] = {"mask_scaled", false},
    [STELE_WARN_PICTURE_TURNED] = {"picture_turned", false},
    [STELE_WARN_METADATA_DROPPED] = {"metadata_dropped", false},
    [STELE_WARN_LETTER_HEIGHT_GUESSED] = {"letter_height_guessed", false},
    [STELE_WARN_EXEMPLAR_RESAMPLED] = {"exemplar_resampled", false},
    [STELE_WARN_FEW_LETTERS] = {"few_letters", false},
    [STELE_WARN_STOPPED_EARLY] = {"stopped_early", false},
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
    for (int i = 0; i < findings->exemplar_count; i++)
        g_free(findings->exemplars[i].name);
    free(findings->synthesis.result.optimizer.losses);
    g_free(findings);
}
