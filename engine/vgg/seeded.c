/* Untrained weights of VGG's shape. */
#include <stdlib.h>

#include "engine/random.h"
#include "engine/vgg/vgg.h"

/* Uniform with the given deviation: ten million normals would be most of a test's time. */
static const float *draw(float **next, size_t count, float deviation, stele_random *random)
{
    float *values = *next;
    for (size_t i = 0; i < count; i++)
        values[i] = (stele_random_uniform(random) - 0.5f) * sqrtf(12) * deviation;
    *next += count;
    return values;
}

stele_vgg_weights *stele_vgg_seeded(int width, int depth, uint64_t seed)
{
    stele_vgg_weights shape = {0};
    size_t count = 0;
    for (int block = 0, inputs = 3; block < STELE_VGG_BLOCKS; block++) {
        stele_vgg_block form = stele_vgg_block_of(block, width, depth);
        shape.depth[block] = form.depth;
        for (int i = 0, outputs = form.width; i < form.depth; i++) {
            shape.conv[block][i] = (stele_conv_weights){.inputs = inputs, .outputs = outputs};
            count += (size_t)outputs * (9 * (size_t)inputs + 1);
            inputs = outputs;
        }
    }

    stele_vgg_weights *weights = malloc(sizeof *weights + count * sizeof(float));
    if (!weights) return NULL;
    *weights = shape;
    float *next = (float *)(weights + 1);
    stele_random random = {seed};
    for (int block = 0; block < STELE_VGG_BLOCKS; block++)
        for (int i = 0; i < shape.depth[block]; i++) {
            stele_conv_weights *conv = &weights->conv[block][i];
            size_t fan_in = 9 * (size_t)conv->inputs, outputs = (size_t)conv->outputs;
            /* He's scale keeps the activations' size from layer to layer. */
            conv->weight = draw(&next, fan_in * outputs, sqrtf(2 / (float)fan_in), &random);
            conv->bias = draw(&next, outputs, 0.05f, &random);
        }
    return weights;
}
