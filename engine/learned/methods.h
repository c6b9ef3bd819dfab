/* The learned methods, each declared once. */
#ifndef STELE_ENGINE_LEARNED_METHODS_H
#define STELE_ENGINE_LEARNED_METHODS_H

#include "engine/learned/networks.h"
#include "engine/options.h"

typedef stele_node *stele_architecture(stele_parameters *parameters, stele_node *x, int outputs,
                                       stele_network_size size);

/* Each of the last two adds to the one before it. */
typedef enum {
    STELE_LOSS_SQUARES,
    STELE_LOSS_DISTANCES,
    STELE_LOSS_PERCEPTUAL,
    STELE_LOSS_ADVERSARIAL
} stele_loss_kind;

typedef struct {
    int method;                   /* STELE_METHOD_* */
    stele_network_size published; /* What `stele train` starts from. */
    stele_network_size small;     /* What a job trains for itself, */
    int steps;                    /* and for how long. */
    float rate;                   /* Adam's at the start, for the small size. */
    /* NULL for Deep Image Prior and DeepFillv2, whose inputs are their own. */
    stele_architecture *network;
    bool gives_change; /* The network gives what is to be added to the picture. */
    stele_loss_kind loss;
} stele_learned_method;

/* NULL for a method that is not learned. */
const stele_learned_method *stele_learned_find(int method);

/* The one that a job runs, as its method or for its surface; NULL for none. */
const stele_learned_method *stele_learned_in(const stele_options *options);

static inline bool stele_learned_is_gan(const stele_learned_method *method)
{
    return method->loss == STELE_LOSS_ADVERSARIAL;
}

/* Deep Image Prior learns nothing that could be kept. Accepts NULL. */
static inline bool stele_learned_has_model(const stele_learned_method *method)
{
    return method && (method->network || stele_learned_is_gan(method));
}

static inline bool stele_learned_needs_vgg(const stele_learned_method *method)
{
    return method->loss >= STELE_LOSS_PERCEPTUAL;
}

#endif
