/* Transcriptions given as strings. Results are valid until the test ends. */
#ifndef STELE_TESTS_SUPPORT_TRANSCRIPTIONS_H
#define STELE_TESTS_SUPPORT_TRANSCRIPTIONS_H

#include "engine/text/reading.h"

typedef struct {
    const char *text, *expected;
} transcription;

/* Always release *out. */
stele_status transcription_load(stele_reading *out, const char *text, stele_error *err);

/* Asserts the lines, as in "1 AB | 2 C[D] || 1 E", where || begins a text part; then each warning,
 * after " ! ". */
void assert_read_as(transcription row);

/* Asserts an input error whose detail holds `expected`. */
void assert_refused_with(transcription row);

#endif
