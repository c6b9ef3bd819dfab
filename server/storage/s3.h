/* Objects in an S3 bucket. Any thread may call. STELE_ERR_UNAVAILABLE may pass; STELE_ERR_ABSENT
 * means that there is no such object. Names need no escaping. */
#ifndef STELE_SERVER_STORAGE_S3_H
#define STELE_SERVER_STORAGE_S3_H

#include "engine/error.h"

enum { STELE_S3_DELETE_SECONDS = 10 }; /* The most that one deletion takes. */

typedef struct stele_s3 stele_s3;

/* `url` is s3://BUCKET or s3://BUCKET/PREFIX; the rest comes from the AWS_* variables. Sends
 * nothing. On success the caller owns *out; on failure it is NULL. */
stele_status stele_s3_open(stele_s3 **out, const char *url, stele_error *err);

/* Accepts NULL. */
void stele_s3_close(stele_s3 *s3);

/* The server checks the bytes against `hash`. */
stele_status stele_s3_put(stele_s3 *s3, const char *name, const char *path, const char *hash,
                          stele_error *err);

stele_status stele_s3_get(stele_s3 *s3, const char *name, const char *path, stele_error *err);

stele_status stele_s3_delete(stele_s3 *s3, const char *name, stele_error *err);

#endif
