/* `stele read`: what Stele makes of a transcription. */
#include <errno.h>
#include <glib.h>
#include <stdio.h>

#include "api/reading.h"
#include "server/cli/commands.h"
#include "server/cli/flags.h"

void stele_read_help(void)
{
    puts("Usage: stele read TRANSCRIPTION [--json]\n\n"
         "Prints each line of a Leiden, Leiden+ or EpiDoc reading as it stands on the object:\n\n"
         "  [AB]  lost         [AB?]  lost, and doubtful   A\u0323   unclear     〚AB〛  erased\n"
         "  \\AB/  off the line A\u0361B     ligature             •   a symbol    (vac.)  blank\n"
         "  [.3]  3 letters lost, [---] some               +++ 3 illegible, +? some\n\n"
         "  --json\n      Every sign with its states, as JSON");
}

static void print_lines(const stele_reading *reading)
{
    int width = 0, part = reading->lines[reading->line_count - 1].part ? -1 : 0;
    for (int i = 0; i < reading->line_count; i++)
        width = MAX(width, (int)strlen(reading->lines[i].number));
    for (int i = 0; i < reading->line_count; i++) {
        const stele_reading_line *line = &reading->lines[i];
        if (line->part != part) printf("%stext part %d\n", i ? "\n" : "", line->part + 1);
        part = line->part;
        g_autofree char *text = stele_reading_line_text(reading, i);
        printf("%*s  %s\n", width, line->number, text);
    }
    for (int i = 0; i < reading->warning_count; i++)
        fprintf(stderr, "stele: note: %s\n", reading->warnings[i]);
}

static stele_status print_reading(const stele_reading *reading, bool as_json, stele_error *err)
{
    if (as_json) {
        json_auto_t *json = stele_reading_json(reading);
        if (!json) return stele_fail_memory(err);
        json_dumpf(json, stdout, JSON_INDENT(2));
        putchar('\n');
    } else {
        print_lines(reading);
    }
    if (!fflush(stdout) && !ferror(stdout)) return STELE_OK;
    return stele_fail(err, STELE_ERR_IO, NULL, "cannot write the reading: %s", g_strerror(errno));
}

stele_status stele_read_command(char **words, stele_error *err)
{
    static const char *const switches[] = {"json", NULL};
    stele_file file = {0};
    bool as_json = false;
    for (stele_flags flags = {.words = words, .switches = switches}; stele_flags_remain(&flags);) {
        stele_flag flag;
        if (stele_flags_next(&flags, &flag, err)) return err->status;
        if (g_str_equal(flag.name, "json") && g_str_equal(flag.value, "true"))
            as_json = true;
        else if (!file.path && (!*flag.name || g_str_equal(flag.name, "transcription")))
            file.path = flag.value;
        else
            return stele_flag_refuse(&flag, "read", err);
    }
    if (!file.path)
        return stele_fail(err, STELE_ERR_INPUT, "transcription",
                          "transcription is missing; usage: stele read TRANSCRIPTION");
    stele_reading reading;
    stele_status status = stele_reading_load(&reading, &file, err);
    if (!status) status = print_reading(&reading, as_json, err);
    stele_reading_release(&reading);
    return status;
}
