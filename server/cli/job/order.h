/* A job as the command line asks for it: its inputs, options and outputs, and where to run it. */
#ifndef STELE_SERVER_CLI_JOB_ORDER_H
#define STELE_SERVER_CLI_JOB_ORDER_H

#include <glib.h>

#include "engine/request.h"
#include "server/cli/command.h"

typedef struct {
    stele_kind kind;
    stele_request request;
    stele_outputs outputs; /* `picture` is the result, of whatever kind. */
    const char *report, *html, *bag;
    const char *server;  /* NULL to work in this process. */
    GArray *queue_flags; /* Of stele_flag: the options that only a service knows. */
    stele_file *exemplars;
    GPtrArray *strings; /* Those of the inputs' that are not borrowed. */
} stele_cli_order;

/* For a command's `add_rules`. The first lists all that a restoration takes; the second accepts
 * its inputs and options, and leaves them out of help. */
void stele_order_list_rules(GArray *rules);
void stele_order_accept_rules(GArray *rules);

/* An order with no flags yet. Always release it. */
void stele_order_init(stele_cli_order *order, stele_kind kind);
void stele_order_release(stele_cli_order *order);

/* Borrows the value. */
stele_status stele_order_set(stele_cli_order *order, const char *name, const char *value,
                             stele_error *err);

/* An order with an array of stele_flag set. Always release it. */
stele_status stele_order_read(stele_cli_order *order, stele_kind kind, const GArray *flags,
                              stele_error *err);

bool stele_order_has(const stele_cli_order *order, const stele_input *input);

/* Whether a name is an input's or an option's. */
bool stele_order_is_setting(const char *name);

#endif
