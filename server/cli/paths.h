/* Names of files, as users give them. */
#ifndef STELE_SERVER_CLI_PATHS_H
#define STELE_SERVER_CLI_PATHS_H

/* A file's name without its folder and extension. For g_free. */
char *stele_path_stem(const char *path);

/* The same for all spellings of a name that a file system may take as one. For g_free. */
char *stele_name_fold(const char *name);

/* `extensions` are in lower case, with spaces between. */
bool stele_path_ends(const char *path, const char *extensions);

/* Whether both exist, and are one file or folder. Accepts NULL. */
bool stele_same_file(const char *a, const char *b);

/* The same, but also where neither exists yet. */
bool stele_same_place(const char *a, const char *b);

/* The service's: `chosen`, or for NULL the usual one, which is static. */
const char *stele_data_folder(const char *chosen);

#endif
