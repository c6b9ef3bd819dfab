#include "server/http/routes.h"

#include "server/http/handlers.h"

const stele_route stele_routes[] = {
    {"POST", "/v1/restore", STELE_KEYED, .job = STELE_AWAITS_JOB},
    {"POST", "/v1/align", STELE_KEYED, .job = STELE_AWAITS_JOB, .kind = STELE_KIND_ALIGN},
    {"POST", "/v1/evaluate", STELE_KEYED, .job = STELE_AWAITS_JOB, .kind = STELE_KIND_EVALUATE},
    {"POST", "/v1/detect", STELE_KEYED, .job = STELE_AWAITS_JOB, .kind = STELE_KIND_DETECT},

    {"POST", "/v1/jobs", STELE_KEYED, .job = STELE_QUEUES_JOB},
    {"GET", "/v1/jobs", STELE_KEYED, .answer = stele_list_jobs},
    {"GET", "/v1/jobs/{id}", STELE_OWN_JOB, .answer = stele_get_job},
    {"DELETE", "/v1/jobs/{id}", STELE_OWN_JOB, .answer = stele_delete_job, STELE_ASIDE},
    {"POST", "/v1/jobs/{id}/cancel", STELE_OWN_JOB, .answer = stele_cancel_job, STELE_ASIDE},

    {"GET", "/v1/jobs/{id}/result", STELE_OWN_JOB, .answer = stele_get_output, STELE_ASIDE},
    {"GET", "/v1/jobs/{id}/report", STELE_OWN_JOB, .answer = stele_get_output, STELE_ASIDE},
    {"GET", "/v1/jobs/{id}/mask", STELE_OWN_JOB, .answer = stele_get_output, STELE_ASIDE},
    {"GET", "/v1/jobs/{id}/marked", STELE_OWN_JOB, .answer = stele_get_output, STELE_ASIDE},

    {"GET", "/healthz", STELE_PUBLIC, .answer = stele_get_health},
    {"GET", "/readyz", STELE_PUBLIC, .answer = stele_get_readiness},
    {"GET", "/openapi.yaml", STELE_PUBLIC, .answer = stele_get_contract},
    {"GET", "/openapi.json", STELE_PUBLIC, .answer = stele_get_contract_json},
    {"GET", "/reference", STELE_PUBLIC, .answer = stele_get_reference},
    {"GET", "/web/{path}", STELE_PUBLIC, .answer = stele_get_web_file},
    {"GET", "/", STELE_PUBLIC, .answer = stele_get_home},
    {0},
};
