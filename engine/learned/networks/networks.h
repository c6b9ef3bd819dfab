/* The architectures. Each adds itself to its input's graph, with its weights in `parameters`.
 * Pictures run from 0 to 1 and may have any number of channels, unless a network says otherwise. */
#ifndef STELE_ENGINE_LEARNED_NETWORKS_NETWORKS_H
#define STELE_ENGINE_LEARNED_NETWORKS_NETWORKS_H

#include "engine/nn/layers.h"

/* On a CPU, widths that are multiples of 16 waste nothing. */
typedef struct {
    int width, depth;
} stele_network_size;

/* Deep Image Prior's skip network, from a code of any size to a colour picture of that size. Depth
 * counts scales, and `skip` channels go round each: 4 to denoise, 0 to inpaint. */
stele_node *stele_dip(stele_parameters *parameters, stele_node *code, stele_network_size size,
                      int skip);

/* Gives a picture of x's size with `outputs` channels. x starts with the damaged picture's, and any
 * more are hints, such as a mask. Its sides are multiples of 8. */
typedef stele_node *stele_architecture(stele_parameters *parameters, stele_node *x, int outputs,
                                       stele_network_size size);

stele_architecture stele_dncnn;  /* Depth counts convolutions, */
stele_architecture stele_drunet; /* residual blocks in a stage, */
stele_architecture stele_esrgan; /* and residual-in-residual dense blocks. */

typedef struct {
    stele_node *coarse, *refined; /* The two stages' whole pictures. */
    stele_node *filled;           /* `refined` in the hole, and the picture elsewhere. */
} stele_deepfill_nodes;

/* DeepFillv2's generator. Sides are multiples of 8, and width is one of 4. `hole` has one channel,
 * which is 1 where the picture is not to be seen. Depth counts dilated convolutions in a row. */
stele_deepfill_nodes stele_deepfill(stele_parameters *parameters, stele_node *picture,
                                    stele_node *hole, stele_network_size size);

/* Its discriminator: scores for patches, which are high where they look real. Depth counts
 * convolutions. */
stele_node *stele_critic(stele_parameters *parameters, stele_node *picture, stele_node *hole,
                         stele_network_size size);

/* The mean absolute difference of two colour pictures' features, averaged over the last ReLU of
 * each of VGG's first `blocks` blocks, up to 5. `form` has the first block's width, and the last's
 * depth: 3 in VGG16 and 4 in VGG19. Names are torchvision's. */
stele_node *stele_perceptual_loss(stele_parameters *vgg, stele_network_size form, int blocks,
                                  stele_node *made, stele_node *wanted);

#endif
