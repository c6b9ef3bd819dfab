#include "engine/align/grooves.h"

#include <math.h>
#include <string.h>

#include "kernels/integers.h"
#include "kernels/vectorised.h"

/* Grain runs every way at once, so a direction counts only by what it has over the rest. */
static const float GRAIN = 0.7F;

/* The share of the uprights' strength that any other direction may have, over a whole picture. */
static const float MOST_OF_UPRIGHT = 0.8F;
static const float SMOOTHING = 0.7F; /* Pixels. */
static const float RIDGE = 80.0F;    /* Makes a stroke's middle as strong as its edges. */
static const float FAINT = 1.0F;     /* The energy under which grooves are not made stronger. */
/* How much of what runs on one way past a letter is the surface's own. */
static const float FIBRE = 0.5F;
/* In letter heights. */
static const float FIBRE_REACH = 0.7F;
static const float LEVEL_REACH = 0.2F;

/* Twice each direction's angle, since a stroke's two edges face opposite ways. */
static const float COSINES[STELE_DIRECTIONS] = {1, 0.5F, -0.5F, -1, -0.5F, 0.5F};
static const float SINES[STELE_DIRECTIONS] = {0, 0.866F, 0.866F, 0, -0.866F, -0.866F};

/* A gradient or a curvature, with its angle doubled: its length is its energy. */
typedef struct {
    stele_plane cosine, sine;
} energies;

/* Edges and ridges together answer alike to a stroke of any profile. */
STELE_VECTORISED static void trace_row(const energies *out, const stele_plane *grey, int y)
{
    const float *above = stele_plane_row(grey, y - 1), *row = stele_plane_row(grey, y);
    const float *below = stele_plane_row(grey, y + 1);
    float *cosine = stele_plane_row(&out->cosine, y), *sine = stele_plane_row(&out->sine, y);
    int end = grey->width - 1;

#pragma omp simd
    for (int x = 1; x < end; x++) {
        float falling = below[x + 1] - above[x - 1], rising = above[x + 1] - below[x - 1];
        float across = 2 * (row[x + 1] - row[x - 1]) + falling + rising;
        float down = 2 * (below[x] - above[x]) + falling - rising;
        float xx = row[x - 1] + row[x + 1] - 2 * row[x], yy = above[x] + below[x] - 2 * row[x];
        float xy = (above[x - 1] + below[x + 1] - above[x + 1] - below[x - 1]) / 4;
        cosine[x] = across * across - down * down + RIDGE * (xx + yy) * (xx - yy);
        sine[x] = 2 * across * down + RIDGE * (xx + yy) * 2 * xy;
    }
}

STELE_VECTORISED static void project(stele_plane *energy, const energies *traced, int direction)
{
    float cosine = COSINES[direction], sine = SINES[direction];
    size_t count = stele_plane_area(energy);
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        float c = traced->cosine.values[i], s = traced->sine.values[i];
        float along = c * cosine + s * sine;
        along = (along + fabsf(along)) / 2;
        energy->values[i] = along * along * along / (c * c + s * s + 1e-12F);
    }
}

/* The strength of one direction, pooled into cells. */
static stele_plane pool(const energies *traced, int direction)
{
    stele_plane energy = stele_plane_new(traced->sine.width, traced->sine.height);
    if (energy.values) project(&energy, traced, direction);
    stele_plane_replace(&energy,
                        stele_plane_resize(&energy, stele_ceil_div(energy.width, STELE_CELL),
                                           stele_ceil_div(energy.height, STELE_CELL)));

    for (size_t i = 0; energy.values && i < stele_plane_area(&energy); i++)
        energy.values[i] = sqrtf(energy.values[i]);
    return energy;
}

/* Light from above, or a papyrus's fibres, can make the other directions drown the uprights, which
 * in writing are the strongest. */
static void favour_uprights(stele_plane *grooves)
{
    double sums[STELE_DIRECTIONS] = {0};
    for (int y = 0; y < grooves->height; y++)
        for (int x = 0; x < grooves->width; x++)
            sums[y % STELE_DIRECTIONS] += stele_plane_row(grooves, y)[x];
    double most = MOST_OF_UPRIGHT * sums[0], before = 0, after = 0;
    for (int d = 0; d < STELE_DIRECTIONS; d++) {
        before += sums[d];
        after += d ? fmin(sums[d], most) : sums[d];
    }
    for (int y = 0; most > 0 && y < grooves->height; y++) {
        int d = y % STELE_DIRECTIONS;
        float gain = (float)(before / after * (d && sums[d] > most ? most / sums[d] : 1));
        for (int x = 0; x < grooves->width; x++)
            stele_plane_row(grooves, y)[x] *= gain;
    }
}

static bool trace_energies(energies *out, const stele_plane *grey, const stele_plane *trust)
{
    stele_plane smooth = stele_plane_blur(grey, SMOOTHING);
    *out = (energies){stele_plane_new(grey->width, grey->height),
                      stele_plane_new(grey->width, grey->height)};
    bool ok = smooth.values && out->cosine.values && out->sine.values;
    for (int y = 1; ok && y < grey->height - 1; y++)
        trace_row(out, &smooth, y);
    for (size_t i = 0; ok && trust && i < stele_plane_area(trust); i++) {
        out->cosine.values[i] *= trust->values[i] * trust->values[i];
        out->sine.values[i] *= trust->values[i] * trust->values[i];
    }
    stele_plane_release(&smooth);
    return ok;
}

static void keep_dominant(float *cell, size_t stride)
{
    float mean = 0;
    for (int d = 0; d < STELE_DIRECTIONS; d++)
        mean += cell[d * stride] / STELE_DIRECTIONS;
    for (int d = 0; d < STELE_DIRECTIONS; d++) {
        float excess = cell[d * stride] - GRAIN * mean;
        cell[d * stride] = excess > 0 ? excess : 0;
    }
}

stele_plane stele_grooves_trace(const stele_plane *grey, const stele_plane *trust)
{
    int width = stele_ceil_div(grey->width, STELE_CELL);
    int rows = stele_ceil_div(grey->height, STELE_CELL);
    if (!grey->values || (trust && !trust->values)) return (stele_plane){0};
    energies traced;
    stele_plane grooves = {0};
    if (trace_energies(&traced, grey, trust))
        grooves = stele_plane_new(width, rows * STELE_DIRECTIONS);
    for (int d = 0; grooves.values && d < STELE_DIRECTIONS; d++) {
        stele_plane energy = pool(&traced, d);
        if (!energy.values) stele_plane_release(&grooves);
        for (int y = 0; grooves.values && y < rows; y++)
            memcpy(stele_plane_row(&grooves, y * STELE_DIRECTIONS + d), stele_plane_row(&energy, y),
                   width * sizeof(float));
        stele_plane_release(&energy);
    }
    if (grooves.values && trust) favour_uprights(&grooves);
    for (int y = 0; grooves.values && y < rows; y++)
        for (int x = 0; x < width; x++)
            keep_dominant(stele_plane_row(&grooves, y * STELE_DIRECTIONS) + x, width);
    stele_plane_release(&traced.sine);
    stele_plane_release(&traced.cosine);
    return grooves;
}

static bool remove_fibres(stele_plane *grooves, int direction, float reach)
{
    stele_plane usual = stele_plane_new(grooves->width, stele_grooves_rows(grooves));
    for (int y = 0; usual.values && y < usual.height; y++)
        memcpy(stele_plane_row(&usual, y),
               stele_plane_row(grooves, y * STELE_DIRECTIONS + direction),
               usual.width * sizeof(float));
    stele_plane_replace(&usual, stele_plane_blur(&usual, reach));
    if (!usual.values) return false;
    for (int y = 0; y < usual.height; y++) {
        float *row = stele_plane_row(grooves, y * STELE_DIRECTIONS + direction);
        for (int x = 0; x < usual.width; x++) {
            float excess = row[x] - FIBRE * stele_plane_row(&usual, y)[x];
            row[x] = excess > 0 ? excess : 0;
        }
    }
    stele_plane_release(&usual);
    return true;
}

bool stele_grooves_level(stele_plane *grooves, int letter_height)
{
    if (!grooves->values) return false;
    for (int d = 0; d < STELE_DIRECTIONS; d++)
        if (!remove_fibres(grooves, d, FIBRE_REACH * letter_height)) return false;
    stele_plane energy = stele_plane_new(grooves->width, stele_grooves_rows(grooves));
    for (int y = 0; energy.values && y < grooves->height; y++) {
        const float *row = stele_plane_row(grooves, y);
        float *sums = stele_plane_row(&energy, y / STELE_DIRECTIONS);
        for (int x = 0; x < grooves->width; x++)
            sums[x] += row[x] * row[x] / STELE_DIRECTIONS;
    }
    stele_plane_replace(&energy, stele_plane_blur(&energy, LEVEL_REACH * letter_height));
    if (!energy.values) return false;
    for (size_t i = 0; i < stele_plane_area(&energy); i++)
        energy.values[i] = 1 / sqrtf(energy.values[i] + FAINT);
    for (int y = 0; y < grooves->height; y++) {
        float *row = stele_plane_row(grooves, y);
        const float *gains = stele_plane_row(&energy, y / STELE_DIRECTIONS);
        for (int x = 0; x < grooves->width; x++)
            row[x] *= gains[x];
    }
    stele_plane_release(&energy);
    return true;
}

/* Splits a position between the whole number before it and the next, both below `count`. */
static int split(float position, int count, float *share)
{
    position = stele_clampf(position, 0, count - 1);
    int whole = stele_min((int)position, count - 2);
    *share = position - whole;
    return whole;
}

void stele_grooves_sample(stele_plane *patch, const stele_plane *grooves, stele_pose pose)
{
    int rows = stele_grooves_rows(patch), next = STELE_DIRECTIONS * grooves->width;
    for (int row = 0; row < rows; row++) {
        float down, right, below = row - 0.5F * (rows - 1);
        float x = pose.x - 0.5F - pose.slant * below - 0.5F * (patch->width - 1) * pose.step_x;
        int top = split(pose.y - 0.5F + below * pose.step_y, stele_grooves_rows(grooves), &down);
        for (int i = 0; i < patch->width; i++) {
            int left = split(x + i * pose.step_x, grooves->width, &right);
            for (int d = 0; d < STELE_DIRECTIONS; d++) {
                const float *at = stele_plane_row(grooves, top * STELE_DIRECTIONS + d) + left;
                float upper = at[0] + right * (at[1] - at[0]);
                float lower = at[next] + right * (at[next + 1] - at[next]);
                stele_plane_row(patch, row * STELE_DIRECTIONS + d)[i] =
                    upper + down * (lower - upper);
            }
        }
    }
}
