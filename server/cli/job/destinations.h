/* The files that a command can write, checked before the work begins. */
#ifndef STELE_SERVER_CLI_JOB_DESTINATIONS_H
#define STELE_SERVER_CLI_JOB_DESTINATIONS_H

#include "server/cli/job/order.h"

typedef struct {
    const char *flag;
    size_t offset;      /* Of its path in a stele_cli_order. */
    const char *route;  /* Where a service has it, under its job's path. */
    const char *suffix; /* Follows an item's name in a batch. */
    const char *help;   /* As `stele restore` has it, which alone takes them all. */
} stele_destination;

/* The result comes first, and the report second. Ends with a row whose flag is NULL. */
extern const stele_destination stele_destination_table[];
enum { STELE_DESTINATION_RESULT, STELE_DESTINATION_REPORT };

/* NULL for an unknown flag. */
const stele_destination *stele_destination_find(const char *flag);

/* NULL where the order does not ask for it. */
static inline const char *stele_destination_path(const stele_destination *destination,
                                                 const stele_cli_order *order)
{
    return G_STRUCT_MEMBER(const char *, order, destination->offset);
}

/* Refuses a path that cannot be written. `role` is static, and names it in the error. */
stele_status stele_destination_try(const char *path, const char *role, stele_error *err);

/* Tries each, and refuses one that is an input or another output, or whose extension
 * promises another format. Sets a restoration's format from the picture's extension. */
stele_status stele_destinations_check(stele_cli_order *order, stele_error *err);

#endif
