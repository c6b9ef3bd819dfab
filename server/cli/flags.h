/* Walks a command's words: `--name value`, `--name=value`, `-o value` and plain arguments.
 *
 *     stele_flags flags = {.words = words};
 *     while (stele_flags_remain(&flags)) {
 *         stele_flag flag;
 *         if (stele_flags_next(&flags, &flag, err)) return err->status;
 *         ...
 *     }
 */
#ifndef STELE_SERVER_CLI_FLAGS_H
#define STELE_SERVER_CLI_FLAGS_H

#include <stdbool.h>

#include "engine/error.h"

typedef struct {
    char **words;                /* Ends in NULL. */
    const char *const *switches; /* Names that take no value, ending in NULL; may be NULL. */
    bool past_flags;             /* After `--`, every word is a plain argument. */
} stele_flags;

typedef struct {
    /* With underscores: `--max-seconds` is "max_seconds", and `-o` is "output".
     * Empty for a plain argument. */
    char name[64];
    const char *value; /* Borrowed from the words. A switch alone has the value "true". */
} stele_flag;

bool stele_flags_remain(stele_flags *flags);

/* Call only while stele_flags_remain. */
stele_status stele_flags_next(stele_flags *flags, stele_flag *flag, stele_error *err);

/* Fails, for a flag or argument that `command` does not take. */
stele_status stele_flag_refuse(const stele_flag *flag, const char *command, stele_error *err);

#endif
