/* L-BFGS's memory, as the dot products of its vectors. The two-loop recursion runs on those alone
 * (Chen, Wang and Zhou, 2014), so a step waits for the device once and not for each product. */
#ifndef STELE_ENGINE_NN_CURVATURE_H
#define STELE_ENGINE_NN_CURVATURE_H

#include "kernels/tensor.h"

/* Start it as {.slots = n}, with n at most STELE_SEARCH_SLOTS. Arrays go by slot. */
typedef struct {
    int slots;
    int spare; /* The slot that trials write to. The remembered steps come just before it. */
    int count;
    double sy[STELE_SEARCH_SLOTS][STELE_SEARCH_SLOTS]; /* An s with a y that is no older. */
    double yy[STELE_SEARCH_SLOTS][STELE_SEARCH_SLOTS];
    double sg[STELE_SEARCH_SLOTS], yg[STELE_SEARCH_SLOTS]; /* With the free gradient. */
    double gg;
} stele_curvature;

/* Takes in an accepted trial's dot products. false if the loss did not curve upward along the
 * step, which is then not remembered. */
bool stele_curvature_learn(stele_curvature *curvature, const double dots[STELE_DOTS]);

/* Sets the gains for `length` times the quasi-Newton step. Needs count > 0. */
void stele_curvature_direct(const stele_curvature *curvature, double length,
                            stele_search_orders *orders);

#endif
