/* A file that appears under its name only when it is whole. */
#ifndef STELE_ENGINE_STAGED_H
#define STELE_ENGINE_STAGED_H

#include <stddef.h>

#include "engine/error.h"

/* All zero is a file that was never opened: committing and discarding it do nothing. */
typedef struct {
    int fd; /* Write here, and leave it open. */
    char *path, *temporary;
    const char *role;
    bool committed;
} stele_staged;

/* Creates a hidden file beside `path`. `role` is static, and names the file in errors. */
stele_status stele_staged_open(stele_staged *file, const char *path, const char *role,
                               stele_error *err);

stele_status stele_staged_write(const stele_staged *file, const void *bytes, size_t size,
                                stele_error *err);

/* Syncs the file and renames it into place. */
stele_status stele_staged_commit(stele_staged *file, stele_error *err);

/* Removes a committed file, as when another that belongs with it has failed. */
void stele_staged_withdraw(const stele_staged *file);

/* Removes the file unless it was committed, and leaves *file all zero. Always call it. */
void stele_staged_discard(stele_staged *file);

/* All of the above, for a file that is in memory. */
stele_status stele_staged_save(const char *path, const char *role, const void *bytes, size_t size,
                               stele_error *err);

/* Describes a write that failed with this errno. */
stele_status stele_staged_fail(const stele_staged *file, int code, stele_error *err);

#endif
