#include "server/outbound/call.h"

#include <glib.h>
#include <netdb.h>

/* Here the address is the one that will be used, so no later answer from DNS can change it. */
static curl_socket_t open_socket(void *context, curlsocktype, struct curl_sockaddr *to)
{
    stele_call *call = context;
    char address[NI_MAXHOST];
    if (getnameinfo(&to->addr, to->addrlen, address, sizeof address, NULL, 0, NI_NUMERICHOST) !=
            0 ||
        !stele_allowlist_admits(call->allowlist, address)) {
        call->refused = true;
        return CURL_SOCKET_BAD;
    }
    call->connected = true;
    return socket(to->family, to->socktype | SOCK_CLOEXEC, to->protocol);
}

stele_status stele_call_open(stele_call *call, const stele_allowlist *allowlist, const char *url,
                             const char *input, stele_error *err)
{
    *call = (stele_call){.curl = stele_curl_new(), .allowlist = allowlist};
    if (!call->curl) return stele_fail_memory(err);
    CURL *curl = call->curl;
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROXY, ""); /* Or the address checked would be the proxy's. */
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETDATA, call);
    return stele_allowlist_check_url(allowlist, url, input, err);
}

void stele_call_close(stele_call *call)
{
    curl_easy_cleanup(call->curl);
    curl_slist_free_all(call->headers);
}

void stele_call_header(stele_call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    call->headers = curl_slist_append(call->headers, g_strdelimit(line, "\r\n", ' '));
    curl_easy_setopt(call->curl, CURLOPT_HTTPHEADER, call->headers);
}

const char *stele_call_failure(const stele_call *call, CURLcode code)
{
    if (code == CURLE_COULDNT_CONNECT && call->refused && !call->connected)
        return "its host has a private address, which the operator has not allowed with "
               "--allow-hosts";
    return curl_easy_strerror(code);
}
