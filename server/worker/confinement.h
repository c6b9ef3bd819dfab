/* Shuts a worker in, since it runs decoders on strangers' files. */
#ifndef STELE_SERVER_WORKER_CONFINEMENT_H
#define STELE_SERVER_WORKER_CONFINEMENT_H

#include "engine/error.h"

/* Whether the kernel offers Landlock. Without it, stele_confine hides nothing. */
bool stele_can_confine(void);

/* From now on this thread, and those that it starts, can read only the system's libraries and
 * data, the models and `folder`. They can write only to the folder's outputs and temporary files.
 * Newer kernels also refuse them TCP, and signals to others. */
stele_status stele_confine(const char *folder, bool uses_gpu, stele_error *err);

#endif
