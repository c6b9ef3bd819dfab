/* Some pictures flowing through a trunk together, down one upright strip. Each stage holds only the
 * few rows that the next has yet to read, and computes only positions on which a tap can differ. */
#ifndef STELE_ENGINE_METRICS_FLOW_H
#define STELE_ENGINE_METRICS_FLOW_H

#include "engine/metrics/trunk.h"
#include "engine/picture/picture.h"

enum { STELE_MOST_FLOWING = 1 + STELE_MOST_JUDGED };

/* Some rows of a tap. */
typedef struct {
    const stele_trunk_stage *stage;
    stele_box grid;           /* All of its positions. */
    stele_box own;            /* Those that are handed over now, and at no other time. */
    const stele_region *held; /* The rows of `values`. At any other position the pictures agree. */
    const stele_tensor *values; /* For each picture. */
} stele_tap_rows;

typedef struct {
    const stele_trunk *trunk;
    const stele_picture *pictures[STELE_MOST_FLOWING];
    int count;
    int left, right;             /* The strip. A multiple of 16 stands between two. */
    const stele_region *unequal; /* At least the pixels that differ within reach of the strip. */
    void (*visit)(void *context, const stele_tap_rows *);
    void *context;
} stele_flow;

/* How far a pixel's effect spreads in either network, at most. */
enum { STELE_FLOW_REACH = 128 };

/* Whether a picture is large enough to give every stage a position. */
bool stele_flow_fits(const stele_trunk *trunk, int width, int height);

stele_status stele_flow_run(const stele_flow *flow, const stele_watch *watch, stele_error *err);

#endif
