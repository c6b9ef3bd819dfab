/* A method's network with its weights on a device: seeded, or those of a trained model. */
#ifndef STELE_ENGINE_LEARNED_LEARNER_H
#define STELE_ENGINE_LEARNED_LEARNER_H

#include "engine/engine.h"
#include "engine/methods.h"
#include "engine/models/checkpoint.h"

typedef struct {
    const char *method; /* Its name. */
    const stele_recipe *recipe;
    stele_network_size size;
    uint64_t seed;
    stele_backend *backend;
    stele_type type;
    stele_parameters *parameters;
    stele_parameters *critic;     /* NULL unless it is a GAN. */
    stele_checkpoint *model;      /* NULL for seeded weights. */
    char sha256[STELE_HASH_SIZE]; /* Of the model's file. */
} stele_learner;

/* Takes the options' learned method, model, device and precision. The size is the model's, else the
 * options', else `usual`; it is written back to them. Always close the learner. */
stele_status stele_learner_open(stele_learner *learner, stele_engine *engine,
                                stele_options *options, stele_network_size usual, stele_error *err);
void stele_learner_close(stele_learner *learner);

/* Adam's settings for the next step. They follow from the steps so far and never from those to
 * come, so a run that is cut short, or resumed, is the same as one that was not. */
stele_adam stele_learner_adam(const stele_learner *learner);

/* Replaces the trained model of that name, with all that is needed to resume. `notes`, an object of
 * strings, is kept with it. */
stele_status stele_learner_save(const stele_learner *learner, const char *name, const json_t *notes,
                                stele_error *err);

#endif
