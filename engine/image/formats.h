/* Which decoder a file gets, judged by its first bytes and never by its name. */
#ifndef STELE_ENGINE_IMAGE_FORMATS_H
#define STELE_ENGINE_IMAGE_FORMATS_H

#include "engine/error.h"

typedef enum { STELE_PNG, STELE_JPEG, STELE_TIFF, STELE_WEBP } stele_format_kind;

typedef struct {
    stele_format_kind kind;
    const char *name;
    const char *loader; /* The libvips operation. No other is ever given a user's bytes. */

} stele_format;

/* *format is static. A refusal begins with `label`, says what the file is, and blames `input`. */
stele_status stele_format_sniff(const stele_format **format, int fd, const char *input,
                                const char *label, stele_error *err);

#endif
