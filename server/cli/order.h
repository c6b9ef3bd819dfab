/* What the commands that run a job share: their flags, and the telling of their findings. */
#ifndef STELE_SERVER_CLI_ORDER_H
#define STELE_SERVER_CLI_ORDER_H

#include <glib.h>

#include "engine/request.h"
#include "server/cli/flags.h"

typedef struct {
    stele_kind kind;
    stele_request request;
    stele_outputs outputs; /* `picture` is the result, of whatever kind. */
    const char *report, *html, *bag;
    const char *server;     /* NULL to work in this process. */
    GPtrArray *queue_flags; /* Of stele_flag: the options that only a service knows. */
    stele_file *exemplars;
    GPtrArray *names; /* Owns the inputs' names. */
} stele_cli_order;

/* An order with no flags yet. Always release it. */
void stele_order_init(stele_cli_order *order, stele_kind kind);
void stele_order_release(stele_cli_order *order);

/* A walk over the words of such a command. */
stele_flags stele_order_flags(char **words);

/* Whether a name is an input's or an option's. */
bool stele_order_is_setting(const char *name);

/* Borrows the flag's value. */
stele_status stele_order_take(stele_cli_order *order, const stele_flag *flag, stele_error *err);

/* The whole of such a command: reads the order, and carries it out here or on a server. */
stele_status stele_order_command(stele_kind kind, char **words, stele_error *err);

/* Parts of `--help`. */
void stele_print_usage(stele_kind kind);
void stele_print_inputs(void);
void stele_print_option(const stele_option *option);

#endif
