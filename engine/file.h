/* A file that a job reads. */
#ifndef STELE_ENGINE_FILE_H
#define STELE_ENGINE_FILE_H

typedef struct {
    const char *path;
    const char *name; /* What the user calls it, in valid UTF-8. Never used as a path. */
} stele_file;

#endif
