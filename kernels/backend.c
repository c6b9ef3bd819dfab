#include "kernels/backend.h"

#include <stdio.h>

const stele_device *stele_backend_device(const stele_backend *backend)
{
    return &backend->device;
}

void stele_backend_fail(stele_backend *backend, stele_fault fault, const char *what,
                        const char *why)
{
    if (backend->fault) return;
    backend->fault = fault;
    snprintf(backend->reason, sizeof backend->reason, "%s: %s", what, why);
}

void stele_backend_close(stele_backend *backend)
{
    if (backend) backend->ops->close(backend);
}
