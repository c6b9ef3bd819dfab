/* A place in a text whose characters have been split, for the notations that are not XML. */
#ifndef STELE_ENGINE_TEXT_CURSOR_H
#define STELE_ENGINE_TEXT_CURSOR_H

#include <stdint.h>

#define STELE_FIGURES "0123456789"

/* The text ends with a 0, which nothing here passes. */
typedef const uint32_t *stele_cursor;

/* Splits valid UTF-8, and drops what is invisible. A 0 stands before the text as well as after it,
 * so the text begins at index 1. Free the result with g_free. */
uint32_t *stele_text_split(const char *text);

/* Whether `piece` is one of the characters of `set`, which is UTF-8. */
bool stele_among(uint32_t piece, const char *set);

/* Passes `word` if the text goes on with it. */
bool stele_cursor_take(stele_cursor *at, const char *word);

/* Passes any characters of `set`, and returns how many. */
int stele_cursor_skip(stele_cursor *at, const char *set);

/* Passes a number, or a range such as 5-7, and returns it or its middle; 0 if there is none. */
int stele_cursor_count(stele_cursor *at);

#endif
