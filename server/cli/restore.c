/* `stele restore`: one photograph, in this process. */
#include <stdio.h>

#include "engine/restore.h"
#include "server/cli/commands.h"
#include "server/cli/console.h"
#include "server/cli/order.h"

void stele_restore_help(void)
{
    stele_print_usage(STELE_KIND_RESTORE);
    puts("Restores the masked pixels, and changes no others.\n");
    stele_print_inputs();
    puts("  -o, --output FILE\n      The restored picture: .png or .tif\n"
         "  --report FILE\n      What was done, as JSON\n"
         "  --marked FILE\n      The result with its restored parts tinted, as PNG\n"
         "  --used-mask FILE\n      The mask as it was understood, as PNG");
    for (const stele_option *option = stele_option_table; option->name; option++)
        stele_print_option(option);
}

static stele_status carry_out(const stele_cli_order *order, stele_error *err)
{
    stele_engine *engine = NULL;
    stele_findings *findings = NULL;
    stele_console console;
    stele_watch watch = stele_console_start(&console);
    stele_status status = stele_engine_open(&engine, 0, err);
    if (!status)
        status = stele_restore(&findings, engine, &order->request, &order->outputs, &watch, err);
    if (!status) status = stele_order_report(order, findings, err);
    stele_console_finish(&console);
    if (!status) stele_print_warnings(findings);
    stele_findings_free(findings);
    stele_engine_close(engine);
    return status;
}

stele_status stele_restore_command(char **words, stele_error *err)
{
    stele_cli_order order;
    stele_status status = stele_order_read(&order, STELE_KIND_RESTORE, words, err);
    if (!status) status = carry_out(&order, err);
    stele_order_release(&order);
    return status;
}
