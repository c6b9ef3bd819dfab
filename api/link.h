/* Signed links, /signed/TOKEN/PATH: for a time they stand in for a key, on one path and all
 * beneath it. The token is in the path, so that a viewer keeps it when it builds a tile's URL. */
#ifndef STELE_API_LINK_H
#define STELE_API_LINK_H

#include <stddef.h>
#include <stdint.h>

#include "api/values.h"

#define STELE_LINK_PREFIX "/signed/"

enum { STELE_LINK_SIGNATURE_SIZE = 33 };

typedef struct {
    char key[STELE_NAME_SIZE]; /* The name of the key that made it; empty for none. */
    int64_t expires;           /* Seconds since 1970. */
    const char *path;          /* What is asked for. */
    size_t covered;            /* How much of that was signed. */
    char signature[STELE_LINK_SIGNATURE_SIZE];
} stele_signed_link;

/* The link's whole path, which the caller frees with g_free. */
char *stele_link_sign(const char *key, const char *secret, int64_t expires, const char *path);

/* Borrows the text, which begins with the prefix. false if it is not shaped as a link. */
bool stele_link_parse(stele_signed_link *link, const char *text);

/* Whether `secret` signed a link that covers this path. Its time is the caller's to check. */
bool stele_link_is_genuine(const stele_signed_link *link, const char *secret);

#endif
