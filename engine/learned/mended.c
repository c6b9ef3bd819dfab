#include "engine/learned/mended.h"

#include "engine/learned/plate.h"

/* A plate's colours are mostly within four of 0. */
static const float picture_gain = 1 / 8.0F;

/* DeepFillv2 works on colours this much more vivid, so that its errors are grey ones. */
static const float vividness = 5;

static stele_node *as_grey(stele_node *x, int channel)
{
    stele_node *one = stele_nn_slice(x, channel, 1);
    return stele_nn_concat(one, stele_nn_concat(one, one));
}

static stele_node *saturate(stele_node *colour, float gain)
{
    return stele_nn_add(stele_nn_scale(colour, gain, 0), 1 - gain, as_grey(colour, 1));
}

stele_node *stele_mended_as_picture(stele_node *colour)
{
    return stele_nn_scale(colour, picture_gain, 0.5F);
}

static stele_node *as_colour(stele_node *vivid)
{
    return saturate(stele_nn_scale(vivid, 1 / picture_gain, -0.5F / picture_gain), 1 / vividness);
}

stele_deepfill_nodes stele_mended_stages(const stele_pupil *pupil, stele_node *inputs)
{
    stele_node *vivid = saturate(stele_nn_slice(inputs, STELE_PLATE_COLOUR, 3), vividness);
    stele_deepfill_nodes made =
        stele_deepfill(pupil->parameters, stele_mended_as_picture(vivid),
                       stele_nn_slice(inputs, STELE_PLATE_LOST, 1), pupil->size);
    return (stele_deepfill_nodes){as_colour(made.coarse), as_colour(made.refined),
                                  as_colour(made.filled)};
}

stele_node *stele_mended_with_grain(stele_node *colour, stele_node *inputs)
{
    return stele_nn_add(colour, 1, as_grey(inputs, STELE_PLATE_GRAIN));
}

stele_node *stele_mended(const stele_pupil *pupil, stele_node *inputs)
{
    if (pupil->critic)
        return stele_mended_with_grain(stele_mended_stages(pupil, inputs).filled, inputs);
    stele_node *colour = stele_nn_slice(inputs, STELE_PLATE_COLOUR, 3);
    stele_node *damage = stele_nn_add(stele_nn_slice(inputs, STELE_PLATE_LOST, 1), 1,
                                      stele_nn_slice(inputs, STELE_PLATE_WORN, 1));
    stele_node *made = pupil->recipe->network(pupil->parameters, inputs, 3, pupil->size);
    stele_node *change = pupil->recipe->gives_change ? made : stele_nn_add(made, -1, colour);
    return stele_nn_add(colour, 1, stele_nn_multiply(change, damage));
}
