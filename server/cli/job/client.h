/* HTTP requests to a Stele service, whose replies go to files. */
#ifndef STELE_SERVER_CLI_JOB_CLIENT_H
#define STELE_SERVER_CLI_JOB_CLIENT_H

#include <curl/curl.h>

#include "engine/watch.h"

typedef struct {
    CURL *curl;
    char *base; /* The service's URL, with no slash at its end. */
    const stele_watch *watch;
} stele_client;

/* Borrows the watch. Always close the client. */
stele_status stele_client_open(stele_client *client, const char *url, const stele_watch *watch,
                               stele_error *err);
void stele_client_close(stele_client *client);

/* POSTs the form, or without one GETs, and leaves the reply's body in the file. A refusal becomes
 * the error that it describes. Waits for a service that is full, and briefly for one that went
 * away. */
stele_status stele_client_ask(stele_client *client, const char *path, curl_mime *form, int fd,
                              stele_error *err);

#endif
