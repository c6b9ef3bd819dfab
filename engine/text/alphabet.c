#include "engine/text/alphabet.h"

#include <glib.h>
#include <utf8proc.h>

/* Latin, then Greek. C stands for the lunate sigma, but Σ never for C. */
static const uint32_t twins[][2] = {
    {'A', U'Α'}, {'B', U'Β'}, {'E', U'Ε'}, {'Z', U'Ζ'},  {'H', U'Η'}, {'I', U'Ι'},
    {'K', U'Κ'}, {'M', U'Μ'}, {'N', U'Ν'}, {'O', U'Ο'},  {'P', U'Ρ'}, {'T', U'Τ'},
    {'Y', U'Υ'}, {'X', U'Χ'}, {'C', U'Σ'}, {U'Ɩ', U'Ι'},
};

static bool is_letter(uint32_t character)
{
    utf8proc_category_t category = utf8proc_category((int32_t)character);
    /* Not modifier letters, among which Unicode counts the mark of elision. */
    return category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LL ||
           category == UTF8PROC_CATEGORY_LT || category == UTF8PROC_CATEGORY_LO;
}

/* A free-standing accent is left whole: its plain form has a space, which would end a word. */
static bool has_plain_form(uint32_t character)
{
    utf8proc_category_t category = utf8proc_category((int32_t)character);
    return category != UTF8PROC_CATEGORY_SK && category != UTF8PROC_CATEGORY_SO &&
           category != UTF8PROC_CATEGORY_LM && character != U'‾' &&
           !(character >= U'¼' && character <= U'¾');
}

int stele_character_split(uint32_t pieces[STELE_MOST_PIECES], uint32_t character)
{
    utf8proc_option_t options = UTF8PROC_DECOMPOSE;
    if (has_plain_form(character)) options |= UTF8PROC_COMPAT;
    utf8proc_ssize_t count = utf8proc_decompose_char((int32_t)character, (int32_t *)pieces,
                                                     STELE_MOST_PIECES, options, NULL);
    if (count > 0 && count <= STELE_MOST_PIECES) return (int)count;
    pieces[0] = character;
    return 1;
}

uint32_t stele_letter_fold(uint32_t character)
{
    uint32_t pieces[STELE_MOST_PIECES];
    stele_character_split(pieces, character);
    if (!is_letter(pieces[0])) return 0;
    uint32_t capital = (uint32_t)utf8proc_toupper((int32_t)pieces[0]);
    return capital == 'U' ? 'V' : capital == 'J' ? 'I' : capital;
}

stele_script stele_letter_script(uint32_t letter)
{
    if (letter >= 'A' && letter < 0x250) return STELE_SCRIPT_LATIN;
    return letter >= 0x370 && letter < 0x400 ? STELE_SCRIPT_GREEK : STELE_SCRIPT_OTHER;
}

stele_script stele_text_script(const char *text)
{
    int lead = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        stele_script script = stele_letter_script(g_utf8_get_char(text));
        lead += (script == STELE_SCRIPT_GREEK) - (script == STELE_SCRIPT_LATIN);
    }
    return lead > 0 ? STELE_SCRIPT_GREEK : STELE_SCRIPT_LATIN;
}

uint32_t stele_letter_twin(uint32_t letter, stele_script script)
{
    if (script == STELE_SCRIPT_OTHER || letter == U'Σ') return letter;
    bool to_greek = script == STELE_SCRIPT_GREEK;
    for (size_t i = 0; i < sizeof twins / sizeof *twins; i++)
        if (twins[i][!to_greek] == letter) return twins[i][to_greek];
    return letter;
}

char *stele_letter_text(char text[STELE_LETTER_SIZE], uint32_t letter)
{
    text[utf8proc_encode_char((int32_t)letter, (uint8_t *)text)] = '\0';
    return text;
}
