/* A folder of the running test's own, made on first use and removed when the test passes. */
#ifndef STELE_TESTS_SUPPORT_SCRATCH_H
#define STELE_TESTS_SUPPORT_SCRATCH_H

#include <stddef.h>

/* An absolute path inside it, or the folder itself for "". Valid until the test ends. */
const char *scratch_path(const char *name);

/* Writes a file there, with any folders in `name`, and returns its path. */
const char *scratch_write(const char *name, const void *bytes, size_t size);

/* Any file's bytes and then a NUL, valid until the test ends. size may be NULL. */
const char *read_file(const char *path, size_t *size);

bool file_holds(const char *path, const char *text);

/* How many names a folder holds, hidden ones too; 0 if there is no such folder. */
int count_files(const char *path);

/* Takes memory from GLib's allocator, and holds it until the test ends. */
void *keep(void *memory);

#endif
