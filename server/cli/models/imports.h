/* Installs weights from their makers' own files. */
#ifndef STELE_SERVER_CLI_MODELS_IMPORTS_H
#define STELE_SERVER_CLI_MODELS_IMPORTS_H

#include "engine/error.h"

/* From safetensors, a file of torch.save's, or the `lpips` package's wheel. */
stele_status stele_import_file(const char *path, stele_error *err);

/* Each downloads such a file, unless what it gives is installed. */
stele_status stele_fetch_heads(stele_error *err);
stele_status stele_fetch_alexnet(stele_error *err);

#endif
