#include "server/routes/paging.h"

#include <inttypes.h>
#include <string.h>

#include "server/http/reply.h"

enum { DEFAULT_LISTED = 100, MAX_LISTED = 1000 };

typedef struct {
    stele_list_page *page;
    stele_parameter_reader *filter;
    void *context;
} reader;

static stele_status read_cursor(stele_list_page *page, const char *value, stele_error *err)
{
    char *end = NULL;
    page->last_created = g_ascii_strtoll(value, &end, 10);
    if (page->last_created > 0 && *end == '_' && !stele_name_check("cursor", end + 1, err)) {
        page->last_id = end + 1;
        return STELE_OK;
    }
    return stele_fail(err, STELE_ERR_OPTION, "cursor",
                      "cursor takes what a list's `next` gave, not '%s'", value);
}

static stele_status read_parameter(void *context, const char *name, const char *value,
                                   stele_error *err)
{
    const reader *reader = context;
    guint64 limit = 0;
    if (g_str_equal(name, "cursor")) return read_cursor(reader->page, value, err);
    if (!g_str_equal(name, "limit"))
        return reader->filter ? reader->filter(reader->context, name, value, err)
                              : stele_fail(err, STELE_ERR_OPTION, name,
                                           "the list takes limit and cursor, not '%s'", name);
    if (!g_ascii_string_to_unsigned(value, 10, 1, MAX_LISTED, &limit, NULL))
        return stele_fail(err, STELE_ERR_OPTION, name,
                          "limit takes a whole number from 1 to %d, not '%s'", MAX_LISTED, value);
    reader->page->limit = (int)limit + 1;
    return STELE_OK;
}

stele_status stele_page_read(stele_list_page *page, const stele_exchange *exchange,
                             stele_parameter_reader *filter, void *context, stele_error *err)
{
    *page = (stele_list_page){.limit = DEFAULT_LISTED + 1};
    return stele_exchange_query(exchange, read_parameter, &(reader){page, filter, context}, err);
}

/* Every name has been checked by now, so only values need escaping. */
static stele_status repeat_parameter(void *next, const char *name, const char *value, stele_error *)
{
    if (g_str_equal(name, "cursor")) return STELE_OK;
    g_string_append_printf(next, "&%s=", name);
    g_string_append_uri_escaped(next, value, NULL, FALSE);
    return STELE_OK;
}

void stele_page_reply(stele_exchange *exchange, const stele_list_page *page, const char *name,
                      json_t *items, int64_t last_created, const char *last_id)
{
    g_autoptr(GString) next = g_string_new(NULL);
    if (json_array_remove(items, page->limit - 1) == 0) {
        g_string_printf(next, "%s?cursor=%" PRId64 "_%s", exchange->path, last_created, last_id);
        stele_exchange_query(exchange, repeat_parameter, next, NULL);
    }
    stele_reply_json(exchange, MHD_HTTP_OK,
                     json_pack("{s:o, s:s?}", name, items, "next", next->len ? next->str : NULL));
    if (next->len) stele_reply_header(exchange, "Link", "<%s>; rel=\"next\"", next->str);
}

void stele_page_reply_rows(stele_exchange *exchange, const stele_list_page *page, const char *name,
                           const json_t *rows, json_t *(*describe)(const json_t *row))
{
    json_t *items = json_array();
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_array_append_new(items, describe(json_array_get(rows, i)));
    const json_t *last = json_array_get(rows, page->limit - 2);
    stele_page_reply(exchange, page, name, items, stele_row_integer(last, "created"),
                     stele_row_text(last, "id"));
}
