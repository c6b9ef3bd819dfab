/* Where the service listens. */
#ifndef STELE_SERVER_HTTP_ADDRESS_H
#define STELE_SERVER_HTTP_ADDRESS_H

#include <netinet/in.h>

#include "engine/error.h"

typedef struct {
    char host[INET6_ADDRSTRLEN + 2]; /* As in a URL, so IPv6 has its brackets. */
    int port;                        /* -1 where none was given. */
} stele_address;

/* Reads HOST or HOST:PORT. No name is looked up. */
bool stele_address_parse(stele_address *address, const char *text);

/* `localhost`, 127.0.0.0/8 or [::1]. */
bool stele_address_is_loopback(const stele_address *address);

/* Reads the value of --listen. */
stele_status stele_address_for_listening(stele_address *address, const char *text,
                                         stele_error *err);

/* On success the caller owns *fd, and a port of 0 has become the one that the kernel chose. */
stele_status stele_address_listen(int *fd, stele_address *address, stele_error *err);

#endif
