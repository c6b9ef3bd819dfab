/* VGG forward and backward when only some pixels change.
 *
 * A layer's live positions are those that the pixels change and that reach a place of interest.
 * Only they are computed. Their unchanging neighbours, the fixed positions, come from one sweep.
 * The idea is SIGE's (Li and others, 2022), carried through the backward pass. */
#ifndef STELE_ENGINE_VGG_PASS_H
#define STELE_ENGINE_VGG_PASS_H

#include "engine/vgg/sweep.h"

typedef struct {
    stele_region *live, *fixed;
    stele_tensor values;   /* `rows` counts the live ones; the fixed follow them. */
    stele_tensor gradient; /* Of the live rows. Its memory is shared with other layers. */
    stele_link forward, backward;
    /* NULL, or the loss's own gradient in this layer's live values. The owner fills it. */
    void *pull;
} stele_stage;

typedef struct {
    stele_vgg *vgg;
    stele_arena arena;
    int count;
    stele_stage stages[STELE_MOST_LAYERS];
    const float *shift; /* From the variables to the input layer. */
} stele_pass;

/* `interest` has each layer's positions that the loss reads, or NULL; the pixels must reach
 * the deepest of them. `offset` is NULL or is added
 * to the pixels. Release the pass even after a failure. */
stele_status stele_pass_open(stele_pass *pass, stele_vgg *vgg, stele_box picture,
                             const stele_region *pixels, const float *offset,
                             const stele_region *const interest[STELE_MOST_LAYERS],
                             stele_error *err);

/* Takes the fixed values from a sweep that wants them. */
void stele_pass_fix(const stele_pass *pass, const stele_window *window);

/* Computes one layer from the one before it, or layer 0 from `pixels`. */
void stele_pass_forward(const stele_pass *pass, int layer, const float *pixels);

/* Carries the stages' pulls back to the pixels. The last stage must have one. */
void stele_pass_backward(const stele_pass *pass, float *pixel_gradient);

/* Accepts all zero. */
void stele_pass_release(stele_pass *pass);

#endif
