/* `stele detect`: a proposed mask, for a person to correct. */
#include <stdio.h>

#include "server/cli/commands.h"
#include "server/cli/order.h"

void stele_detect_help(void)
{
    static const char *const options[] = {"mask_from", "letter_height", "text_part",
                                          "lines",     "erasures",      "dilate"};
    stele_print_usage(STELE_KIND_DETECT);
    puts("Proposes a mask of the scratches, worn patches, chips and holes on the written face. "
         "What\n"
         "is in doubt is left out. Correct the mask, and give it to `stele restore` as --mask.\n\n"
         "  --transcription FILE\n"
         "      The reading, which adds its lost letters' places and protects its erasures\n"
         "  --letters FILE\n      Letter boxes, as COCO, which help to place the reading\n"
         "  --face FILE\n      Light where the written face is; found when absent\n"
         "  --mask FILE\n      Propose nothing, and write this mask or selector as it is "
         "understood\n"
         "  -o, --output FILE\n      The mask, as PNG: white on the damage\n"
         "  --report FILE\n      The warnings, and how each line of the reading fitted, as JSON");
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        stele_print_option(stele_option_find(options[i]));
}

stele_status stele_detect_command(char **words, stele_error *err)
{
    return stele_order_command(STELE_KIND_DETECT, words, err);
}
