/* What all of Stele's requests to other servers have in common. */
#ifndef STELE_SERVER_TRANSFERS_H
#define STELE_SERVER_TRANSFERS_H

#include <curl/curl.h>

/* A handle for HTTP and HTTPS only, which any one thread may use. It trusts the certificates in
 * CURL_CA_BUNDLE, where that is set. NULL without memory; else for curl_easy_cleanup. */
CURL *stele_curl_new(void);

/* Makes it as new, but keeps its connections. */
void stele_curl_reset(CURL *curl);

/* The last reply's status, or 0 if there was none. */
long stele_curl_status(CURL *curl);

/* Borrowed; empty when absent. `hop` counts redirects from 0, and -1 is the last reply. */
const char *stele_curl_header(CURL *curl, const char *name, int hop);

#endif
