/* `stele read`: what Stele makes of a transcription. */
#include <stdio.h>

#include "api/reading.h"
#include "server/cli/commands.h"
#include "server/cli/console.h"

static stele_file file;
static bool as_json;

static const stele_flag_rule rules[] = {
    {"transcription", .plain = true, .required = true, .text = &file.path},
    {"json", .help = "Every sign with its states, as JSON", .on = &as_json},
    {0},
};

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
        stele_console_say("note: %s", reading->warnings[i]);
}

static stele_status run(const GArray *, stele_error *err)
{
    stele_reading reading;
    stele_status status = stele_reading_load(&reading, &file, err);
    if (!status && as_json)
        status = stele_console_print_json(stele_reading_json(&reading), err);
    else if (!status)
        print_lines(&reading);
    stele_reading_release(&reading);
    return status;
}

const stele_command stele_read_command = {
    .name = "read",
    .summary = "Show how a transcription is understood",
    .usage = "TRANSCRIPTION [--json]",
    .about =
        "Prints each line of a Leiden, Leiden+ or EpiDoc reading as it stands on the object:\n\n"
        "  [AB]  lost         [AB?]  lost, and doubtful   A\u0323   unclear     〚AB〛  erased\n"
        "  \\AB/  off the line A\u0361B     ligature             •   a symbol    (vac.)  blank\n"
        "  [.3]  3 letters lost, [---] some               +++ 3 illegible, +? some",
    .rules = rules,
    .run = run,
};
