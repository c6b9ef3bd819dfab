#include "server/http/router.h"

#include <string.h>

#include "server/http/reply.h"

/* `parameters` may be NULL. */
static bool matches(const char *pattern, const char *path, GHashTable *parameters)
{
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++) return false;
            continue;
        }
        const char *after = strchr(pattern, '}') + 1;
        size_t length = g_str_equal(pattern, "{path}") ? strlen(path)
                                                       : strcspn(path, (char[]){'/', *after, '\0'});
        if (!length) return false;
        if (parameters)
            g_hash_table_insert(parameters, g_strndup(pattern + 1, after - pattern - 2),
                                g_strndup(path, length));
        pattern = after;
        path += length;
    }
    return !*path;
}

const stele_route *stele_route_find_object(stele_exchange *exchange, const char *path)
{
    for (const stele_route *route = exchange->service->routes; route->method; route++) {
        if (route->audience != STELE_OWN_JOB && route->audience != STELE_OWN_FILE) continue;
        g_autofree char *root = g_strndup(route->path, strcspn(route->path, "}") + 1);
        g_autofree char *beneath = g_strconcat(root, "/{path}", NULL);
        if (g_str_equal(route->method, "GET") && (matches(root, path, exchange->parameters) ||
                                                  matches(beneath, path, exchange->parameters)))
            return route;
    }
    return NULL;
}

void stele_route_find(stele_exchange *exchange)
{
    const char *method = exchange->method, *path = exchange->path;
    const char *wanted = g_str_equal(method, "HEAD") ? "GET" : method;
    g_autoptr(GString) allowed = g_string_new(NULL);
    /* Parameters reach SQL and JSON, which take only UTF-8. */
    bool is_text = g_utf8_validate(path, -1, NULL);
    for (const stele_route *route = exchange->service->routes; is_text && route->method; route++) {
        if (!matches(route->path, path, NULL)) continue;
        if (g_str_equal(route->method, wanted)) {
            exchange->route = route;
            exchange->parameters = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
            matches(route->path, path, exchange->parameters);
            return;
        }
        g_string_append_printf(allowed, "%s%s%s", allowed->len ? ", " : "", route->method,
                               g_str_equal(route->method, "GET") ? ", HEAD" : "");
    }
    if (!allowed->len) {
        stele_reply_refusal(exchange, MHD_HTTP_NOT_FOUND,
                            "nothing is at this path; /openapi.yaml lists the routes");
        return;
    }
    g_autofree char *detail = g_strdup_printf("%s takes %s", path, allowed->str);
    stele_reply_refusal(exchange, MHD_HTTP_METHOD_NOT_ALLOWED, detail);
    stele_reply_header(exchange, "Allow", "%s", allowed->str);
}
