/* A request's body, read into a submission in pieces as they arrive. */
#ifndef STELE_API_BODY_H
#define STELE_API_BODY_H

#include "api/submission.h"

typedef struct {
    const char *media_type;
    /* Borrows the submission. Close *reader even after a failure. */
    stele_status (*open)(void **reader, stele_submission *, const char *content_type,
                         stele_error *);
    /* Does not block for long. */
    stele_status (*feed)(void *reader, const char *bytes, size_t size, stele_error *);
    /* May take seconds. */
    stele_status (*finish)(void *reader, stele_error *);
    void (*close)(void *reader);
} stele_body_format;

extern const stele_body_format stele_form_body, stele_json_body, stele_raw_body;

#endif
