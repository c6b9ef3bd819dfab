/* `stele restore` on a folder or a manifest. */
#ifndef STELE_SERVER_CLI_BATCH_BATCH_H
#define STELE_SERVER_CLI_BATCH_BATCH_H

#include <stdbool.h>

#include "engine/error.h"

/* Whether the image that the words name is a folder or a manifest. */
bool stele_batch_is_asked(char **words);

stele_status stele_batch_command(char **words, stele_error *err);

#endif
