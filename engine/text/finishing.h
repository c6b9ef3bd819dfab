/* What can be settled only when a whole reading is there. */
#ifndef STELE_ENGINE_TEXT_FINISHING_H
#define STELE_ENGINE_TEXT_FINISHING_H

#include "engine/text/reading.h"

/* Gives a number to each line that has none, by counting from those that have. */
void stele_reading_number_lines(stele_reading *reading);

/* Turns stray look-alikes in a word into letters of the reading's own script. */
void stele_reading_unify_words(stele_reading *reading);

#endif
