/* What the service answers. A test holds this table to openapi.yaml. */
#ifndef STELE_SERVER_HTTP_ROUTES_H
#define STELE_SERVER_HTTP_ROUTES_H

#include "server/http/exchange.h"

typedef enum { STELE_NO_JOB, STELE_QUEUES_JOB, STELE_AWAITS_JOB } stele_route_job;

struct stele_route {
    const char *method, *path;
    /* Makes the reply ready, and does not wait. NULL where the request's body makes a job. */
    void (*answer)(stele_exchange *);
    stele_route_job job;
    stele_kind kind; /* Of that job. */
};

/* Ends with a row whose method is NULL. */
extern const stele_route stele_routes[];

/* Sets the exchange's route and job, or makes its reply 404 or 405. */
void stele_route_find(stele_exchange *exchange, const char *method, const char *path);

#endif
