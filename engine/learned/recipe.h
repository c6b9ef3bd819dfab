/* A learned method's network, and how it is trained. */
#ifndef STELE_ENGINE_LEARNED_RECIPE_H
#define STELE_ENGINE_LEARNED_RECIPE_H

#include "engine/learned/networks/networks.h"

typedef enum {
    STELE_TRAINS_PAIRS, /* `network`, on damaged patches and their truth. */
    STELE_TRAINS_GAN,   /* DeepFillv2, on such pairs and against a critic. */
    STELE_TRAINS_PRIOR, /* Deep Image Prior, on the damaged picture alone. */
} stele_training_kind;

typedef enum {
    STELE_LOSS_SQUARES,
    STELE_LOSS_DISTANCES,
    STELE_LOSS_PERCEPTUAL, /* Distances, and those of VGG's features. */
} stele_loss_kind;

typedef struct {
    stele_training_kind training;
    stele_architecture *network;
    bool gives_change; /* `network` gives what is to be added to the picture. */
    bool denoises;     /* A prior is fitted to the damaged pixels too. */
    stele_loss_kind loss;
    stele_network_size published; /* What `stele train` starts from. */
    stele_network_size small;     /* What a job trains for itself. */
    float rate;                   /* Adam's at the start, for the small size. */
} stele_recipe;

#endif
