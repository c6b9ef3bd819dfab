/* The files of web/, Leaflet and the sample, which the build puts into the program. */
#ifndef STELE_API_WEB_H
#define STELE_API_WEB_H

#include <stddef.h>

typedef struct {
    const char *name; /* Its path below /web/. */
    const char *media_type;
    const unsigned char *bytes;
    size_t size;
} stele_web_file;

/* Written by scripts/embed.sh. Ends with a row whose name is NULL. */
extern const stele_web_file stele_web_files[];

#endif
