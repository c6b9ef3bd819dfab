/* Convolution of whole NHWC tensors of floats, y = x * filter, and its two gradients. */
#ifndef STELE_KERNELS_DENSE_H
#define STELE_KERNELS_DENSE_H

#include "kernels/activation.h"
#include "kernels/device.h"

enum { STELE_MOST_KERNEL = 15 };

/* Which of the three is found from the other two. For x and the filter, y holds a gradient. */
typedef enum { STELE_FIND_Y, STELE_FIND_X, STELE_FIND_FILTER } stele_dense_goal;

/* The filter is [outputs][kernel][kernel][inputs]. */
typedef struct {
    stele_dense_goal goal;
    stele_type type;           /* Factors are rounded to this. */
    int images, height, width; /* Of x. */
    int inputs, outputs;
    int kernel, stride, dilation;
    int margin; /* Of zeros, round x. */
} stele_dense;

typedef struct {
    float *x, *filter, *y;
    bool add;          /* To what the goal holds. Not with the next two. */
    const float *bias; /* NULL, or one for each channel. Neither is for the filter. */
    stele_activation then;
    void *workspace;
} stele_dense_data;

/* A side of y, from that of x; 0 if the kernel does not fit. */
static inline int stele_dense_side(const stele_dense *dense, int side)
{
    int room = side + 2 * dense->margin - dense->dilation * (dense->kernel - 1);
    return room > 0 ? (room - 1) / dense->stride + 1 : 0;
}

#endif
