/* DeepFillv2 (Yu and others, 2019), with Leaky ReLU for its ELU as in the Bodmer paper. Inside it,
 * pictures run from -1 to 1. */
#include "engine/learned/networks/networks.h"

/* He's, and nearly twice that again because a gate starts half shut. */
static const float START_GAIN = 4.6F;

/* At full strength, the mask's two channels drown a faint surface, and training shuts the gates. */
static const float HINT_GAIN = 0.1F;

/* A chain of layers, which are numbered as they come. */
typedef struct {
    stele_parameters *parameters;
    const char *name;
    stele_network_size size;
    stele_node *x;
    int layers;
} chain;

static void convolve(chain *c, stele_conv conv)
{
    c->x = stele_nn_conv(c->parameters, c->x, conv, "%s.%d", c->name, c->layers++);
}

/* Half of the outputs gate the other half. */
static void gated(chain *c, stele_conv conv)
{
    stele_activation activation = conv.then ? conv.then : STELE_LEAKY_RELU;
    conv.then = STELE_LINEAR;
    conv.gain = START_GAIN;
    convolve(c, conv);
    c->x = stele_nn_gate(c->x, activation);
}

/* To a quarter of the size. Its two strided layers are so many times the base width. */
static void encode(chain *c, int first_down, int second_down, stele_activation last)
{
    int width = c->size.width;
    gated(c, (stele_conv){width, .kernel = 5});
    gated(c, (stele_conv){first_down * width, .stride = 2});
    gated(c, (stele_conv){.outputs = 2 * width});
    gated(c, (stele_conv){second_down * width, .stride = 2});
    gated(c, (stele_conv){.outputs = 4 * width});
    gated(c, (stele_conv){4 * width, .then = last});
}

static void dilate(chain *c)
{
    for (int i = 0; i < c->size.depth; i++)
        gated(c, (stele_conv){4 * c->size.width, .dilation = 2 << i % 4});
}

static void refine(chain *c)
{
    gated(c, (stele_conv){.outputs = 4 * c->size.width});
    gated(c, (stele_conv){.outputs = 4 * c->size.width});
}

static stele_node *decode(chain *c, stele_shape picture)
{
    int width = c->size.width;
    refine(c);
    c->x = stele_nn_nearest(c->x, picture.height / 2, picture.width / 2);
    gated(c, (stele_conv){.outputs = 2 * width});
    gated(c, (stele_conv){.outputs = 2 * width});
    c->x = stele_nn_nearest(c->x, picture.height, picture.width);
    gated(c, (stele_conv){.outputs = width});
    gated(c, (stele_conv){.outputs = width / 2});
    convolve(c, (stele_conv){picture.channels, .then = STELE_TANH});
    return c->x;
}

static stele_node *paste(stele_node *seen, stele_node *made, stele_node *hole)
{
    return stele_nn_add(seen, 1, stele_nn_multiply(made, hole));
}

stele_deepfill_nodes stele_deepfill(stele_parameters *parameters, stele_node *picture,
                                    stele_node *hole, stele_network_size size)
{
    stele_shape shape = stele_node_shape(picture);
    stele_node *intact = stele_nn_scale(hole, -1, 1), *ones = stele_nn_scale(hole, 0, 1);
    stele_node *seen = stele_nn_multiply(stele_nn_scale(picture, 2, -1), intact);

    stele_node *hints = stele_nn_scale(stele_nn_concat(ones, hole), HINT_GAIN, 0);
    chain coarse = {parameters, "coarse", size, .x = stele_nn_concat(seen, hints)};
    encode(&coarse, 2, 4, STELE_LEAKY_RELU);
    dilate(&coarse);
    stele_node *draft = paste(seen, decode(&coarse, shape), hole);

    chain dilated = {parameters, "dilated", size, .x = draft};
    encode(&dilated, 1, 2, STELE_LEAKY_RELU);
    dilate(&dilated);

    chain attending = {parameters, "attending", size, .x = draft};
    encode(&attending, 1, 4, STELE_RELU);
    attending.x = stele_nn_attention(attending.x, hole);
    refine(&attending);

    chain fine = {parameters, "fine", size, .x = stele_nn_concat(dilated.x, attending.x)};
    stele_node *refined = stele_nn_scale(decode(&fine, shape), 0.5f, 0.5f);
    return (stele_deepfill_nodes){stele_nn_scale(coarse.x, 0.5f, 0.5f), refined,
                                  paste(stele_nn_multiply(picture, intact), refined, hole)};
}

stele_node *stele_critic(stele_parameters *parameters, stele_node *picture, stele_node *hole,
                         stele_network_size size)
{
    chain c = {parameters, "critic", size,
               .x = stele_nn_concat(stele_nn_scale(picture, 2, -1), hole)};
    for (int i = 0; i < size.depth; i++)
        convolve(&c, (stele_conv){size.width << (i < 2 ? i : 2), .kernel = 5, .stride = 2,
                                  .spectral = true, .then = STELE_LEAKY_RELU});
    return c.x;
}
