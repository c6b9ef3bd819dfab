/* A long training run, which can be stopped and resumed. */
#ifndef STELE_ENGINE_LEARNED_TRAINING_H
#define STELE_ENGINE_LEARNED_TRAINING_H

#include "engine/learned/learner.h"
#include "engine/learned/plate.h"

#define STELE_STEPS_BETWEEN_TESTS 50

/* Arrays of numbers, with one for each STELE_STEPS_BETWEEN_TESTS steps. */
typedef struct {
    json_t *taught;    /* The loss on fixed patches of what is learnt from, */
    json_t *held_back; /* and of what is not. Empty where the pictures leave no room for those. */
    int steps;
} stele_training_record;

/* Trains the options' method until it has taken their iterations, or for their max_seconds, and
 * saves it under `name`: at the end, when cancelled, and every minute between. The options' model,
 * if any, is where it starts. Always release *record. */
stele_status stele_training_run(stele_training_record *record, stele_engine *engine,
                                stele_options *options, const stele_plates *plates,
                                const char *name, const stele_watch *watch, stele_error *err);

void stele_training_record_release(stele_training_record *record);

#endif
