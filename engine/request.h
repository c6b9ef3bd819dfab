/* What a job is given, and where it writes. */
#ifndef STELE_ENGINE_REQUEST_H
#define STELE_ENGINE_REQUEST_H

#include <stddef.h>

#include "engine/file.h"
#include "engine/limits.h"
#include "engine/options.h"

typedef enum {
    STELE_KIND_RESTORE,
    STELE_KIND_ALIGN,
    STELE_KIND_DETECT,
    STELE_KIND_EVALUATE,
    STELE_KINDS
} stele_kind;

/* As commands, routes and the queue spell them. */
extern const char *const stele_kind_names[STELE_KINDS];

stele_status stele_exemplars_check_count(size_t count, stele_error *err);

typedef struct {
    stele_file image, mask;
    stele_file face, transcription, letters, exemplar_letters; /* path is NULL where not given. */
    stele_file reference, reference_text, before;              /* For metrics alone. */
    const stele_file *exemplars;
    size_t exemplar_count;
    stele_options options;
} stele_request;

/* A file that a request may hold. Flags, parts, JSON members and help all follow this table. */
typedef struct {
    const char *name;
    size_t offset; /* Of its stele_file; unused for the exemplars, which alone repeat. */
    bool repeatable, is_text;
    bool required[STELE_KINDS];
    const char *help;
} stele_input;

/* Ends with a row whose name is NULL. */
extern const stele_input stele_input_table[];

/* NULL for an unknown name. */
const stele_input *stele_input_find(const char *name);

/* As the table says, but that mask_from stands in for a mask. */
bool stele_input_is_required(const stele_input *input, stele_kind kind,
                             const stele_options *options);

/* Borrows the file. The exemplars are kept in *room, which starts as NULL and which the caller
 * frees with g_free. */
void stele_request_give(stele_request *request, stele_file **room, const stele_input *input,
                        stele_file file);

/* The files given for one input, and in *count how many. */
const stele_file *stele_request_files(const stele_request *request, const stele_input *input,
                                      size_t *count);

/* Paths to write; mask and marked may be NULL. A failure leaves none of them. */
typedef struct {
    const char *picture, *mask, *marked;
    bool previews; /* Whether a restoration's findings get them. */
} stele_outputs;

#endif
