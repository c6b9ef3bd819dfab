/* What an operator may set about the HTTP server, each declared once. */
#ifndef STELE_SERVER_HTTP_SETTINGS_H
#define STELE_SERVER_HTTP_SETTINGS_H

#include <stdint.h>

#include "engine/error.h"

/* Text is borrowed, and NULL where it is not set. */
typedef struct {
    const char *tls_certificate, *tls_key; /* Paths. */
    const char *allow_origins, *public_url;
    int64_t max_upload, max_json; /* Bytes. */
    int64_t max_connections, max_client_connections;
    int64_t timeout; /* Microseconds. */
} stele_http_settings;

stele_status stele_http_settings_check(const stele_http_settings *settings, stele_error *err);

/* Whether allow_origins lists it, with commas or blanks between, in any case. */
bool stele_http_settings_list(const stele_http_settings *settings, const char *origin);

#endif
