/* Whether a device computes what another does, before it is trusted with jobs. */
#ifndef STELE_ENGINE_MESA_SELFCHECK_H
#define STELE_ENGINE_MESA_SELFCHECK_H

#include "engine/error.h"
#include "kernels/device.h"

/* Compares a tiny seeded problem on `backend`, at its fastest precision, with fp32 on `trusted`.
 * Needs no weights. STELE_ERR_DEVICE when they disagree. */
stele_status stele_selfcheck(stele_backend *backend, stele_backend *trusted, stele_error *err);

#endif
