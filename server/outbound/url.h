/* The parts of a URL as libcurl reads them, since it is libcurl that will connect. The caller frees
 * each with g_free. All are NULL unless the URL is http or https. */
#ifndef STELE_SERVER_OUTBOUND_URL_H
#define STELE_SERVER_OUTBOUND_URL_H

/* In lower case, and without brackets. */
char *stele_url_host(const char *url);

/* Scheme, host and port, which hold no secret. */
char *stele_url_origin(const char *url);

/* Decoded. */
char *stele_url_path(const char *url);

#endif
