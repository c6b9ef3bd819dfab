/* Lists, newest first, a page at a time. A cursor names the last item of the page before, so pages
 * neither skip nor repeat while items come and go. */
#ifndef STELE_SERVER_ROUTES_PAGING_H
#define STELE_SERVER_ROUTES_PAGING_H

#include "server/http/exchange.h"

/* Reads limit and cursor from the query, and gives any other parameter to `filter`, which may be
 * NULL. The limit is one more than was asked for, to learn whether another page follows. */
stele_status stele_page_read(stele_list_page *page, const stele_exchange *exchange,
                             stele_parameter_reader *filter, void *context, stele_error *err);

/* Where `items` has reached the page's limit, drops the last, and the next page starts after the
 * one before it, which has this time and id. Replies {name: items, "next": path}. Takes items. */
void stele_page_reply(stele_exchange *exchange, const stele_list_page *page, const char *name,
                      json_t *items, int64_t last_created, const char *last_id);

/* The same for rows that have `created` and `id`, each as `describe` gives it. */
void stele_page_reply_rows(stele_exchange *exchange, const stele_list_page *page, const char *name,
                           const json_t *rows, json_t *(*describe)(const json_t *row));

#endif
