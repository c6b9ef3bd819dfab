/* The activations and their slopes. NaN passes through each, so that divergence shows. */
#ifndef STELE_KERNELS_ROWWISE_CURVES_H
#define STELE_KERNELS_ROWWISE_CURVES_H

#include "kernels/rowwise/lanes.h"

#define STELE_LEAK 0.2f

/* Within 3e-7, and unlike libm's it vectorises. Its floor keeps products of it from being
 * subnormal, which is slow. */
STELE_ROW float stele_exp(float x)
{
    const float rounder = 0x1.8p23f; /* Adding it leaves a whole number in the low bits. */
    x = x < -40 ? -40 : x > 40 ? 40 : x;
    float shifted = x * 1.44269504f + rounder, whole = shifted - rounder, power;
    float r = x - whole * 0.693359375f + whole * 2.12194440e-4f;
    uint32_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    bits = (bits + 127) << 23;
    memcpy(&power, &bits, sizeof power);
    float tail = 1 / 6.f + r * (1 / 24.f + r * (1 / 120.f + r * (1 / 720.f)));
    return power * (1 + r * (1 + r * (0.5f + r * tail)));
}

STELE_ROW float stele_sigmoid(float x)
{
    return 1 / (1 + stele_exp(-x));
}

/* out may be in. */
STELE_ROW void stele_activate(float *out, const float *in, int count, stele_activation activation)
{
    switch (activation) {
    case STELE_LINEAR:
        STELE_EACH (i, out == in ? 0 : count)
            out[i] = in[i];
        break;
    case STELE_RELU:
        STELE_EACH (i, count)
            out[i] = stele_gated(in[i], in[i]);
        break;
    case STELE_LEAKY_RELU:
        STELE_EACH (i, count)
            out[i] = in[i] * (in[i] > 0 ? 1 : STELE_LEAK);
        break;
    case STELE_ELU:
        STELE_EACH (i, count)
            out[i] = in[i] > 0 ? in[i] : stele_exp(in[i]) - 1;
        break;
    case STELE_SIGMOID:
        STELE_EACH (i, count)
            out[i] = stele_sigmoid(in[i]);
        break;
    case STELE_TANH:
        STELE_EACH (i, count)
            out[i] = 2 * stele_sigmoid(2 * in[i]) - 1;
        break;
    }
}

/* Multiplies the gradient by the slope at which the activation gave y. */
STELE_ROW void stele_slope(float *gradient, const float *y, int count, stele_activation activation)
{
    switch (activation) {
    case STELE_LINEAR: break;
    case STELE_RELU:
        STELE_EACH (i, count)
            gradient[i] = stele_gated(gradient[i], y[i]);
        break;
    case STELE_LEAKY_RELU:
        STELE_EACH (i, count)
            gradient[i] *= y[i] > 0 ? 1 : STELE_LEAK;
        break;
    case STELE_ELU:
        STELE_EACH (i, count)
            gradient[i] *= 1 + (y[i] > 0 ? 0 : y[i]);
        break;
    case STELE_SIGMOID:
        STELE_EACH (i, count)
            gradient[i] *= y[i] * (1 - y[i]);
        break;
    case STELE_TANH:
        STELE_EACH (i, count)
            gradient[i] *= 1 - y[i] * y[i];
        break;
    }
}

#endif
