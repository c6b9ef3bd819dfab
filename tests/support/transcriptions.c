#include "tests/support/transcriptions.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

#include "api/reading.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

stele_status transcription_load(stele_reading *out, const char *text, stele_error *err)
{
    unlink(scratch_path("transcription")); /* Overwriting makes some file systems sync. */
    stele_file file = {scratch_write("transcription", text, strlen(text)), "transcription"};
    return stele_reading_load(out, &file, err);
}

void assert_read_as(transcription row)
{
    stele_reading reading;
    stele_error err = {0};
    ck_assert_msg(!transcription_load(&reading, row.text, &err), "%s", err.detail);
    g_autoptr(GString) read = g_string_new(NULL);
    for (int i = 0; i < reading.line_count; i++) {
        const stele_reading_line *line = &reading.lines[i];
        if (i) g_string_append(read, line->part == line[-1].part ? " | " : " || ");
        g_autofree char *text = stele_reading_line_text(&reading, i);
        g_string_append_printf(read, "%s %s", line->number, text);
    }
    for (int i = 0; i < reading.warning_count; i++)
        g_string_append_printf(read, " ! %s", reading.warnings[i]);
    stele_reading_release(&reading);
    ck_assert_str_eq(read->str, row.expected);
}

void assert_refused_with(transcription row)
{
    stele_reading reading;
    stele_error err = {0};
    ck_assert_int_eq(transcription_load(&reading, row.text, &err), STELE_ERR_INPUT);
    stele_reading_release(&reading);
    ck_assert_str_eq(err.input, "transcription");
    ck_assert_msg(strstr(err.detail, row.expected), "%s", err.detail);
}
