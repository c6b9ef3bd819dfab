/* `stele evaluate`: the metrics of any picture, whoever restored it. */
#include "server/cli/commands.h"
#include "server/cli/job/run.h"

static const stele_flag_rule rules[] = {
    {"image", .plain = true, .required = true},
    {"reference", .help = "The undamaged picture, for PSNR, SSIM and LPIPS"},
    {"reference_text", .help = "The true text; else Tesseract reads the reference"},
    {"mask", .help = "What was restored, for the masked metrics, seam and grain"},
    {"before", .help = "The unrestored picture, whose metrics become metrics_before"},
    {"transcription", .help = "The reading that guided the restoration, if one did"},
    {"output", "FILE", .help = "Write the metrics there instead"},
    {"report", "FILE", .help = "The metrics with warnings, hashes and versions, as JSON"},
    {"language", .help = "The Tesseract model for the text scores; chosen when absent"},
    {.name = "letter_height"},
    {.name = "dilate"},
    {.name = "precision"},
    {0},
};

static stele_status run(const GArray *flags, stele_error *err)
{
    return stele_job_command_run(STELE_KIND_EVALUATE, flags, err);
}

const stele_command stele_evaluate_command = {
    .name = "evaluate",
    .summary = "Score a picture against the truth",
    .usage = "IMAGE --reference TRUTH [FLAGS]",
    .about = "Prints a picture's metrics as JSON. One that cannot be taken is null.",
    .rules = rules,
    .add_rules = stele_order_accept_rules,
    .run = run,
};
