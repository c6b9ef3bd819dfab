/* Reading the plainest letters of a field that has neither boxes nor a reading. */
#ifndef STELE_ENGINE_ALIGN_SPOTTING_H
#define STELE_ENGINE_ALIGN_SPOTTING_H

#include "engine/align/labels.h"
#include "engine/object/field.h"

bool stele_letter_can_be_spotted(uint32_t letter);

/* Appends a label for each letter of `script` on one of the fields that could hardly be another.
 * Most letters get none. The labels' items are GLib's. */
stele_status stele_letters_spot(stele_labels *labels, const stele_fields *fields, int field,
                                stele_script script, const stele_watch *watch, stele_error *err);

#endif
