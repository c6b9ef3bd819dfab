/* DnCNN (Zhang and others, 2017): a plain stack that finds the damage, which is then taken away. */
#include "engine/learned/networks/networks.h"

stele_node *stele_dncnn(stele_parameters *parameters, stele_node *x, int outputs,
                        stele_network_size size)
{
    stele_node *y =
        stele_nn_conv(parameters, x, (stele_conv){size.width, .then = STELE_RELU}, "head");
    for (int i = 0; i < size.depth - 2; i++) {
        y = stele_nn_conv(parameters, y, (stele_conv){size.width, .no_bias = true}, "body.%d.conv",
                          i);
        y = stele_nn_batch_norm(parameters, y, STELE_RELU, "body.%d.norm", i);
    }
    /* With small weights here, training starts from the picture as it is. */
    y = stele_nn_conv(parameters, y, (stele_conv){outputs, .gain = 0.05f}, "tail");
    return stele_nn_add(stele_nn_slice(x, 0, outputs), -1, y);
}
