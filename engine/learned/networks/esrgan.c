/* ESRGAN's generator (Wang and others, 2018), without the two doublings of size. Names are those of
 * the published weights. */
#include "engine/learned/networks/networks.h"

enum { DENSE_BLOCKS = 3, DENSE_DEPTH = 5 };

static const float RESIDUAL_GAIN = 0.2f;
static const float START_GAIN = 0.25f; /* A tenth of He's. */

static stele_node *dense_block(stele_parameters *p, stele_node *x, int group, int block)
{
    int width = stele_node_shape(x).channels;
    stele_node *all = x, *y = x;
    for (int i = 1; i <= DENSE_DEPTH; i++) {
        stele_conv conv = {width / 2, .gain = START_GAIN, .then = STELE_LEAKY_RELU};
        if (i == DENSE_DEPTH) conv = (stele_conv){width, .gain = START_GAIN};
        if (i > 1) all = stele_nn_concat(all, y);
        y = stele_nn_conv(p, all, conv, "RRDB_trunk.%d.RDB%d.conv%d", group, block, i);
    }
    return stele_nn_add(x, RESIDUAL_GAIN, y);
}

stele_node *stele_esrgan(stele_parameters *parameters, stele_node *x, int outputs,
                         stele_network_size size)
{
    const stele_conv plain = {.outputs = size.width},
                     leaky = {size.width, .then = STELE_LEAKY_RELU};
    stele_node *first = x = stele_nn_conv(parameters, x, plain, "conv_first");
    for (int group = 0; group < size.depth; group++) {
        stele_node *y = x;
        for (int block = 1; block <= DENSE_BLOCKS; block++)
            y = dense_block(parameters, y, group, block);
        x = stele_nn_add(x, RESIDUAL_GAIN, y);
    }
    x = stele_nn_add(first, 1, stele_nn_conv(parameters, x, plain, "trunk_conv"));
    x = stele_nn_conv(parameters, x, leaky, "upconv1");
    x = stele_nn_conv(parameters, x, leaky, "upconv2");
    x = stele_nn_conv(parameters, x, leaky, "HRconv");
    return stele_nn_conv(parameters, x, (stele_conv){.outputs = outputs}, "conv_last");
}
