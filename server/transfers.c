#include "server/transfers.h"

#include <stdlib.h>

#include "engine/version.h"

enum { CONNECT_SECONDS = 10 };

CURL *stele_curl_new(void)
{
    CURL *curl = curl_easy_init();
    if (curl) stele_curl_reset(curl);
    return curl;
}

void stele_curl_reset(CURL *curl)
{
    curl_easy_reset(curl);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "stele/" STELE_VERSION);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    const char *authorities = getenv("CURL_CA_BUNDLE");
    if (authorities && *authorities) curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
}

long stele_curl_status(CURL *curl)
{
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

const char *stele_curl_header(CURL *curl, const char *name, int hop)
{
    struct curl_header *header = NULL;
    return curl_easy_header(curl, name, 0, CURLH_HEADER, hop, &header) ? "" : header->value;
}
