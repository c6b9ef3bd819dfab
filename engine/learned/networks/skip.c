/* The skip network of Deep Image Prior (Ulyanov, Vedaldi and Lempitsky, 2018). */
#include "engine/learned/networks/networks.h"

/* The batch norm would cancel a bias. */
static stele_node *layer(stele_parameters *p, stele_node *x, stele_conv conv, int scale,
                         const char *name)
{
    conv.padding = STELE_PAD_REFLECT;
    conv.no_bias = true;
    x = stele_nn_conv(p, x, conv, "scales.%d.%s.conv", scale, name);
    return stele_nn_batch_norm(p, x, STELE_LEAKY_RELU, "scales.%d.%s.norm", scale, name);
}

static stele_node *hourglass(stele_parameters *p, stele_node *x, stele_network_size size, int skip,
                             int scale)
{
    int width = size.width;
    stele_node *y = layer(p, x, (stele_conv){width, .stride = 2}, scale, "down");
    y = layer(p, y, (stele_conv){width, .kernel = 3}, scale, "deep");
    if (scale + 1 < size.depth) y = hourglass(p, y, size, skip, scale + 1);

    stele_shape shape = stele_node_shape(x);
    y = stele_nn_bilinear(y, shape.height, shape.width);
    if (skip) y = stele_nn_concat(layer(p, x, (stele_conv){skip, .kernel = 1}, scale, "skip"), y);
    y = stele_nn_batch_norm(p, y, STELE_LINEAR, "scales.%d.join", scale);
    y = layer(p, y, (stele_conv){width, .kernel = 3}, scale, "up");
    return layer(p, y, (stele_conv){width, .kernel = 1}, scale, "mix");
}

stele_node *stele_dip(stele_parameters *parameters, stele_node *code, stele_network_size size,
                      int skip)
{
    stele_conv last = {3, .kernel = 1, .then = STELE_SIGMOID};
    return stele_nn_conv(parameters, hourglass(parameters, code, size, skip, 0), last, "last");
}
