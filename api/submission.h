/* A request for a job, gathered and checked as it arrives. No pixel is looked at. */
#ifndef STELE_API_SUBMISSION_H
#define STELE_API_SUBMISSION_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

#include "engine/request.h"

typedef struct {
    const char *role; /* Static: the input's name, such as "exemplar". */
    char *name;       /* What the sender calls it, in UTF-8 and without folders. */
    char *path;
} stele_upload;

typedef struct {
    const char *folder;
    GPtrArray *files;      /* Of stele_upload, in the order sent. */
    json_t *given;         /* The text of each option that was sent. */
    stele_options options; /* The same, parsed. */
    FILE *stream;          /* The file being received. */
    bool may_be_absent; /* A browser sends an empty field or nameless file for an input left blank.
                         */
} stele_submission;

/* Borrows `folder`, where the files go; the caller removes it. */
void stele_submission_init(stele_submission *submission, const char *folder);
void stele_submission_clear(stele_submission *submission);

stele_status stele_submission_set(stele_submission *submission, const char *name, const char *text,
                                  stele_error *err);

/* Receive one file. `name` must be an input; filename may be NULL. */
stele_status stele_submission_begin(stele_submission *submission, const char *name,
                                    const char *filename, stele_error *err);
stele_status stele_submission_write(stele_submission *submission, const void *bytes, size_t size,
                                    stele_error *err);
stele_status stele_submission_end(stele_submission *submission, stele_error *err);

/* Fails if a required input is missing. */
stele_status stele_submission_check(const stele_submission *submission, stele_kind kind,
                                    stele_error *err);

/* Describes, from errno, a failure to put the request on disk. input may be NULL. */
stele_status stele_submission_fail_storing(const char *input, stele_error *err);

#endif
