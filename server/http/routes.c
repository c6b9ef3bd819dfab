#include "server/http/routes.h"

#include "server/http/handlers.h"

const stele_route stele_routes[] = {
    {"POST", "/v1/restore", STELE_KEYED, .body = STELE_AWAITED_JOB},
    {"GET", "/v1/restore", STELE_KEYED, .body = STELE_AWAITED_JOB},
    {"POST", "/v1/align", STELE_KEYED, .body = STELE_AWAITED_JOB, .kind = STELE_KIND_ALIGN},
    {"POST", "/v1/detect", STELE_KEYED, .body = STELE_AWAITED_JOB, .kind = STELE_KIND_DETECT},
    {"POST", "/v1/evaluate", STELE_KEYED, .body = STELE_AWAITED_JOB, .kind = STELE_KIND_EVALUATE},

    {"POST", "/v1/jobs", STELE_KEYED, .body = STELE_QUEUED_JOB},
    {"GET", "/v1/jobs", STELE_KEYED, .answer = stele_list_jobs, STELE_ASIDE},
    {"GET", "/v1/jobs/{id}", STELE_OWN_JOB, .answer = stele_get_job},
    {"DELETE", "/v1/jobs/{id}", STELE_OWN_JOB, .answer = stele_delete_job, STELE_ASIDE},
    {"POST", "/v1/jobs/{id}/cancel", STELE_OWN_JOB, .answer = stele_cancel_job, STELE_URGENT},
    {"GET", "/v1/jobs/{id}/events", STELE_OWN_JOB, .answer = stele_get_events},

    {"GET", "/v1/jobs/{id}/result", STELE_OWN_JOB, .answer = stele_get_output, STELE_ASIDE},
    {"GET", "/v1/jobs/{id}/report", STELE_OWN_JOB, .answer = stele_get_output, STELE_ASIDE},
    {"GET", "/v1/jobs/{id}/mask", STELE_OWN_JOB, .answer = stele_get_output, STELE_ASIDE},
    {"GET", "/v1/jobs/{id}/marked", STELE_OWN_JOB, .answer = stele_get_output, STELE_ASIDE},
    {"GET", "/v1/jobs/{id}/report.html", STELE_OWN_JOB, .answer = stele_get_report_html,
     STELE_ASIDE},
    {"GET", "/v1/jobs/{id}/bag", STELE_OWN_JOB, .answer = stele_get_bag, STELE_ASIDE},
    {"GET", "/v1/jobs/{id}/iiif/manifest.json", STELE_OWN_JOB, .answer = stele_get_manifest,
     STELE_ASIDE},

    {"POST", "/v1/uploads", STELE_KEYED, stele_create_upload, .body = STELE_FILE},
    {"GET", "/v1/uploads", STELE_KEYED, .answer = stele_list_holdings, STELE_ASIDE},
    {"GET", "/v1/uploads/{hash}", STELE_OWN_FILE, .answer = stele_get_holding},
    {"DELETE", "/v1/uploads/{hash}", STELE_OWN_FILE, .answer = stele_delete_holding, STELE_ASIDE},
    {"GET", "/v1/uploads/{hash}/content", STELE_OWN_FILE, .answer = stele_get_content, STELE_ASIDE},

    {"POST", "/v1/collections", STELE_KEYED, stele_put_collection, .body = STELE_EXEMPLARS},
    {"GET", "/v1/collections", STELE_KEYED, .answer = stele_list_holdings, STELE_ASIDE},
    {"PUT", "/v1/collections/{name}", STELE_KEYED, stele_put_collection, .body = STELE_EXEMPLARS},
    {"GET", "/v1/collections/{name}", STELE_KEYED, .answer = stele_get_holding},
    {"DELETE", "/v1/collections/{name}", STELE_KEYED, .answer = stele_delete_holding, STELE_ASIDE},

    {"POST", "/v1/links", STELE_KEYED, stele_create_link, .body = STELE_DOCUMENT},
    {"GET", "/v1/webhooks/secret", STELE_KEYED, .answer = stele_webhook_secret, STELE_ASIDE},
    {"POST", "/v1/webhooks/secret", STELE_KEYED, .answer = stele_webhook_secret, STELE_ASIDE},

    {"GET", "/iiif/{hash}", STELE_OWN_FILE, .answer = stele_get_image_base},
    {"GET", "/iiif/{hash}/info.json", STELE_OWN_FILE, .answer = stele_get_image, STELE_LATER},
    {"GET", "/iiif/{hash}/{region}/{size}/{rotation}/{quality}.{format}", STELE_OWN_FILE,
     .answer = stele_get_image, STELE_LATER},

    {"GET", "/metrics", STELE_KEYED, stele_get_metrics, .is_probe = true},
    {"GET", "/healthz", STELE_PUBLIC, stele_get_health, .is_probe = true},
    {"GET", "/readyz", STELE_PUBLIC, stele_get_readiness, .is_probe = true},
    {"GET", "/openapi.yaml", STELE_PUBLIC, .answer = stele_get_contract},
    {"GET", "/openapi.json", STELE_PUBLIC, .answer = stele_get_contract_json},
    {"GET", "/reference", STELE_PUBLIC, .answer = stele_get_reference},
    {"GET", "/web/{path}", STELE_PUBLIC, .answer = stele_get_web_file},
    {"GET", "/", STELE_PUBLIC, .answer = stele_get_home},
    {0},
};
