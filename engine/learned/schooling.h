/* A long training run, which can be stopped and resumed. */
#ifndef STELE_ENGINE_LEARNED_SCHOOLING_H
#define STELE_ENGINE_LEARNED_SCHOOLING_H

#include "engine/learned/plate.h"
#include "engine/learned/pupil.h"

#define STELE_STEPS_IN_TERM 50

/* Arrays of numbers, with one for each term that has ended. */
typedef struct {
    json_t *taught;    /* The loss on fixed patches of what is learnt from, */
    json_t *held_back; /* and of what is not. Empty where the pictures leave no room for those. */
    int steps;
} stele_school_record;

/* Trains the options' method until it has taken their iterations, or for their max_seconds, and
 * saves it under `name`: at the end, when cancelled, and every minute between. The options' model,
 * if any, is where it starts. Always release *record. */
stele_status stele_schooling_run(stele_school_record *record, stele_engine *engine,
                                 stele_options *options, const stele_plates *plates,
                                 const char *name, const stele_watch *watch, stele_error *err);

void stele_school_record_release(stele_school_record *record);

#endif
