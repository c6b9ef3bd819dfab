/* What answers each row of routes.c. */
#ifndef STELE_SERVER_HTTP_HANDLERS_H
#define STELE_SERVER_HTTP_HANDLERS_H

#include "server/http/exchange.h"

/* submit.c. These two alone may leave the reply to stele_await_job. */
stele_handler stele_submit_job, stele_get_job;

/* Call on the connection's thread. Suspends the connection and gives true, to be called again when
 * it resumes with no reply; or makes the reply ready. */
bool stele_await_job(stele_exchange *exchange);

/* Cancels the job, if any, whose result a client that has left was waiting for. */
void stele_abandon_job(stele_exchange *exchange);

/* iiif.c */
stele_handler stele_get_image_base, stele_get_image;

/* archive.c */
stele_handler stele_get_report_html, stele_get_bag, stele_get_manifest;

/* jobs.c */
stele_handler stele_list_jobs, stele_cancel_job, stele_delete_job;
stele_handler stele_get_output; /* The one that the route's last segment names. */

/* page.c */
stele_handler stele_get_home, stele_get_reference, stele_get_contract_json, stele_get_web_file;

void stele_reply_job(stele_exchange *exchange, unsigned status);

/* {"inputs", "outputs"} of a job, which the caller owns; NULL on failure. */
json_t *stele_job_files(const stele_exchange *exchange, const stele_job *job, stele_error *err);

/* holdings.c. The first three serve uploads and collections alike. */
stele_handler stele_list_holdings, stele_get_holding, stele_delete_holding;
stele_handler stele_create_upload, stele_get_content, stele_put_collection;

/* events.c, links.c, meters.c, webhooks.c */
stele_handler stele_webhook_secret, stele_get_events, stele_create_link, stele_get_metrics;

/* probes.c */
stele_handler stele_get_index, stele_get_contract, stele_get_health, stele_get_readiness;

#endif
