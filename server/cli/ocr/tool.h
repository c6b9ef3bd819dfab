/* Running Tesseract's training tools. */
#ifndef STELE_SERVER_CLI_OCR_TOOL_H
#define STELE_SERVER_CLI_OCR_TOOL_H

#include "engine/watch.h"

/* Fails, naming the package, unless every tool is on the PATH. */
stele_status stele_tools_check(stele_error *err);

/* Runs `words`, which end in NULL, in `folder`. The watch hears of `progress`, advanced by the
 * iterations that the tool reports, and may end it. */
stele_status stele_tool_run(const char *const *words, const char *folder, stele_progress progress,
                            const stele_watch *watch, stele_error *err);

#endif
