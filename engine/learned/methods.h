/* The learned methods, each declared once. */
#ifndef STELE_ENGINE_LEARNED_METHODS_H
#define STELE_ENGINE_LEARNED_METHODS_H

#include "engine/learned/networks.h"

typedef stele_node *stele_architecture(stele_parameters *parameters, stele_node *x, int outputs,
                                       stele_network_size size);

typedef enum { STELE_LOSS_SQUARES, STELE_LOSS_DISTANCES, STELE_LOSS_PERCEPTUAL } stele_loss_kind;

typedef struct {
    int method;                   /* STELE_METHOD_* */
    stele_network_size published; /* What `stele train` starts from. */
    stele_network_size small;     /* What a job trains for itself, */
    int steps;                    /* and for how long. */
    float rate;                   /* Adam's at the start, for the small size. */
    /* NULL for Deep Image Prior, which learns nothing that could be kept. */
    stele_architecture *network;
    bool gives_change; /* The network gives what is to be added to the picture. */
    stele_loss_kind loss;
} stele_learned_method;

/* NULL for a method that is not learned. */
const stele_learned_method *stele_learned_find(int method);

#endif
