#include "engine/fill/support.h"

#include <math.h>

#include "engine/image/mean.h"
#include "engine/image/window.h"

/* The least room that hides a letter, as reaches from its middle; and how strong a stroke must be
 * to be followed into it, where 1 is a sound one. */
static const struct {
    float across, down; /* In letter heights. */
    float demand;
} rooms[] = {
    {0.125F, 0.41F, 0.5F}, /* An I. */
    {0.22F, 0.25F, 0.3F},  /* The telling part of a letter, or all of a small one. */
    {0.19F, 0.41F, 1.2F},  /* Most letters, whole. */
};

enum {
    FRINGE = 4, /* The ragged edge of a hole, which no rectangle reaches. */
    DEPTH = 9,  /* How far from the edge of one a stroke is looked for. */
    LONGEST_TIE = 16,
};

stele_plane stele_support_holes(const stele_plane *lost, float letter_height)
{
    stele_plane holes = stele_plane_new(lost->width, lost->height);
    for (size_t r = 0; holes.values && r < G_N_ELEMENTS(rooms); r++) {
        int across = (int)lroundf(rooms[r].across * letter_height);
        int down = (int)lroundf(rooms[r].down * letter_height);
        stele_plane room = stele_window_above(lost, across, down, 0.98F);
        stele_plane_replace(&room,
                            stele_window_above(&room, across + FRINGE, down + FRINGE, 1e-4F));
        if (!room.values) {
            stele_plane_release(&holes);
            break;
        }
        for (size_t i = 0; i < stele_plane_area(lost); i++)
            holes.values[i] = fmaxf(holes.values[i], rooms[r].demand * room.values[i]);
        stele_plane_release(&room);
    }
    return holes;
}

stele_plane stele_support_reach(const stele_plane *lost, const stele_plane *holes)
{
    stele_plane reach = stele_window_above(lost, DEPTH, DEPTH, 0.98F);
    for (size_t i = 0; reach.values && i < stele_plane_area(lost); i++)
        reach.values[i] = reach.values[i] == 0 || holes->values[i] == 0;
    return reach;
}

/* The root mean square of the counted pixels around each one. */
static stele_plane measure_strength(const stele_plane *grey, const stele_plane *counted)
{
    stele_plane strength = stele_mean_nearby(grey, counted, 0.7F, 1e-3F);
    stele_plane_replace(&strength, stele_plane_product(&strength, &strength));
    stele_plane_replace(&strength, stele_mean_nearby(&strength, counted, 1, 1e-3F));
    for (size_t i = 0; strength.values && i < stele_plane_area(&strength); i++)
        strength.values[i] = counted->values[i] * sqrtf(strength.values[i]);
    return strength;
}

/* One pixel further: a pixel is tied as strongly as its best neighbour, and no more strongly than
 * it is marked itself. */
static void follow(stele_plane *next, const stele_plane *ties, const stele_plane *strength)
{
    for (int y = 1; y < ties->height - 1; y++) {
        const float *own = stele_plane_row(strength, y);
        float *out = stele_plane_row(next, y);
#pragma omp simd
        for (int x = 1; x < ties->width - 1; x++) {
            float best = 0;
#pragma GCC unroll 9
            for (int i = 0; i < 9; i++) {
                float tie = stele_plane_row(ties, y - 1 + i / 3)[x - 1 + i % 3];
                best = tie > best ? tie : best;
            }
            out[x] = best < own[x] ? best : own[x];
        }
    }
}

/* For each pixel, the weakest link in its strongest short path from a mark that is `known`. */
static stele_plane measure_ties(const stele_plane *marks, const stele_plane *known,
                                const stele_plane *strength)
{
    stele_plane ties = measure_strength(marks, known), next = stele_plane_copy(&ties);
    if (!next.values || !strength->values) stele_plane_release(&ties);
    for (int step = 0; ties.values && step < LONGEST_TIE; step += 2) {
        follow(&next, &ties, strength);
        follow(&ties, &next, strength);
    }
    stele_plane_release(&next);
    return ties;
}

/* How far each pixel stands out from what is known around it. */
static stele_plane measure_marks(const stele_plane *mended, const stele_plane *known)
{
    stele_plane marks = stele_mean_nearby(mended, known, 5, 0.01F);
    for (size_t i = 0; marks.values && i < stele_plane_area(&marks); i++)
        marks.values[i] = mended->values[i] - marks.values[i];
    return marks;
}

stele_plane stele_support_enforce(stele_plane *mended, const stele_hand *hand,
                                  const stele_remains *remains, const stele_plane *holes,
                                  const stele_plane *reach)
{
    const float slack = 1.3F; /* A stroke may grow this much stronger than its tie. */
    stele_plane known = stele_plane_copy(&remains->doubt);
    if (!known.values) return known;
    for (size_t i = 0; i < stele_plane_area(&known); i++)
        known.values[i] = !isinf(known.values[i]);
    stele_plane marks = measure_marks(mended, &known), strength = measure_strength(&marks, reach);
    stele_plane support = measure_ties(&marks, &known, &strength);
    float stroke = support.values ? stele_sketch_quantile(&hand->sketches[0], &strength, 0.9F) : 0;
    for (size_t i = 0; support.values && i < stele_plane_area(&support); i++) {
        float tie = support.values[i], demand = holes->values[i];
        if (known.values[i] == 0 && strength.values[i] > slack * tie)
            mended->values[i] -= marks.values[i] * (1 - slack * tie / strength.values[i]);
        float met = (tie / fmaxf(stroke, 1e-3F) - demand) / 0.2F;
        support.values[i] = demand > 0 ? fminf(fmaxf(met, 0), 1) : 1;
    }
    stele_plane_release(&strength);
    stele_plane_release(&marks);
    stele_plane_release(&known);
    stele_plane_replace(&support, stele_window_mean(&support, 1, 1));
    return support;
}
