/* What each element of an EpiDoc edition says about the object. */
#ifndef STELE_ENGINE_TEXT_ELEMENTS_H
#define STELE_ENGINE_TEXT_ELEMENTS_H

#include "engine/text/draft.h"
#include "engine/text/xml.h"

void stele_elements_read(stele_draft *draft, const xmlNode *edition);

#endif
