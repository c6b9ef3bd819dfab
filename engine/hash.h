/* SHA-256, written as sha256sum writes it. */
#ifndef STELE_ENGINE_HASH_H
#define STELE_ENGINE_HASH_H

#include <sys/types.h>

#include "engine/error.h"

enum { STELE_HASH_SIZE = 65 }; /* 64 hex digits and a NUL. */

typedef struct stele_hash stele_hash;

/* The caller owns the result. NULL when memory ran out. */
stele_hash *stele_hash_new(void);

void stele_hash_add(stele_hash *hash, const void *bytes, size_t size);

/* Adds a file's bytes from *offset up to `end`, or to its own end if that comes first, and moves
 * *offset there. false, with errno set, if they cannot be read. */
bool stele_hash_add_file(stele_hash *hash, int fd, off_t *offset, off_t end);

/* Nothing may be added afterwards. */
void stele_hash_finish(stele_hash *hash, char hex[STELE_HASH_SIZE]);

/* Accepts NULL. */
void stele_hash_free(stele_hash *hash);

/* Of what is all in memory. Far faster than GLib's, where the processor has SHA instructions. */
stele_status stele_hash_bytes(char hex[STELE_HASH_SIZE], const void *bytes, size_t size,
                              stele_error *err);

/* `input` names the file in an error, and may be NULL. */
stele_status stele_hash_file(char hex[STELE_HASH_SIZE], const char *path, const char *input,
                             stele_error *err);

#endif
