/* A job's end, as Standard Webhooks sends and signs it. Each result is for g_free. */
#ifndef STELE_API_WEBHOOK_H
#define STELE_API_WEBHOOK_H

#include <jansson.h>
#include <stdint.h>

#define STELE_WEBHOOK_SECRET_PREFIX "whsec_"

/* `ended` is in microseconds since 1970. Takes `job`. */
char *stele_webhook_body(const char *status, int64_t ended, json_t *job);

/* The header's value. `sent` is in seconds since 1970. */
char *stele_webhook_signature(const char *secret, const char *id, int64_t sent, const char *body);

#endif
