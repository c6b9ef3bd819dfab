/* Installs a backbone from the hub. */
#ifndef STELE_SERVER_CLI_MODELS_FETCH_H
#define STELE_SERVER_CLI_MODELS_FETCH_H

#include <glib.h>

#include "engine/error.h"

/* Downloads the convolutions of "vgg19" or "vgg16", with progress on standard error, unless a file
 * of that name is there already. *withheld tells whether the hub answered 403 or 404. */
stele_status stele_backbone_fetch(const char *name, bool *withheld, stele_error *err);

/* Saves a model's file whole or not at all, unless one of that name is there already. */
stele_status stele_model_install(const char *name, GBytes *contents, stele_error *err);

#endif
