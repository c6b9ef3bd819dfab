/* A learner's network, between a plate's planes and its colour. */
#ifndef STELE_ENGINE_LEARNED_PREDICT_H
#define STELE_ENGINE_LEARNED_PREDICT_H

#include "engine/learned/learner.h"
#include "engine/learned/plate.h"

/* Writes the network's version of the plate's damage into three planes of its size. */
stele_status stele_predict_plate(stele_plane colour[3], const stele_learner *learner,
                                 const stele_plate *plate, const stele_watch *watch,
                                 stele_error *err);

/* The rest add to a graph, and give three channels. `inputs` has STELE_PLATE_INPUTS. */

/* The colour, with the network's version of the damage. */
stele_node *stele_predict(const stele_learner *learner, stele_node *inputs);

/* DeepFillv2's stages. In the hole they are what is to be added to blank surface: left to draw that
 * too, a short training gives a smear or stripes. */
stele_deepfill_nodes stele_predict_stages(const stele_learner *learner, stele_node *inputs);

/* `colour` with that surface. */
stele_node *stele_with_grain(stele_node *colour, stele_node *inputs);

/* From a plate's colour to a picture's, which runs from 0 to 1. */
stele_node *stele_as_picture(stele_node *colour);

#endif
