/* The parsers. Each takes valid UTF-8, and leaves any failure in the draft. */
#ifndef STELE_ENGINE_TEXT_NOTATIONS_H
#define STELE_ENGINE_TEXT_NOTATIONS_H

#include "engine/text/draft.h"

void stele_leiden_parse(stele_draft *draft, const char *text);

#endif
