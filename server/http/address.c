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

/* The endpoint's size, or 0 unless the host is `localhost` or an address in numbers. */
static socklen_t find_endpoint(endpoint *found, const stele_address *address)
{
    in_port_t port = htons((uint16_t)address->port);
    if (address->host[0] == '[' && g_str_has_suffix(address->host, "]")) {
        g_autofree char *bare = g_strndup(address->host + 1, strlen(address->host) - 2);
        found->v6 = (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = port};
        return inet_pton(AF_INET6, bare, &found->v6.sin6_addr) == 1 ? sizeof found->v6 : 0;
    }
    found->v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = port};
    const char *host = g_ascii_strcasecmp(address->host, "localhost") ? address->host : "127.0.0.1";
    return inet_pton(AF_INET, host, &found->v4.sin_addr) == 1 ? sizeof found->v4 : 0;
}

bool stele_address_is_loopback(const stele_address *address)
{
    endpoint found;
    socklen_t size = find_endpoint(&found, address);
    if (size == sizeof found.v6) return IN6_IS_ADDR_LOOPBACK(&found.v6.sin6_addr);
    return size && ntohl(found.v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

stele_status stele_address_for_listening(stele_address *address, const char *text, stele_error *err)
{
    if (stele_address_parse(address, text) && address->port >= 0 &&
        find_endpoint(&(endpoint){0}, address))
        return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, "listen",
                      "listen takes ADDRESS:PORT, such as 127.0.0.1:8080, 0.0.0.0:8080 or "
                      "[::]:8080, not '%s'",
                      text);
}

stele_status stele_address_listen(int *fd, stele_address *address, stele_error *err)
{
    endpoint bound;
    socklen_t size = find_endpoint(&bound, address);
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
