/* A command is a table of its flags and a function. The parser and `--help` walk that table, and
 * the man page and the shell's completion are made from `--help`. */
#ifndef STELE_SERVER_CLI_COMMAND_H
#define STELE_SERVER_CLI_COMMAND_H

#include <glib.h>

#include "server/cli/amounts.h"
#include "server/flags.h"

/* Help describes a row that is named for one of a job's inputs or options as their tables do,
 * except where the row has words of its own. */
typedef struct {
    const char *name;  /* With underscores. */
    const char *value; /* What help calls it, such as "FILE". */
    const char *help;
    const char *initial; /* Taken as given where the flag is not. */
    bool required, hidden;
    bool plain;   /* Plain arguments go to such rows, in order. Only the usage names them. */
    bool repeats; /* It takes all the plain arguments that are left. */
    stele_measure measure; /* Of an amount. */

    /* Where the value goes. Without one of these, the flag is handed to the command's function. */
    const char **text; /* Never empty. */
    bool *on;          /* A switch, which needs no value. */
    int64_t *amount;
    int64_t least, most;
} stele_flag_rule;

#define STELE_RULES(...) ((const stele_flag_rule[]){__VA_ARGS__, {0}})

typedef struct {
    const char *name;    /* One word or two. */
    const char *summary; /* NULL hides the command. */
    const char *usage;   /* What follows the name. */
    const char *about;
    const stele_flag_rule *rules; /* Ends with a row whose name is NULL. May be NULL. */
    /* Adds rows that follow from other tables, with stele_rules_add. May be NULL. */
    void (*add_rules)(GArray *rules);
    bool reads_environment; /* STELE_MAX_JSON stands in for --max-json, and so on. */

    /* `flags` has a stele_flag for each value that its rule gives no place to, in order. A command
     * does not print its own failure: main does that, and picks the exit status from it. */
    stele_status (*run)(const GArray *flags, stele_error *err);
} stele_command;

/* Unless an earlier row has that name. */
void stele_rules_add(GArray *rules, stele_flag_rule rule);

/* Reads the words that follow the command's name, which end in NULL, and runs it. */
stele_status stele_command_run(const stele_command *command, char **words, stele_error *err);

void stele_command_print_help(const stele_command *command);

/* The environment variable for a flag. For g_free. */
char *stele_flag_variable(const char *name);

#endif
