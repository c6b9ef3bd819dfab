/* The parsers. Each takes valid UTF-8, and leaves any failure in the draft. */
#ifndef STELE_ENGINE_TEXT_NOTATIONS_H
#define STELE_ENGINE_TEXT_NOTATIONS_H

#include "engine/text/draft.h"

bool stele_epidoc_detect(const char *text);
void stele_epidoc_parse(stele_draft *draft, const char *text);

bool stele_leiden_plus_detect(const char *text);
void stele_leiden_plus_parse(stele_draft *draft, const char *text);

void stele_leiden_parse(stele_draft *draft, const char *text);

#endif
