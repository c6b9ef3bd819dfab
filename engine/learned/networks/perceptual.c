/* VGG as a dense network, and the loss that compares pictures by its features. */
#include "engine/learned/networks/networks.h"
#include "engine/vgg/vgg.h"

enum { COLOURS = 3, MOST_BLOCKS = 5 };

static stele_node *standardise(stele_node *rgb)
{
    float offsets[COLOURS];
    for (int c = 0; c < COLOURS; c++)
        offsets[c] = -stele_vgg_mean[c] * stele_vgg_gains[c];
    return stele_nn_scale_channels(stele_nn_slice(rgb, 0, COLOURS), stele_vgg_gains, offsets);
}

/* Layers are numbered through ReLUs and poolings too. */
static void find_features(stele_node *features[], int blocks, stele_parameters *vgg,
                          stele_network_size form, stele_node *rgb)
{
    stele_node *x = standardise(rgb);
    for (int block = 0, layer = 0; block < blocks; block++, layer++) {
        stele_vgg_block size = stele_vgg_block_of(block, form.width, form.depth);
        if (block) x = stele_nn_max_pool(x, 2, 2);
        for (int i = 0; i < size.depth; i++, layer += 2)
            x = stele_nn_conv(vgg, x, (stele_conv){size.width, .gain = 2.45f, .then = STELE_RELU},
                              "features.%d", layer);
        features[block] = x;
    }
}

stele_node *stele_perceptual_loss(stele_parameters *vgg, stele_network_size form, int blocks,
                                  stele_node *made, stele_node *wanted)
{
    stele_node *ours[MOST_BLOCKS] = {0}, *theirs[MOST_BLOCKS] = {0};
    find_features(theirs, blocks, vgg, form, wanted);
    find_features(ours, blocks, vgg, form, made);
    stele_node *sum = stele_nn_l1(ours[0], theirs[0], NULL);
    for (int block = 1; block < blocks; block++)
        sum = stele_nn_add(sum, 1, stele_nn_l1(ours[block], theirs[block], NULL));
    return stele_nn_scale(sum, 1.0f / blocks, 0);
}
