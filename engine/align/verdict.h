/* Whether the lines that were laid are what the object says. */
#ifndef STELE_ENGINE_ALIGN_VERDICT_H
#define STELE_ENGINE_ALIGN_VERDICT_H

#include "engine/align/alignment.h"
#include "engine/align/laying.h"

/* Sets fits[laying->line] for each laying. `text` is all that was looked for. false when memory ran
 * out. */
bool stele_verdict_reach(stele_line_fit *fits, const stele_layings *layings, stele_passage text);

#endif
