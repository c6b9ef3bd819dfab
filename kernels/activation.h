/* Activation functions. Each one's slope follows from its output, so its input need not be kept. */
#ifndef STELE_KERNELS_ACTIVATION_H
#define STELE_KERNELS_ACTIVATION_H

typedef enum {
    STELE_LINEAR,
    STELE_RELU,
    STELE_LEAKY_RELU, /* With a slope of 0.2. */
    STELE_ELU,
    STELE_SIGMOID,
    STELE_TANH,
} stele_activation;

#endif
