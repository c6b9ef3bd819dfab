/* `stele restore`: one photograph or many, here or on a server. */
#include <stdio.h>

#include "server/cli/batch/batch.h"
#include "server/cli/commands.h"
#include "server/cli/order.h"

void stele_restore_help(void)
{
    stele_print_usage(STELE_KIND_RESTORE);
    puts("Restores the masked pixels, and changes no others.\n\n"
         "IMAGE may be a folder, where stone.tif takes stone.mask.png and stone.xml from beside "
         "it, or\n"
         "a CSV manifest with a column for each input and option. Each output is then a folder. A "
         "batch\n"
         "carries on past a bad item, writes summary.csv, and resumes when it is run again.\n");
    stele_print_inputs();
    puts("  -o, --output FILE\n      The restored picture: .png, .tif or .jp2\n"
         "  --report FILE\n      What was done, as JSON\n"
         "  --marked FILE\n      The result with its restored parts tinted, as PNG\n"
         "  --used-mask FILE\n      The mask as it was understood, as PNG\n"
         "  --html FILE\n      The report with pictures and charts, as one page\n"
         "  --bag FILE\n      Inputs, outputs and reports as a zipped BagIt bag, with PREMIS\n"
         "  --server URL\n      Have this Stele service do the work, with the key in STELE_KEY\n"
         "  --priority, --deadline, --webhook, --collection\n      Passed on to that service\n"
         "  --parallel N\n      How many of a batch's items run at once (default: 1, or 4 with "
         "--server)");
    for (const stele_option *option = stele_option_table; option->name; option++)
        stele_print_option(option);
}

stele_status stele_restore_command(char **words, stele_error *err)
{
    if (stele_batch_is_asked(words)) return stele_batch_command(words, err);
    return stele_order_command(STELE_KIND_RESTORE, words, err);
}
