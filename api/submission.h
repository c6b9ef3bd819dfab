/* A request for a job, an upload or a collection, gathered and checked as it arrives. No pixel is
 * looked at. */
#ifndef STELE_API_SUBMISSION_H
#define STELE_API_SUBMISSION_H

#include <glib.h>
#include <jansson.h>
#include <stdio.h>

#include "api/service_options.h"
#include "engine/hash.h"
#include "engine/request.h"

typedef struct {
    const char *role;          /* Static: the input's name, such as "exemplar". */
    char *name;                /* What the sender calls it, in UTF-8 and without folders. */
    bool is_named;             /* Else the name is made up from the role. */
    char *url;                 /* NULL unless the file is still to be fetched, to its path. */
    const char *authorization; /* Borrowed: a header's value for that, or NULL. */
    char *path;                /* NULL for a file that was sent earlier, and is only referred to. */
    char hash[STELE_HASH_SIZE]; /* Empty until it is measured, unless it is such a file. */
    int64_t size;
} stele_part;

typedef struct {
    const char *folder;
    stele_purpose purpose;
    GPtrArray *files;      /* Of stele_part, in the order sent. */
    json_t *engine_texts;  /* The text of each of the engine's options that was sent. */
    stele_options options; /* The same, parsed. */
    json_t *service_texts; /* Likewise for the service's. */
    stele_service_options service;
    FILE *stream; /* The file being received. */
    /* A browser sends an empty field or a nameless file for an input left blank. */
    bool may_be_absent;
} stele_submission;

/* Borrows `folder`, where the files go; the caller removes it. */
void stele_submission_init(stele_submission *submission, stele_purpose purpose, const char *folder);
void stele_submission_clear(stele_submission *submission);

/* A mask may be a picture, or shapes in text. */
static inline bool stele_input_is_mask(const stele_input *input)
{
    return g_str_equal(input->name, "mask") || g_str_equal(input->name, "face");
}

/* NULL unless the submission takes a file by this name. */
const stele_input *stele_submission_input(const stele_submission *submission, const char *name);
bool stele_submission_has_option(const stele_submission *submission, const char *name);

stele_status stele_submission_set(stele_submission *submission, const char *name, const char *text,
                                  stele_error *err);

/* Receive one file. `name` must be an input; filename may be NULL. */
stele_status stele_submission_begin(stele_submission *submission, const char *name,
                                    const char *filename, stele_error *err);
stele_status stele_submission_write(stele_submission *submission, const void *bytes, size_t size,
                                    stele_error *err);
stele_status stele_submission_end(stele_submission *submission, stele_error *err);

/* Adds a file by its hash. Whether the sender has such a file is the caller's to check. */
stele_status stele_submission_refer(stele_submission *submission, const char *name,
                                    const char *hash, const char *filename, stele_error *err);

/* Adds a file by its URL, for the caller to check and fetch. filename may be NULL. */
stele_status stele_submission_link(stele_submission *submission, const char *name, const char *url,
                                   const char *filename, stele_error *err);

/* Where a request has no body: an option's text, or an input's URL. */
stele_status stele_submission_take(stele_submission *submission, const char *name, const char *text,
                                   stele_error *err);

/* Gives a part the last component of `filename` as its name, if there is one. Accepts NULL. */
void stele_part_name(stele_part *part, const char *filename);

/* The same for two submissions, however they were encoded, if they ask for the same. Every part
 * needs its hash or its URL. */
void stele_submission_fingerprint(char hex[STELE_HASH_SIZE], const stele_submission *submission,
                                  stele_kind kind);

/* Fails if a required input is missing. `kind` matters only for a job. */
stele_status stele_submission_check(const stele_submission *submission, stele_kind kind,
                                    stele_error *err);

#endif
