#include "engine/fill/support.h"

#include <math.h>

#include "engine/image/window.h"

/* The least room that hides a letter, as reaches from its middle; and how strong a stroke must be
 * to be followed into it, where 1 is a sound one. */
static const struct {
    float across, down; /* In letter heights. */
    float demand;
} rooms[] = {
    {0.125F, 0.41F, 0.7F}, /* A narrow letter, whole. */
    {0.22F, 0.25F, 0.3F},  /* The telling part of a wide one, or all of a small one. */
};

enum {
    FRINGE = 4, /* The ragged edge of a hole, which no rectangle reaches. */
    DEPTH = 11, /* How far a stroke is followed into one. */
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
        if (!room.values) stele_plane_release(&holes);
        for (size_t i = 0; holes.values && i < stele_plane_area(lost); i++)
            holes.values[i] = fmaxf(holes.values[i], rooms[r].demand * room.values[i]);
        stele_plane_release(&room);
    }
    return holes;
}

stele_plane stele_support_reach(const stele_plane *lost, const stele_plane *holes)
{
    stele_plane reach = stele_window_above(lost, DEPTH - 2, DEPTH - 2, 0.98F);
    for (size_t i = 0; reach.values && i < stele_plane_area(lost); i++)
        reach.values[i] = reach.values[i] == 0 || holes->values[i] == 0;
    return reach;
}

/* How strong the marks are around each pixel; 1 is a sound stroke of this hand. */
static stele_plane measure_strength(const stele_hand *hand, const stele_plane *mended)
{
    stele_plane strength = stele_plane_blur(mended, 0.7F);
    stele_plane_replace(&strength, stele_plane_product(&strength, &strength));
    stele_plane_replace(&strength, stele_plane_blur(&strength, 1));
    if (!strength.values) return strength;
    const stele_sketch *intact = &hand->sketches[0];
    float stroke = stele_sketch_quantile(intact, &strength, 0.9F);
    for (size_t i = 0; i < stele_plane_area(&strength); i++)
        strength.values[i] = sqrtf(strength.values[i] / fmaxf(stroke, 1e-6F));
    return strength;
}

/* One pixel further: a pixel is tied to intact writing as strongly as its best neighbour is, and
 * no more strongly than it is marked itself. */
static void follow(stele_plane *next, const stele_plane *ties, const stele_plane *strength)
{
    for (int y = 1; y < ties->height - 1; y++)
        for (int x = 1; x < ties->width - 1; x++) {
            float best = 0;
            for (int i = 0; i < 9; i++) {
                float tie = stele_plane_row(ties, y - 1 + i / 3)[x - 1 + i % 3];
                best = tie > best ? tie : best;
            }
            float own = stele_plane_row(strength, y)[x];
            stele_plane_row(next, y)[x] = best < own ? best : own;
        }
}

stele_plane stele_support_measure(const stele_hand *hand, const stele_plane *mended,
                                  const stele_plane *holes, const stele_plane *reach)
{
    stele_plane strength = measure_strength(hand, mended);
    stele_plane_replace(&strength, stele_plane_product(&strength, reach));
    stele_plane ties = stele_plane_copy(&strength), next = stele_plane_copy(&ties);
    for (size_t i = 0; next.values && i < stele_plane_area(&ties); i++)
        ties.values[i] *= hand->sketches[0].share.values[i] > 0.9F;
    for (int step = 0; next.values && step < DEPTH + 1; step += 2) {
        follow(&next, &ties, &strength);
        follow(&ties, &next, &strength);
    }
    for (size_t i = 0; next.values && i < stele_plane_area(&ties); i++) {
        float demand = holes->values[i], tied = (ties.values[i] - demand) / 0.2F;
        next.values[i] = demand > 0 ? fminf(fmaxf(tied, 0), 1) : 1;
    }
    stele_plane_replace(&next, stele_window_mean(&next, 1, 1));
    stele_plane_release(&ties);
    stele_plane_release(&strength);
    return next;
}
