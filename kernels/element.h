/* Element-wise arithmetic, written once for both back ends. */
#ifndef STELE_KERNELS_ELEMENT_H
#define STELE_KERNELS_ELEMENT_H

#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define STELE_ELEMENT static inline __host__ __device__
#else
#define STELE_ELEMENT static inline __attribute__((always_inline))
#endif

STELE_ELEMENT float stele_from_bf16(uint16_t half)
{
    uint32_t bits = (uint32_t)half << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Ties go to even: sums of bf16 values tie often, so any other rule would bias them. Not for
 * what a GPU has computed: its NaN has every low bit set, and would be rounded to -0. */
STELE_ELEMENT uint16_t stele_to_bf16(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (uint16_t)((bits + 0x7FFF + ((bits >> 16) & 1)) >> 16);
}

/* ReLU passes `value` where its own output, `gate`, is positive: forwards the two are the same. */
STELE_ELEMENT float stele_gated(float value, float gate)
{
    return gate <= 0 ? 0 : value;
}

STELE_ELEMENT float stele_clamp_unit(float value)
{
    return value > 0 ? (value < 1 ? value : 1) : 0;
}

/* Whether a variable is at a bound that its gradient pushes it against. */
STELE_ELEMENT bool stele_is_pinned(float value, float gradient)
{
    return ((value <= 0) & (gradient > 0)) | ((value >= 1) & (gradient < 0));
}

/* The next trial. `history_part` is what the remembered vectors add to the step. */
STELE_ELEMENT float stele_trial_at(float value, float gradient, float gradient_gain,
                                   float history_part)
{
    float moved = stele_clamp_unit(value + (gradient_gain * gradient + history_part));
    return stele_is_pinned(value, gradient) ? value : moved;
}

typedef struct {
    float step;          /* s */
    float change;        /* y: zero where pinned, since curvature there says nothing of the step. */
    float free_gradient; /* At the trial, and zero where that is pinned. */
} stele_search_terms;

STELE_ELEMENT stele_search_terms stele_search_terms_at(float value, float gradient, float trial,
                                                       float trial_gradient)
{
    stele_search_terms terms;
    terms.step = trial - value;
    terms.change = stele_is_pinned(value, gradient) ? 0 : trial_gradient - gradient;
    terms.free_gradient = stele_is_pinned(trial, trial_gradient) ? 0 : trial_gradient;
    return terms;
}

#endif
