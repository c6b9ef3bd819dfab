/* Walks a command's words: `--name value`, `--name=value`, `-o value` and plain arguments.
 *
 *     stele_flags flags = {.words = words};
 *     while (stele_flags_remain(&flags)) {
 *         stele_flag flag;
 *         if (stele_flags_next(&flags, &flag, err)) return err->status;
 *         ...
 *     }
 */
#ifndef STELE_SERVER_FLAGS_H
#define STELE_SERVER_FLAGS_H

#include <glib.h>

#include "engine/error.h"

typedef struct {
    char **words;                /* Ends in NULL. */
    const char *const *switches; /* Those beside a job's own, ending in NULL; may be NULL. */
    bool past_flags;             /* After `--`, every word is a plain argument. */
} stele_flags;

typedef struct {
    /* With underscores: `--max-seconds` is "max_seconds", and `-o` is "output".
     * Empty for a plain argument. */
    char name[64];
    const char *value; /* Borrowed from the words. A switch alone has the value "true". */
} stele_flag;

bool stele_flags_remain(stele_flags *flags);

/* Call only while stele_flags_remain. A flag that lacks its value still gets its name. */
stele_status stele_flags_next(stele_flags *flags, stele_flag *flag, stele_error *err);

#define STELE_EACH_FLAG(flag, flags)                                                               \
    for (unsigned flag##_at = 0;                                                                   \
         flag##_at < (flags)->len && ((flag) = &g_array_index(flags, stele_flag, flag##_at));      \
         flag##_at++)

/* An empty array of stele_flag, which the caller owns. It borrows the values that are added. */
GArray *stele_flags_new(void);
void stele_flags_add(GArray *flags, const char *name, const char *value);

/* The last value of that name in an array of stele_flag, or NULL. */
const char *stele_flags_find(const GArray *flags, const char *name);

#endif
