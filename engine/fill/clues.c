#include "engine/fill/clues.h"

#include <math.h>

#include "engine/fill/matches.h"
#include "kernels/integers.h"

enum { CELL = STELE_CLUE_CELL, WINDOW = STELE_WINDOW, HALF = WINDOW / 2 };
enum { UPRIGHT, UPSIDE_DOWN, NEGATIVE, BOTH, SIDEWAYS, POSES };
enum { SHORTLIST = 32, BEST = 12, BANDS = 2 };

/* Windows are compared in this band, which has little of either grain or stains. */
static const float fine = 0.5F, broad = 3;

/* Neighbouring pixels and windows repeat each other, so sums over them vary more than sums of
 * independent terms. These variances were measured on damage that holds no writing. */
static const float window_variance = 0.018F;
static const struct {
    float fine, broad, overlap;
} bands[BANDS] = {{0, 1.5F, 2}, {1.5F, 10, 25}};

typedef struct {
    stele_hand marks; /* The hand in the windows' band. It borrows the places. */
    stele_index index;
    const stele_plane *share;
    stele_plane found; /* In the windows' band. */
    struct {
        stele_plane found, expected, energy;
    } in[BANDS];
    stele_plane blots;             /* The energy of what is coarser than a stroke. */
    float hand_energy, hand_blots; /* Of the hand's writing: in the windows' band, and as above. */
} inquiry;

/* The energy of a band where the hand has written, which is in at least a quarter of its places. */
static bool energy_of_writing(float *out, const stele_hand *hand, float from, float to)
{
    stele_plane energy = stele_sketch_energy(&hand->sketches[0], from, to, CELL);
    if (!energy.values) return false;
    *out = stele_sketch_quantile(&hand->sketches[0], &energy, 0.75F);
    stele_plane_release(&energy);
    return true;
}

static bool open_inquiry(inquiry *out, const stele_hand *hand, const stele_sketch *damaged,
                         const stele_plane *expected)
{
    *out = (inquiry){
        .marks = *hand,
        .share = &damaged->share,
        .found = stele_sketch_band(damaged, fine, broad),
        .blots = stele_sketch_energy(damaged, 2, 12, CELL),
    };
    bool ok = out->found.values && out->blots.values;
    for (int i = 0; ok && i < BANDS; i++) {
        const stele_sketch guess = {*expected, damaged->share};
        out->in[i].found = stele_sketch_band(damaged, bands[i].fine, bands[i].broad);
        out->in[i].expected = stele_sketch_band(&guess, bands[i].fine, bands[i].broad);
        out->in[i].energy = stele_sketch_energy(damaged, bands[i].fine, bands[i].broad, 8);
        ok = out->in[i].found.values && out->in[i].expected.values && out->in[i].energy.values;
    }
    out->marks.sketches = g_new0(stele_sketch, hand->sketch_count);
    for (int i = 0; ok && i < hand->sketch_count; i++) {
        out->marks.sketches[i].grey = stele_sketch_band(&hand->sketches[i], fine, broad);
        ok = out->marks.sketches[i].grey.values;
    }
    ok = ok && energy_of_writing(&out->hand_energy, hand, fine, broad) &&
         energy_of_writing(&out->hand_blots, hand, 2, 12);
    return ok && stele_index_build(&out->index, &out->marks, 3);
}

static void close_inquiry(inquiry *work)
{
    stele_index_release(&work->index);
    for (int i = 0; i < work->marks.sketch_count; i++)
        stele_sketch_release(&work->marks.sketches[i]);
    g_free(work->marks.sketches);
    stele_plane_release(&work->found);
    for (int i = 0; i < BANDS; i++) {
        stele_plane_release(&work->in[i].found);
        stele_plane_release(&work->in[i].expected);
        stele_plane_release(&work->in[i].energy);
    }
    stele_plane_release(&work->blots);
}

/* Each band counts for as much as the damage is quiet in it. */
static stele_clue continuation(const inquiry *work, float contrast, int x, int y)
{
    stele_clue clue = {0, 0};
    for (int i = 0; i < BANDS; i++) {
        float noise = bands[i].overlap * stele_plane_row(&work->in[i].energy, y)[x] + 1e-9F;
        for (int row = y - CELL / 2; row < y + CELL / 2; row++)
            for (int column = x - CELL / 2; column < x + CELL / 2; column++) {
                if (stele_plane_row(work->share, row)[column] < 0.5F) continue;
                float expected = contrast * stele_plane_row(&work->in[i].expected, row)[column];
                clue.sum += expected * stele_plane_row(&work->in[i].found, row)[column] / noise;
                clue.variance += expected * expected / noise;
            }
    }
    /* A quiet cell must not outweigh all its neighbours. */
    float scale = 1 / sqrtf(1 + clue.variance / 10);
    return (stele_clue){scale * clue.sum, scale * scale * clue.variance};
}

/* As it lies, and ways in which no letter does. Chance favours none of them but the quarter turn:
 * rubble is shaded along the light as letters are, and loses by it too. */
static void strike_poses(stele_query *poses, const stele_query *query, float gain)
{
    for (int y = 0; y < WINDOW; y++)
        for (int x = 0; x < WINDOW; x++) {
            const struct {
                int x, y, sign;
            } from[POSES] = {[UPRIGHT] = {x, y, 1},
                             [UPSIDE_DOWN] = {WINDOW - 1 - x, WINDOW - 1 - y, 1},
                             [NEGATIVE] = {x, y, -1},
                             [BOTH] = {WINDOW - 1 - x, WINDOW - 1 - y, -1},
                             [SIDEWAYS] = {y, WINDOW - 1 - x, 1}};
            for (int i = 0; i < POSES; i++) {
                poses[i].grey[y][x] = from[i].sign * gain * query->grey[from[i].y][from[i].x];
                poses[i].trust[y][x] = query->trust[from[i].y][from[i].x];
            }
        }
}

/* How much of a window its best matches explain. */
static float explained(const stele_matches *matches)
{
    float sum = 1e-3F;
    for (int i = 0; i < stele_min(matches->count, BEST); i++)
        sum += fmaxf(logf((matches->energy + 1e-6F) / (matches->items[i].error + 1e-6F)), 0);
    return sum;
}

static stele_clue advantage(float upright, float chance, float cover)
{
    float weight = cover * cover;
    return (stele_clue){weight * 2 * (upright - chance) / (upright + chance),
                        weight * window_variance};
}

static void compare_poses(stele_clue_cell *cell, const inquiry *work, const stele_query *query,
                          float energy, float cover)
{
    stele_query poses[POSES];
    stele_matches matches[POSES];
    /* Louder than the hand, since only part of it can be letters. */
    strike_poses(poses, query, 2 * sqrtf(work->hand_energy / energy));
    stele_matches_find(matches, &work->index, poses, POSES, SHORTLIST);
    float upright = explained(&matches[UPRIGHT]), chance = 0;
    for (int i = UPSIDE_DOWN; i < SIDEWAYS; i++)
        chance += explained(&matches[i]) / (SIDEWAYS - UPSIDE_DOWN);
    cell->cover = cover;
    cell->resembles = advantage(upright, chance, cover);
    cell->stands = advantage(upright, explained(&matches[SIDEWAYS]), cover);
}

static stele_clue_cell judge_cell(const inquiry *work, float contrast, int x, int y)
{
    stele_query query;
    stele_query_cut(&query, &work->found, work->share, x, y);
    float whole = 0, covered = 1e-6F, energy = 0;
    for (int row = 0; row < WINDOW; row++)
        for (int column = 0; column < WINDOW; column++) {
            float taper = work->index.taper[row][column], grey = query.grey[row][column];
            whole += taper;
            covered += taper * query.trust[row][column];
            energy += taper * query.trust[row][column] * grey * grey;
        }
    energy /= covered;
    /* Wear weakens letters. Marks stronger than theirs belong to a hole, a crack or a chip. */
    bool loud = stele_plane_row(&work->blots, y)[x] > 2 * work->hand_blots * contrast * contrast;
    bool flat = energy <= 0.0025F * work->hand_energy * contrast * contrast;
    if (loud || flat) return (stele_clue_cell){0};

    stele_clue_cell cell = {.judged = true,
                            .grain = logf(stele_plane_row(&work->in[0].energy, y)[x] + 1e-12F) / 2,
                            .continues = continuation(work, contrast, x, y)};
    if (covered > 0.45F * whole) compare_poses(&cell, work, &query, energy, covered / whole);
    return cell;
}

stele_status stele_clues_measure(stele_clues *out, const stele_hand *hand,
                                 const stele_sketch *damaged, const stele_plane *expected,
                                 const stele_plane *wanted, const stele_watch *watch,
                                 stele_error *err)
{
    *out = (stele_clues){.width = stele_ceil_div(wanted->width, CELL),
                         .height = stele_ceil_div(wanted->height, CELL)};
    out->cells = g_new0(stele_clue_cell, (size_t)out->width * (size_t)out->height);
    inquiry work;
    stele_status status =
        open_inquiry(&work, hand, damaged, expected) ? STELE_OK : stele_fail_memory(err);
    for (int row = 0; !status && row < out->height; row++) {
        int y = row * CELL + CELL / 2;
#pragma omp parallel for schedule(dynamic)
        for (int column = 0; column < out->width; column++) {
            int x = column * CELL + CELL / 2;
            bool fits =
                stele_min(x, y) >= HALF && x + HALF <= wanted->width && y + HALF <= wanted->height;
            if (fits && stele_plane_row(wanted, y)[x] > 0)
                out->cells[row * out->width + column] = judge_cell(&work, hand->contrast, x, y);
        }
        status = stele_watch_tell(watch, (stele_progress){"mending", row, out->height}, err);
    }
    close_inquiry(&work);
    return status;
}
