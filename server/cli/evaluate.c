/* `stele evaluate`: the metrics of any picture, whoever restored it. */
#include <stdio.h>

#include "server/cli/commands.h"
#include "server/cli/order.h"

void stele_evaluate_help(void)
{
    static const char *const options[] = {"language", "letter_height", "dilate", "precision"};
    stele_print_usage(STELE_KIND_EVALUATE);
    puts("Prints a picture's metrics as JSON. One that cannot be taken is null.\n\n"
         "  --reference FILE\n      The undamaged picture, for PSNR, SSIM and LPIPS\n"
         "  --reference-text FILE\n      The true text; else Tesseract reads the reference\n"
         "  --mask FILE\n      What was restored, for the masked metrics, seam and grain\n"
         "  --before FILE\n      The unrestored picture, whose metrics become metrics_before\n"
         "  --transcription FILE\n      The reading that guided the restoration, if one did\n"
         "  -o, --output FILE\n      Write the metrics there instead\n"
         "  --report FILE\n      The metrics with warnings, hashes and versions, as JSON");
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        stele_print_option(stele_option_find(options[i]));
}

stele_status stele_evaluate_command(char **words, stele_error *err)
{
    return stele_order_command(STELE_KIND_EVALUATE, words, err);
}
