/* `stele align`: where a reading's letters are, for a person to correct. */
#include "server/cli/commands.h"
#include "server/cli/job/run.h"

static const stele_flag_rule rules[] = {
    {"image", .plain = true, .required = true},
    {"output", "FILE", "The letter boxes, as JSON", .required = true},
    {"report", "FILE", .help = "How each line fitted and what became of each letter, as JSON"},
    {.name = "transcription"},
    {.name = "mask"},
    {.name = "face"},
    {.name = "exemplar"},
    {.name = "letters"},
    {.name = "exemplar_letters"},
    {.name = "text_part"},
    {.name = "lines"},
    {.name = "letter_height"},
    {.name = "damage"},
    {.name = "erasures"},
    {.name = "glyphs"},
    {.name = "seed"},
    {.name = "dilate"},
    {.name = "strict"},
    {0},
};

static stele_status run(const GArray *flags, stele_error *err)
{
    return stele_job_command_run(STELE_KIND_ALIGN, flags, err);
}

const stele_command stele_align_command = {
    .name = "align",
    .summary = "Find a reading's letters on a photograph",
    .usage = "IMAGE --transcription FILE -o LETTERS.json [FLAGS]",
    .about = "Finds the reading's letters on the photograph, and writes their boxes as COCO.\n"
             "Correct the file, and give it to `stele restore` as --letters. The other flags of\n"
             "that command are accepted too.",
    .rules = rules,
    .add_rules = stele_order_accept_rules,
    .run = run,
};
