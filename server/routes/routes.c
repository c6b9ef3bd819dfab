#include "server/routes/routes.h"

extern const stele_route stele_submit_routes[], stele_job_routes[], stele_event_routes[],
    stele_archive_routes[], stele_upload_routes[], stele_collection_routes[], stele_link_routes[],
    stele_webhook_routes[], stele_iiif_routes[], stele_probe_routes[], stele_page_routes[];

static const stele_route *const tables[] = {
    stele_submit_routes, stele_job_routes,        stele_event_routes, stele_archive_routes,
    stele_upload_routes, stele_collection_routes, stele_link_routes,  stele_webhook_routes,
    stele_iiif_routes,   stele_probe_routes,      stele_page_routes,
};

static void *join_tables(void *)
{
    GArray *all = g_array_new(TRUE, FALSE, sizeof(stele_route));
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const stele_route *route = tables[i]; route->method; route++)
            g_array_append_vals(all, route, 1);
    return g_array_free(all, FALSE);
}

const stele_route *stele_routes(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, join_tables, NULL);
}
