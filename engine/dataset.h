/* Training a model that outlives a job, and making pictures to train it on. */
#ifndef STELE_ENGINE_DATASET_H
#define STELE_ENGINE_DATASET_H

#include "engine/learned/harm.h"
#include "engine/learned/plate.h"
#include "engine/request.h"
#include "engine/watch.h"

/* Adds the request's image to the plates: a pair if it has a reference, and else what is intact of
 * it. */
stele_status stele_dataset_add(stele_plates *plates, const stele_request *request,
                               const stele_watch *watch, stele_error *err);

/* Writes a damaged copy of the request's image, by its options' seed, and the mask of that damage.
 * `reference` gets the image as it was, in the same format. */
stele_status stele_dataset_damage(const stele_request *request, stele_harm harm,
                                  const stele_outputs *outputs, const char *reference,
                                  const stele_watch *watch, stele_error *err);

#endif
