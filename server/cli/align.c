/* `stele align`: where a reading's letters are, for a person to correct. */
#include <stdio.h>

#include "server/cli/commands.h"
#include "server/cli/order.h"

void stele_align_help(void)
{
    static const char *const options[] = {"text_part", "lines",    "letter_height",
                                          "damage",    "erasures", "glyphs",
                                          "seed",      "dilate",   "strict"};
    stele_print_usage(STELE_KIND_ALIGN);
    puts("Finds the reading's letters on the photograph, and writes their boxes as COCO. Correct\n"
         "the file, and give it to `stele restore` as --letters.\n");
    stele_print_inputs();
    puts("  -o, --output FILE\n      The letter boxes, as JSON\n"
         "  --report FILE\n      How each line fitted and what became of each letter, as JSON");
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        stele_print_option(stele_option_find(options[i]));
    puts("\nThe other options of `stele restore` are accepted too.");
}

stele_status stele_align_command(char **words, stele_error *err)
{
    return stele_order_command(STELE_KIND_ALIGN, words, err);
}
