/* What answers each row of routes.c. */
#ifndef STELE_SERVER_HTTP_HANDLERS_H
#define STELE_SERVER_HTTP_HANDLERS_H

#include "server/http/exchange.h"

typedef void stele_handler(stele_exchange *exchange);

/* jobs.c */
stele_handler stele_list_jobs, stele_get_job, stele_cancel_job, stele_delete_job;
stele_handler stele_get_output; /* The one that the route's last segment names. */

/* page.c */
stele_handler stele_get_home, stele_get_reference, stele_get_contract_json, stele_get_web_file;

/* probes.c */
stele_handler stele_get_index, stele_get_contract, stele_get_health, stele_get_readiness;

#endif
