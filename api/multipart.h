/* A streaming parser of multipart/form-data (RFC 7578), whose memory does not follow the body. */
#ifndef STELE_API_MULTIPART_H
#define STELE_API_MULTIPART_H

#include <stddef.h>

#include "engine/error.h"

/* Each part gives one `begin`, any number of `data` and one `end`. A failure stops the parser. */
typedef struct {
    /* filename is NULL for a plain field. Both are as sent, so perhaps not UTF-8. */
    stele_status (*begin)(void *context, const char *name, const char *filename, stele_error *);
    stele_status (*data)(void *context, const char *bytes, size_t size, stele_error *);
    stele_status (*end)(void *context, stele_error *);
    void *context;
} stele_multipart_sink;

typedef struct stele_multipart stele_multipart;

/* On success the caller owns *out; on failure it is NULL. */
stele_status stele_multipart_open(stele_multipart **out, const char *content_type,
                                  stele_multipart_sink sink, stele_error *err);

/* Takes the body in pieces of any size. After a failure, only close the parser. */
stele_status stele_multipart_feed(stele_multipart *parser, const char *bytes, size_t size,
                                  stele_error *err);

/* Fails if the body stopped short of its closing boundary. */
stele_status stele_multipart_finish(const stele_multipart *parser, stele_error *err);

/* Accepts NULL. */
void stele_multipart_close(stele_multipart *parser);

#endif
