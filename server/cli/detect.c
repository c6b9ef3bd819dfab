/* `stele detect`: a proposed mask, for a person to correct. */
#include "server/cli/commands.h"
#include "server/cli/job/run.h"

static const stele_flag_rule rules[] = {
    {"image", .plain = true, .required = true},
    {"output", "FILE", "The mask, as PNG: white on the damage", .required = true},
    {"report", "FILE", .help = "The warnings, and how each line of the reading fitted, as JSON"},
    {"transcription",
     .help = "The reading, which adds its lost letters' places and protects its erasures"},
    {"letters", .help = "Letter boxes, as COCO, which help to place the reading"},
    {"mask", .help = "Propose nothing, and write this mask or selector as it is understood"},
    {.name = "face"},
    {.name = "mask_from"},
    {.name = "letter_height"},
    {.name = "text_part"},
    {.name = "lines"},
    {.name = "erasures"},
    {.name = "dilate"},
    {0},
};

static stele_status run(const GArray *flags, stele_error *err)
{
    return stele_job_command_run(STELE_KIND_DETECT, flags, err);
}

const stele_command stele_detect_command = {
    .name = "detect",
    .summary = "Propose a mask of a photograph's damage",
    .usage = "IMAGE -o MASK [FLAGS]",
    .about =
        "Proposes a mask of the scratches, worn patches, chips and holes on the written face.\n"
        "What is in doubt is left out. Correct the mask, and give it to `stele restore` as\n"
        "--mask.",
    .rules = rules,
    .add_rules = stele_order_accept_rules,
    .run = run,
};
