/* Making, syncing and removing folders. */
#ifndef STELE_SERVER_STORAGE_PATHS_H
#define STELE_SERVER_STORAGE_PATHS_H

#include "engine/error.h"

/* As `mkdir -p`, but each new folder is its user's alone, and survives a power cut. */
stele_status stele_path_make(const char *path, stele_error *err);

/* Puts a file's bytes, or a folder's names, on disk. */
stele_status stele_path_sync(const char *path, stele_error *err);

/* Removes all that a folder holds. Follows no link. */
void stele_path_empty(const char *path);

/* Removes the folder too, and frees path. Accepts NULL. */
void stele_path_remove(char *path);

#endif
