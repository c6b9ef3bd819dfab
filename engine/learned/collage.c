#include "engine/learned/collage.h"

#include "engine/fill/sketch.h"

enum { SIDE = STELE_PATCH_SIDE, AREA = SIDE * SIDE };

static float mean_of(const float *values)
{
    float sum = 0;
    for (int at = 0; at < AREA; at++)
        sum += values[at];
    return sum / AREA;
}

/* A quarter or an eighth of the patch, in a corner. */
static void hide_rectangle(float *hole, stele_random *random)
{
    int shape = stele_random_below(random, 4), corner = stele_random_below(random, 4);
    int width = SIDE / (shape == 0 ? 4 : 2), height = SIDE / (shape == 1 ? 4 : 2);
    for (int at = 0; at < AREA; at++) {
        int x = at % SIDE, y = at / SIDE;
        hole[at] =
            (corner % 2 ? x : SIDE - 1 - x) < width && (corner / 2 ? y : SIDE - 1 - y) < height;
    }
}

/* All that lies beyond a ragged line. */
static void hide_tear(float *hole, stele_random *random)
{
    float edge[2 * SIDE], angle = 2 * (float)M_PI * stele_random_uniform(random);
    edge[0] = SIDE / 4.0F * (stele_random_uniform(random) - 0.8F);
    for (int i = 1; i < 2 * SIDE; i++)
        edge[i] = edge[0] + 0.9F * (edge[i - 1] - edge[0]) + stele_random_normal(random);
    float across = cosf(angle), down = sinf(angle);
    for (int at = 0; at < AREA; at++) {
        int x = at % SIDE - SIDE / 2, y = at / SIDE - SIDE / 2;
        hole[at] = x * across + y * down > edge[SIDE + (int)(y * across - x * down)];
    }
}

static void hide(float *hole, stele_random *random)
{
    const float least_share = 0.05F, most_share = 0.7F;
    for (int at = 0; at < AREA; at++)
        hole[at] = hole[at] > 0;
    int kind = stele_random_below(random, 4);
    float share = mean_of(hole);
    if (kind == 0)
        hide_rectangle(hole, random);
    else if (kind == 1 || share < least_share || share > most_share)
        hide_tear(hole, random);
}

typedef struct {
    float colour[AREA][3], blank[AREA], known[AREA];
} cutting;

static void cut(cutting *out, stele_patch_site place)
{
    stele_box box = {place.x - SIDE / 2, place.y - SIDE / 2, SIDE, SIDE};
    stele_planes_cut(*out->colour, place.plate->planes, 3, box);
    stele_planes_cut(out->blank, &place.plate->blank, 1, box);
    stele_planes_cut(out->known, &place.plate->planes[STELE_PLATE_KNOWN], 1, box);
}

/* Weights' squares add up to 1, which keeps the grain as strong where two scraps meet. */
static void lay_blank(stele_plane truth[3], float *covered, stele_patch_site place)
{
    cutting scrap;
    cut(&scrap, place);
    for (int at = 0; at < AREA; at++) {
        float share = scrap.blank[at] * (1 - covered[at]);
        covered[at] += share;
        for (int c = 0; c < 3; c++)
            truth[c].values[at] += sqrtf(share) * scrap.colour[at][c];
    }
}

/* One that would be mostly hidden is left off, or the network would be taught to make letters out
 * of nothing. */
static void paste_letter(stele_plane truth[3], const float *hole, stele_patch_site place,
                         stele_random *random)
{
    const float reach = 0.55F * STELE_SKETCH_LETTER, most_hidden = 0.4F;
    int left = SIDE / 4 + stele_random_below(random, SIDE / 2);
    int top = SIDE / 4 + stele_random_below(random, SIDE / 2);
    place.x += SIDE / 2 - left;
    place.y += SIDE / 2 - top;
    cutting scrap;
    cut(&scrap, place);
    float weight[AREA], ink = 0, hidden = 0;
    for (int at = 0; at < AREA; at++) {
        float inward = reach - (float)MAX(abs(at % SIDE - left), abs(at / SIDE - top));
        weight[at] = CLAMP(inward / 2, 0, 1) * (1 - scrap.blank[at]) * scrap.known[at];
        float mark = weight[at] * fabsf(scrap.colour[at][1]);
        ink += mark;
        hidden += mark * hole[at];
    }
    if (hidden > most_hidden * ink) return;
    for (int c = 0; c < 3; c++)
        for (int at = 0; at < AREA; at++)
            truth[c].values[at] += weight[at] * (scrap.colour[at][c] - truth[c].values[at]);
}

void stele_collage_make(stele_plate *patch, const stele_scraps *scraps, stele_random *random)
{
    stele_plane *planes = patch->planes, *truth = &planes[STELE_PLATE_TRUTH];
    float *hole = planes[STELE_PLATE_LOST].values;
    hide(hole, random);
    for (int i = 0; i < STELE_COLLAGE_BLANKS; i++)
        lay_blank(truth, planes[STELE_PLATE_KNOWN].values, scraps->blanks[i]);
    /* Turned upside down, the same surface gives nothing away. */
    for (int at = 0; at < AREA; at++)
        planes[STELE_PLATE_GRAIN].values[at] = hole[at] * truth[1].values[AREA - 1 - at];
    paste_letter(truth, hole, scraps->letter, random);
    for (int c = 0; c < 3; c++)
        for (int at = 0; at < AREA; at++)
            planes[c].values[at] = truth[c].values[at] * (1 - hole[at]);
}
