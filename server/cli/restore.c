/* `stele restore`: one photograph, in this process. */
#include <stdio.h>

#include "server/cli/commands.h"
#include "server/cli/order.h"

void stele_restore_help(void)
{
    stele_print_usage(STELE_KIND_RESTORE);
    puts("Restores the masked pixels, and changes no others.\n");
    stele_print_inputs();
    puts("  -o, --output FILE\n      The restored picture: .png or .tif\n"
         "  --report FILE\n      What was done, as JSON\n"
         "  --marked FILE\n      The result with its restored parts tinted, as PNG\n"
         "  --used-mask FILE\n      The mask as it was understood, as PNG\n"
         "  --server URL\n      Have this Stele service do the work, with the key in STELE_KEY");
    for (const stele_option *option = stele_option_table; option->name; option++)
        stele_print_option(option);
}

stele_status stele_restore_command(char **words, stele_error *err)
{
    return stele_order_command(STELE_KIND_RESTORE, words, err);
}
