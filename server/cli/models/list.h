/* What `stele models` and `stele doctor` both say of the installed weights. */
#ifndef STELE_SERVER_CLI_MODELS_LIST_H
#define STELE_SERVER_CLI_MODELS_LIST_H

#include "engine/error.h"

/* Checks and prints each backbone. Fails if none is installed, or one is broken. */
stele_status stele_models_list(stele_error *err);

#endif
