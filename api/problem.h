/* Errors as RFC 9457 problem documents. The caller owns every result. */
#ifndef STELE_API_PROBLEM_H
#define STELE_API_PROBLEM_H

#include <jansson.h>

#include "engine/error.h"

json_t *stele_problem_json(const stele_error *err);

/* For a refusal that its HTTP status explains, such as 404. `title` is that status's phrase. */
json_t *stele_problem_plain(unsigned status, const char *title, const char *detail);

unsigned stele_problem_status(const json_t *problem);

/* For a client: the error that a document describes. false if it is no problem document. */
bool stele_problem_read(stele_error *err, const json_t *document);

/* An error in the form that the queue stores and workers send. It names the status with a word,
 * so it outlives changes to the enumeration. */
json_t *stele_error_pack(const stele_error *err);
void stele_error_unpack(stele_error *err, const json_t *packed);

#endif
