/* One forward pass over a canvas, a window at a time, so that memory never follows its size. */
#ifndef STELE_ENGINE_VGG_SWEEP_H
#define STELE_ENGINE_VGG_SWEEP_H

#include "engine/vgg/canvas.h"
#include "engine/vgg/network.h"
#include "engine/watch.h"

/* One layer's values in one window. */
typedef struct {
    int layer;
    stele_box box; /* The window, on the layer's grid. Windows do not overlap. */
    stele_tensor values;
    const stele_region *held; /* The rows of `values`: at least what is wanted in the box. */
    stele_arena *arena;       /* For memory that the visitor needs until it returns. */
} stele_window;

typedef struct {
    const stele_canvas *canvas;
    const stele_region *wanted[STELE_MOST_LAYERS]; /* NULL for nothing. */
    void (*visit)(void *context, const stele_window *);
    void *context;
    const char *stage; /* For progress. */
} stele_sweep;

/* Computes the wanted positions, and no more than they depend on. */
stele_status stele_sweep_run(stele_vgg *vgg, const stele_sweep *sweep, const stele_watch *watch,
                             stele_error *err);

/* For a visitor: a mix that takes `part`, which must be held, from the window. */
stele_mix stele_window_gather(const stele_window *window, const stele_region *part);

#endif
