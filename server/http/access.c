#include "server/http/access.h"

#include <string.h>

#include "server/http/islandora.h"
#include "server/http/origins.h"
#include "server/http/reply.h"
#include "server/jobs/holdings.h"

static const char bad_link[] =
    "the link was altered, does not cover this path, or its key is no longer good";

static stele_database *database_of(const stele_exchange *exchange)
{
    return stele_queue_database(exchange->service->queue);
}

/* NULL where there is none. */
static const char *bearer_of(const stele_exchange *exchange)
{
    static const char scheme[] = "Bearer ";
    const char *value = stele_exchange_header(exchange, "Authorization");
    if (!value || g_ascii_strncasecmp(value, scheme, strlen(scheme)) != 0) return NULL;
    value += strlen(scheme);
    return value + strspn(value, " ");
}

static bool is_keyless(const stele_key *key)
{
    return key->is_valid && !key->name[0];
}

static stele_status identify(const stele_exchange *exchange, stele_key *key, stele_error *err)
{
    const stele_signed_link *link = &exchange->link;
    g_autofree char *flagged = stele_islandora_key(exchange);
    if (link->path ? stele_key_find_by_name(key, database_of(exchange), link->key, err)
                   : stele_key_find(key, database_of(exchange),
                                    flagged ? flagged : bearer_of(exchange), err))
        return err->status;
    if (is_keyless(key) && exchange->service->is_exposed) key->is_valid = false;
    if (link->path && !stele_link_is_genuine(link, key->link_secret)) key->is_valid = false;
    return STELE_OK;
}

static bool has_expired(const stele_signed_link *link)
{
    return link->path && link->expires <= g_get_real_time() / G_USEC_PER_SEC;
}

bool stele_access_lasts(const stele_exchange *exchange)
{
    stele_key key;
    return !identify(exchange, &key, &(stele_error){0}) && key.is_valid &&
           !has_expired(&exchange->link);
}

static const char *objection_to_link(const stele_exchange *exchange)
{
    stele_audience audience = exchange->route->audience;
    if (!exchange->key.is_valid) return bad_link;
    if (has_expired(&exchange->link)) return "the link has expired; POST /v1/links makes another";
    if (!g_str_equal(exchange->route->method, "GET") ||
        (audience != STELE_OWN_JOB && audience != STELE_OWN_FILE))
        return "a link is only for reading a job or a file";
    return NULL;
}

static void ask_for_key(stele_exchange *exchange)
{
    bool sent = bearer_of(exchange);
    stele_reply_refusal(exchange, MHD_HTTP_UNAUTHORIZED,
                        sent ? "the key is unknown, or has been revoked"
                             : "send a key as `Authorization: Bearer KEY`; on the service's "
                               "machine, `stele keys create NAME` makes one");
    stele_reply_header(exchange, "WWW-Authenticate", "Bearer realm=\"stele\"%s",
                       sent ? ", error=\"invalid_token\"" : "");
}

stele_status stele_access_check_object(stele_exchange *exchange, const stele_route *route,
                                       stele_error *err)
{
    stele_queue *queue = exchange->service->queue;
    if (route->audience == STELE_OWN_JOB)
        return stele_queue_find(queue, exchange->owner, stele_exchange_parameter(exchange, "id"),
                                &exchange->job, err);
    if (route->audience == STELE_OWN_FILE)
        return stele_owned_file_find(&exchange->file, queue, exchange->owner,
                                     stele_exchange_parameter(exchange, "hash"), err);
    return STELE_OK;
}

static void authorize(stele_exchange *exchange)
{
    bool is_public = exchange->route->audience == STELE_PUBLIC && !exchange->link.path;
    stele_error err;
    /* So a probe does not depend on the database. */
    if (is_public && (exchange->service->is_exposed || !stele_origins_objection(exchange))) return;
    if (identify(exchange, &exchange->key, &err)) {
        stele_reply_error(exchange, &err);
        return;
    }
    const char *objection = exchange->link.path ? objection_to_link(exchange) : NULL;
    if (!objection && is_keyless(&exchange->key)) objection = stele_origins_objection(exchange);
    if (exchange->route->audience == STELE_NOBODY) objection = "this route is open to nobody";
    if (objection) {
        stele_reply_refusal(exchange, MHD_HTTP_FORBIDDEN, objection);
    } else if (!is_public && !exchange->key.is_valid) {
        ask_for_key(exchange);
    } else if (!is_public) {
        exchange->owner = exchange->key.owner;
        if (stele_access_check_object(exchange, exchange->route, &err))
            stele_reply_error(exchange, &err);
    }
}

void stele_access_admit(stele_exchange *exchange)
{
    bool is_link = g_str_has_prefix(exchange->target, STELE_LINK_PREFIX);
    if (is_link && !stele_link_parse(&exchange->link, exchange->target)) {
        exchange->path = STELE_LINK_PREFIX; /* The path goes to the log, and a token must not. */
        stele_reply_refusal(exchange, MHD_HTTP_FORBIDDEN, bad_link);
        return;
    }
    exchange->path = is_link ? exchange->link.path : exchange->target;
    if (stele_origins_answer_preflight(exchange)) return;
    stele_route_find(exchange);
    if (exchange->route && exchange->service->answers_only_probes && !exchange->route->is_probe)
        stele_reply_refusal(exchange, MHD_HTTP_NOT_FOUND,
                            "this daemon only works, and answers /healthz, /readyz and /metrics");
    else if (exchange->route)
        authorize(exchange);
}
