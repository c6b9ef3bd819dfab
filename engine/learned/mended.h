/* The trained networks between a plate's planes and its colour. Each function adds to the graph of
 * `inputs`, which has STELE_PLATE_INPUTS channels, and gives three. */
#ifndef STELE_ENGINE_LEARNED_MENDED_H
#define STELE_ENGINE_LEARNED_MENDED_H

#include "engine/learned/pupil.h"

/* The colour, with the network's version of the damage. */
stele_node *stele_mended(const stele_pupil *pupil, stele_node *inputs);

/* DeepFillv2's stages. In the hole they are what is to be added to blank surface: left to draw that
 * too, a short training gives a smear or stripes. */
stele_deepfill_nodes stele_mended_stages(const stele_pupil *pupil, stele_node *inputs);

/* `colour` with that surface. */
stele_node *stele_mended_with_grain(stele_node *colour, stele_node *inputs);

/* From a plate's colour to a picture's, which runs from 0 to 1. */
stele_node *stele_mended_as_picture(stele_node *colour);

#endif
