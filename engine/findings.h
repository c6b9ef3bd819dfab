/* What a restoration did, and from what. api/report.c turns it into JSON. */
#ifndef STELE_ENGINE_FINDINGS_H
#define STELE_ENGINE_FINDINGS_H

#include "engine/glyphs/glyphs.h"
#include "engine/hash.h"
#include "engine/letters/widths.h"
#include "engine/mesa/mesa.h"
#include "engine/metrics/scores.h"
#include "engine/object/lines.h"
#include "engine/request.h"
#include "engine/views/marks.h"

enum { STELE_MOST_REGIONS = 1000 };

typedef enum {
    STELE_WARN_MOSTLY_MASKED,
    STELE_WARN_WIDE_DAMAGE,
    STELE_WARN_FAINT_MASK,
    STELE_WARN_MASK_PROPOSED,
    STELE_WARN_DAMAGE_OFF_FACE,
    STELE_WARN_MAY_INVENT,
    STELE_WARN_READING_MISFIT,
    STELE_WARN_LETTERS_NOT_DRAWN,
    STELE_WARN_LETTERS_DOUBTFUL,
    STELE_WARN_WRITING_LOST,
    STELE_WARN_TRACES_UNREAD,
    STELE_WARN_READING_UNCLEAR,
    STELE_WARN_LETTERS_UNMASKED,
    STELE_WARN_INPUT_UNUSED,
    STELE_WARN_EMPTY_MASK,
    STELE_WARN_MASK_SCALED,
    STELE_WARN_PICTURE_TURNED,
    STELE_WARN_METADATA_DROPPED,
    STELE_WARN_LETTER_HEIGHT_GUESSED,
    STELE_WARN_EXEMPLAR_RESAMPLED,
    STELE_WARN_FEW_LETTERS,
    STELE_WARN_STOPPED_EARLY,
    STELE_WARN_METRIC_UNAVAILABLE,
    STELE_WARN_TEXT_SCORE_GUIDED,
    STELE_WARNING_KINDS
} stele_warning_kind;

typedef struct {
    const char *code; /* Static; NULL where this kind was not raised. */
    bool needs_review;
    char detail[256];
} stele_warning;

typedef struct {
    char *name; /* NULL for an input that was not given. */
    char sha256[STELE_HASH_SIZE];
    int width, height; /* As displayed; 0 for a text. */
    double scale;      /* By which it was resampled before use. */
} stele_source;

typedef enum {
    STELE_TREATMENT_TEXTURE,
    STELE_TREATMENT_SURFACE,
    STELE_TREATMENT_STROKES,
    STELE_TREATMENT_LETTERS,
    STELE_TREATMENT_LEARNED,
} stele_treatment;

/* A patch of damage that was treated in one way. */
typedef struct {
    stele_box box;
    stele_treatment treatment;
    bool traces;       /* Faint letters were taken to survive under it. */
    bool writing_lost; /* It is left blank where writing may have stood. */
} stele_treated;

/* The network's part, which a job with an empty mask lacks. */
typedef struct {
    const char *backbone; /* Static; NULL where VGG did not run. */
    char sha256[STELE_HASH_SIZE], revision[STELE_HASH_SIZE];
    stele_device device;
    stele_type type;
    stele_mesa_result result;
} stele_synthesis;

typedef struct stele_findings {
    stele_kind kind;
    const char *media_type; /* Static: the restored picture's. The mask and marked view are PNG. */
    bool needs_review;
    stele_warning warnings[STELE_WARNING_KINDS];
    stele_options options;           /* As resolved: given again, they repeat the job. */
    double seconds, metrics_seconds; /* The first includes the second. */

    stele_source image, mask, exemplars[STELE_MOST_EXEMPLARS];
    int exemplar_count;
    stele_source face, transcription, letters, exemplar_letters;
    stele_source reference, reference_text, before;
    char result_sha256[STELE_HASH_SIZE];
    char model_sha256[STELE_HASH_SIZE]; /* Empty unless a trained model was used. */

    double letter_height; /* 0 with an empty mask. */
    size_t restored_pixels;
    stele_treated regions[STELE_MOST_REGIONS];
    int region_count;
    size_t marked_pixels[STELE_MARK_KINDS];

    stele_box face_box; /* Empty where the job had no need of it. */
    size_t face_pixels;
    stele_courses courses;

    stele_reading reading;
    stele_line_fit *fits; /* One for each of its lines; NULL where it was not aligned. */
    /* One for each of its signs, with boxes in their pictures' pixels; NULL where none was placed.
     */
    stele_outcome *outcomes;

    stele_letter_widths widths; /* Its source is NULL where they were not needed. */
    stele_synthesis synthesis;
    stele_metrics metrics;
    struct stele_previews *previews; /* NULL unless they were asked for. */
} stele_findings;

extern const char *const stele_letter_status_names[];

/* The image for 0, and then the exemplars, as fields are numbered. */
static inline const stele_source *stele_findings_picture(const stele_findings *findings, int field)
{
    return field == 0 ? &findings->image : &findings->exemplars[field - 1];
}

/* Doubt matters only where something was made of the letter. */
static inline bool stele_outcome_is_doubtful(const stele_outcome *outcome)
{
    return outcome->doubtful &&
           (outcome->status == STELE_LETTER_SUPPLIED || outcome->status == STELE_LETTER_MENDED);
}

/* Each kind is kept once, with its latest words. */
[[gnu::format(printf, 3, 4)]]
void stele_findings_warn(stele_findings *findings, stele_warning_kind kind, const char *format,
                         ...);

/* Fails if the options are strict and a warning so far needs review. */
stele_status stele_findings_check_strict(const stele_findings *findings, stele_error *err);

/* Accepts NULL. */
void stele_findings_free(stele_findings *findings);

#endif
