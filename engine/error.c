#include "engine/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Truncation must not leave half a character, which JSON could not carry. */
static void drop_split_character(char *text)
{
    size_t end = strlen(text), lead = end;
    while (lead > 0 && ((unsigned char)text[lead - 1] & 0xC0) == 0x80)
        lead--;
    if (lead == 0) return;
    unsigned char first = (unsigned char)text[--lead];
    size_t length = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : first >= 0xC0 ? 2 : 1;
    if (end - lead < length) text[lead] = '\0';
}

stele_status stele_fail(stele_error *err, stele_status status, const char *input,
                        const char *format, ...)
{
    /* Built apart, since the arguments may point into err. */
    stele_error failure = {.status = status};
    snprintf(failure.input, sizeof failure.input, "%s", input ? input : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure.detail, sizeof failure.detail, format, arguments);
    va_end(arguments);
    drop_split_character(failure.input);
    drop_split_character(failure.detail);
    *err = failure;
    return status;
}
