/* From the letters that an edition prints to those that an object bears. */
#ifndef STELE_ENGINE_TEXT_ALPHABET_H
#define STELE_ENGINE_TEXT_ALPHABET_H

#include <stdint.h>

typedef enum { STELE_SCRIPT_OTHER, STELE_SCRIPT_LATIN, STELE_SCRIPT_GREEK } stele_script;

enum { STELE_MOST_PIECES = 20, STELE_LETTER_SIZE = 5 };

enum { STELE_UNDERDOT = 0x323 };

/* Takes a character apart into its base and its marks, with plain forms for variant letters,
 * figures and spaces. Returns how many pieces there are. */
int stele_character_split(uint32_t pieces[STELE_MOST_PIECES], uint32_t character);

/* A capital with no accent, V for U, I for J and Σ for every sigma; 0 for what is no letter. */
uint32_t stele_letter_fold(uint32_t character);

/* These take folded letters. */
stele_script stele_letter_script(uint32_t letter);

/* Greek if more of the letters are Greek than Latin; else Latin. */
stele_script stele_text_script(const char *text);

/* The letter of `script` that looks the same, such as Greek rho for P; or the letter itself. */
uint32_t stele_letter_twin(uint32_t letter, stele_script script);

/* The same for a Greek capital and its Latin look-alike, with which boxes are often labelled. */
static inline uint32_t stele_letter_shape(uint32_t letter)
{
    return stele_letter_twin(letter, STELE_SCRIPT_GREEK);
}

static inline bool stele_letters_alike(uint32_t a, uint32_t b)
{
    return a == b || stele_letter_shape(a) == stele_letter_shape(b);
}

/* In UTF-8. Returns text. */
char *stele_letter_text(char text[STELE_LETTER_SIZE], uint32_t letter);

#endif
