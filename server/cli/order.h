/* What the commands that run a job share: their flags, and the telling of their findings. */
#ifndef STELE_SERVER_CLI_ORDER_H
#define STELE_SERVER_CLI_ORDER_H

#include <glib.h>

#include "engine/findings.h"
#include "engine/request.h"

typedef struct {
    stele_request request;
    stele_outputs outputs; /* For an alignment, `picture` is the file of boxes. */
    const char *report;
    stele_file *exemplars;
    GPtrArray *names; /* Owns the inputs' names. */
} stele_cli_order;

/* Borrows the words. Always release *order. */
stele_status stele_order_read(stele_cli_order *order, stele_kind kind, char **words,
                              stele_error *err);
void stele_order_release(stele_cli_order *order);

/* The whole of such a command: reads the order, and carries it out in this process. */
stele_status stele_order_command(stele_kind kind, char **words, stele_error *err);

/* Parts of `--help`. */
void stele_print_usage(stele_kind kind);
void stele_print_inputs(void);
void stele_print_option(const stele_option *option);

#endif
