#include "server/http/address.h"

#include <arpa/inet.h>
#include <errno.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} endpoint;

bool stele_address_parse(stele_address *address, const char *text)
{
    const char *bracket = text[0] == '[' ? strchr(text, ']') : NULL;
    size_t length = bracket ? (size_t)(bracket + 1 - text) : strcspn(text, ":");
    if (length >= sizeof address->host) return false;
    g_strlcpy(address->host, text, length + 1);
    address->port = -1;
    if (!text[length]) return true;

    guint64 port = 0;
    if (text[length] != ':' ||
        !g_ascii_string_to_unsigned(text + length + 1, 10, 0, G_MAXUINT16, &port, NULL))
        return false;
    address->port = (int)port;
    return true;
}

/* The endpoint's size, or 0 if the address is not loopback. */
static socklen_t find_loopback(endpoint *found, const stele_address *address)
{
    in_port_t port = htons((uint16_t)address->port);
    if (g_str_equal(address->host, "[::1]")) {
        found->v6 = (struct sockaddr_in6){AF_INET6, port, .sin6_addr = in6addr_loopback};
        return sizeof found->v6;
    }
    found->v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = port};
    const char *host = g_ascii_strcasecmp(address->host, "localhost") ? address->host : "127.0.0.1";
    bool loopback = inet_pton(AF_INET, host, &found->v4.sin_addr) == 1 &&
                    ntohl(found->v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return loopback ? sizeof found->v4 : 0;
}

bool stele_address_is_loopback(const stele_address *address)
{
    endpoint unused;
    return find_loopback(&unused, address);
}

stele_status stele_address_for_listening(stele_address *address, const char *text, stele_error *err)
{
    if (!stele_address_parse(address, text) || address->port < 0)
        return stele_fail(err, STELE_ERR_OPTION, "listen",
                          "listen takes HOST:PORT, such as 127.0.0.1:8080, not '%s'", text);
    if (stele_address_is_loopback(address)) return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, "listen",
                      "%s is not a loopback address. The service has no keys, so anyone who "
                      "reached it could read and delete every job; use 127.0.0.1 or [::1], and "
                      "an SSH tunnel from other machines",
                      text);
}

stele_status stele_address_listen(int *fd, stele_address *address, stele_error *err)
{
    endpoint bound;
    socklen_t size = find_loopback(&bound, address);
    *fd = socket(bound.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (*fd >= 0 && !setsockopt(*fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) &&
        !bind(*fd, &bound.any, size) && !listen(*fd, SOMAXCONN) &&
        !getsockname(*fd, &bound.any, &size)) {
        address->port = ntohs(size == sizeof bound.v6 ? bound.v6.sin6_port : bound.v4.sin_port);
        return STELE_OK;
    }
    stele_fail(err, STELE_ERR_IO, NULL, "cannot listen on %s:%d: %s; choose another with --listen",
               address->host, address->port, g_strerror(errno));
    if (*fd >= 0) close(*fd);
    return STELE_ERR_IO;
}
