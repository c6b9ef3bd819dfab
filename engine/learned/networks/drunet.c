/* DRUNet (Zhang and others, 2021): a U-Net of residual blocks, without biases. Names are those of
 * the published weights. */
#include <stdio.h>

#include "engine/learned/networks/networks.h"

enum { SCALES = 3 };

static stele_node *blocks(stele_parameters *p, stele_node *x, const char *stage, int first,
                          int count)
{
    stele_conv second = {stele_node_shape(x).channels, .no_bias = true}, rectified = second;
    rectified.then = STELE_RELU;
    for (int i = first; i < first + count; i++) {
        stele_node *y = stele_nn_conv(p, x, rectified, "%s.%d.res.0", stage, i);
        x = stele_nn_add(x, 1, stele_nn_conv(p, y, second, "%s.%d.res.2", stage, i));
    }
    return x;
}

stele_node *stele_drunet(stele_parameters *parameters, stele_node *x, int outputs,
                         stele_network_size size)
{
    char stage[32];
    stele_node *skips[SCALES + 1];
    stele_conv step = {.kernel = 2, .stride = 2, .no_bias = true};
    skips[0] = x =
        stele_nn_conv(parameters, x, (stele_conv){size.width, .no_bias = true}, "m_head");
    for (int scale = 1; scale <= SCALES; scale++) {
        snprintf(stage, sizeof stage, "m_down%d", scale);
        step.outputs = size.width << scale;
        x = blocks(parameters, x, stage, 0, size.depth);
        skips[scale] = x = stele_nn_conv(parameters, x, step, "%s.%d", stage, size.depth);
    }
    x = blocks(parameters, x, "m_body", 0, size.depth);
    step.transposed = true;
    for (int scale = SCALES; scale >= 1; scale--) {
        snprintf(stage, sizeof stage, "m_up%d", scale);
        step.outputs = size.width << (scale - 1);
        x = stele_nn_conv(parameters, stele_nn_add(x, 1, skips[scale]), step, "%s.0", stage);
        x = blocks(parameters, x, stage, 1, size.depth);
    }
    x = stele_nn_add(x, 1, skips[0]);
    return stele_nn_conv(parameters, x, (stele_conv){outputs, .no_bias = true}, "m_tail");
}
