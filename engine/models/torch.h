/* Files from torch.save, both the zip and the older run of pickles. See pickle.h on safety. */
#ifndef STELE_ENGINE_MODELS_TORCH_H
#define STELE_ENGINE_MODELS_TORCH_H

#include <glib.h>

#include "engine/error.h"

/* By its first bytes. */
bool stele_torch_detect(GBytes *file);

/* Makes a safetensors file of the tensors whose names match a regular expression. It is never much
 * larger than the original. On success the caller owns *out; on failure it is NULL. */
stele_status stele_torch_convert(GBytes **out, GBytes *file, const char *wanted, stele_error *err);

#endif
