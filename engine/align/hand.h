/* Stencils in the object's own hand, learnt from the letters found so far. */
#ifndef STELE_ENGINE_ALIGN_HAND_H
#define STELE_ENGINE_ALIGN_HAND_H

#include "engine/align/laying.h"

/* The plain stencils that a ribbon tries, each mixed with its best examples. Those of laying
 * `except` are left out, or its wrong letters would vouch for themselves. false when memory ran
 * out. Always release *out. */
bool stele_hand_learn(stele_stencils *out, const stele_stencils *plain, const stele_ribbon *ribbon,
                      const stele_layings *layings, int except);

#endif
