/* The files that a command will write, checked before the work begins. */
#ifndef STELE_SERVER_CLI_DESTINATIONS_H
#define STELE_SERVER_CLI_DESTINATIONS_H

#include "engine/request.h"

/* Refuses a path that cannot be written, that is an input or another output, or whose extension
 * promises another format. Sets a restoration's format from the picture's extension. */
stele_status stele_destinations_check(stele_request *request, stele_kind kind,
                                      const stele_outputs *outputs, const char *report,
                                      stele_error *err);

#endif
