#include "engine/letters/bands.h"

#include <math.h>
#include <stdlib.h>

#include "engine/letters/strips.h"

enum {
    GAP = 3,    /* Rows of quiet that part two lines. */
    MARGIN = 2, /* Heights searched past those wanted, so that none piles up at the limits. */
};
static const float CHANCE = 0.06F; /* The contrast that a blank surface reaches. */

/* What is known of one row of a strip. */
typedef struct {
    float strokes; /* Over the GAP rows from here down. */
    float intact;  /* The share of those rows that is seen, in a strip of full width. */
    float total;   /* Of the best choice of bands above this row. */
    int height;    /* Of that choice's band that ends here, or 0. */
    float excess;  /* That band's contrast beyond chance. */
} row;

static float lesser(float a, float b)
{
    return a < b ? a : b;
}

/* Extends the best choice of bands to the row `bottom`. */
static void choose_band(row *rows, const stele_strips *strips, int strip, int bottom, int lowest,
                        int highest)
{
    row *end = &rows[bottom];
    end->total = end[-1].total;
    const row *last = end - GAP;
    if (last->strokes <= end->strokes) return;

    float weakest = last->strokes;
    for (int height = GAP; height <= highest && height + GAP <= bottom; height++) {
        const row *first = end - height, *above = first - GAP;
        weakest = lesser(weakest, first->strokes);
        if (height < lowest || first->strokes <= above->strokes) continue;

        /* The weakest rows count too, or two lines and their gap would pass for one. */
        float mean = stele_strip_strokes(strips, strip, bottom - height, bottom);
        float inside = (mean + weakest) / 2, outside = fmaxf(above->strokes, end->strokes);
        if (inside <= outside) continue;
        /* Chance grows as the inverse square root of the pixels seen. */
        float seen =
            lesser(lesser(above->intact, end->intact), lesser(first->intact, last->intact));
        float excess = (inside - outside) / mean * sqrtf(seen) - CHANCE;
        /* Above 0, so only a band with some excess can be chosen. */
        float steps = (first->strokes - above->strokes + last->strokes - end->strokes) / mean;
        float total = first->total + excess * steps;
        if (total <= end->total) continue;
        end->total = total;
        end->height = height;
        end->excess = excess;
    }
}

/* Chooses the bands that do not overlap and have the most contrast and the most abrupt edges. */
static void choose_bands(row *rows, int count, const stele_strips *strips, int strip, int lowest,
                         int highest)
{
    for (int y = 0; y < count; y++) {
        rows[y] = (row){
            .strokes = stele_strip_strokes(strips, strip, y, y + GAP),
            .intact = stele_strip_intact(strips, strip, y, y + GAP) / (GAP * STELE_STRIP_WIDTH),
        };
        if (y >= GAP) choose_band(rows, strips, strip, y, lowest, highest);
    }
}

/* How much of the two rows around an edge belongs to the band. Blur makes a band of great contrast
 * look taller; this measure, in which the strengths' square roots are undone, does not move. */
static float rows_within(const stele_strips *strips, int strip, int edge, float inside,
                         float outside)
{
    float rows = 0;
    for (int y = edge - 1; y <= edge; y++) {
        float here = stele_strip_strokes(strips, strip, y, y + 1);
        float share = (here * here - outside * outside) / (inside * inside - outside * outside);
        rows += stele_clampf(share, 0, 1);
    }
    return rows;
}

static stele_band band_ending(const row *end, int bottom, const stele_strips *strips, int strip)
{
    int top = bottom - end->height;
    float mean = stele_strip_strokes(strips, strip, top, bottom);
    float height = end->height - 2 +
                   rows_within(strips, strip, top, mean, end[-end->height - GAP].strokes) +
                   rows_within(strips, strip, bottom, mean, end->strokes);
    /* Letters have as much upright stroke as level. Rough stone between two mouldings has not. */
    float upright = lesser(stele_strip_uprightness(strips, strip, top - GAP, bottom + GAP), 1);
    float unshared = (strips->width + strips->step * (strips->count - 1)) / strips->count;
    return (stele_band){
        .x = 1 + strip * strips->step + 0.5F * strips->width,
        .y = 0.5F * (top + bottom),
        .height = height / hypotf(1, strips->slope),
        .slope = strips->slope,
        .evidence = end->excess * end->excess * powf(upright, 8) * unshared / STELE_STRIP_WIDTH,
    };
}

bool stele_bands_find(stele_bands *bands, const stele_plane *grey, const stele_plane *damage,
                      int lowest, int highest)
{
    stele_strips strips;
    bool ok = stele_strips_cut(&strips, grey, damage);
    int row_count = grey->height - GAP + 1;
    row *rows = calloc(grey->height, sizeof *rows);
    size_t most = 1 + (size_t)strips.count * (grey->height / lowest);
    *bands = (stele_bands){ok && rows ? calloc(most, sizeof(stele_band)) : NULL, 0};
    ok = ok && rows && bands->items;

    for (int strip = 0; ok && strip < strips.count; strip++) {
        choose_bands(rows, row_count, &strips, strip, lowest - MARGIN, highest + MARGIN);
        for (int y = row_count - 1; y > 0; y -= rows[y].height ? rows[y].height : 1) {
            if (rows[y].height < lowest || rows[y].height > highest) continue;
            bands->items[bands->count++] = band_ending(&rows[y], y, &strips, strip);
        }
    }
    free(rows);
    stele_strips_release(&strips);
    return ok;
}
