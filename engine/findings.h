/* What a restoration did, and from what. api/report.c turns it into JSON. */
#ifndef STELE_ENGINE_FINDINGS_H
#define STELE_ENGINE_FINDINGS_H

#include <stdbool.h>

#include "engine/hash.h"
#include "engine/letters/widths.h"
#include "engine/mesa/mesa.h"
#include "engine/request.h"

enum { STELE_MOST_REGIONS = 1000 };

typedef enum {
    STELE_WARN_MOSTLY_MASKED,
    STELE_WARN_WIDE_DAMAGE,
    STELE_WARN_FAINT_MASK,
    STELE_WARN_EMPTY_MASK,
    STELE_WARN_MASK_SCALED,
    STELE_WARN_PICTURE_TURNED,
    STELE_WARN_METADATA_DROPPED,
    STELE_WARN_LETTER_HEIGHT_GUESSED,
    STELE_WARN_EXEMPLAR_RESAMPLED,
    STELE_WARN_FEW_LETTERS,
    STELE_WARN_STOPPED_EARLY,
    STELE_WARNING_KINDS
} stele_warning_kind;

typedef struct {
    const char *code; /* Static; NULL where this kind was not raised. */
    bool needs_review;
    char detail[256];
} stele_warning;

typedef struct {
    char *name;
    char sha256[STELE_HASH_SIZE];
    int width, height; /* As displayed. */
    double scale;      /* By which it was resampled before use. */
} stele_source;

/* The network's part, which a job with an empty mask lacks. */
typedef struct {
    const char *backbone; /* Static; NULL where no network ran. */
    char sha256[STELE_HASH_SIZE], revision[STELE_HASH_SIZE];
    stele_device device;
    stele_type type;
    stele_mesa_result result;
} stele_synthesis;

typedef struct stele_findings {
    const char *media_type; /* Static: the restored picture's. The mask and marked view are PNG. */
    bool needs_review;
    stele_warning warnings[STELE_WARNING_KINDS];
    stele_options options; /* As resolved: given again, they repeat the job. */
    double seconds;

    stele_source image, mask, exemplars[STELE_MOST_EXEMPLARS];
    int exemplar_count;
    char result_sha256[STELE_HASH_SIZE];

    double letter_height; /* 0 with an empty mask. */
    size_t restored_pixels;
    stele_box regions[STELE_MOST_REGIONS];
    int region_count;

    bool widths_read;
    stele_letter_widths widths;
    stele_synthesis synthesis;
} stele_findings;

/* Each kind is kept once, with its latest words. */
void stele_findings_warn(stele_findings *findings, stele_warning_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Fails if the options are strict and a warning so far needs review. */
stele_status stele_findings_check_strict(const stele_findings *findings, stele_error *err);

/* Accepts NULL. */
void stele_findings_free(stele_findings *findings);

#endif
