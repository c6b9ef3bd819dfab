#include "engine/fill/traces.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "engine/fill/clues.h"
#include "engine/fill/estimate.h"
#include "engine/fill/margin.h"
#include "engine/image/boxes.h"
#include "engine/image/parts.h"
#include "engine/image/window.h"
#include "kernels/integers.h"

enum {
    CELL = STELE_CLUE_CELL,
    /* Damage less than twice this wide is taken as lost: its surroundings say enough, and a mask
     * so thin is as much margin as crack. */
    THICK = 5,
    NEAR = 7,            /* Cells within which clues are pooled. */
    MOST_WITNESSES = 512 /* Cells heard from the whole picture. */
};

/* In standard deviations of chance: what a place must show, and how much of that other places
 * with the same grain may show for it, since one weather wore them all. */
static const float convincing = 2.6F, most_hearsay = 1.7F;
/* Those others are heard only once, together, they show more than this. */
static const float most_chance = 2.5F;
/* Grains this close, in their logarithm, are the very same. */
static const float same_grain = 0.1F;

typedef struct {
    stele_clue continues, resembles, stands;
} tally;

/* What the clues say of a judged cell. */
typedef struct {
    int cell, patch;
    float grain;           /* Of the middle of the damage nearby. */
    float strict, lenient; /* How far it is past convincing, by `resembles` and by `stands`. */
} finding;

static void add_clue(stele_clue *sum, stele_clue clue, float weight)
{
    sum->sum += weight * clue.sum;
    sum->variance += weight * weight * clue.variance;
}

static void hear(tally *sum, const stele_clue_cell *witness, const stele_clue_cell *place,
                 float weight)
{
    float difference = (witness->grain - place->grain) / 0.3F;
    weight *= expf(-difference * difference / 2);
    add_clue(&sum->continues, witness->continues, weight);
    add_clue(&sum->resembles, witness->resembles, weight);
    add_clue(&sum->stands, witness->stands, weight);
}

/* The added variances silence clues that rest on next to nothing. */
static float significance(stele_clue continues, stele_clue likeness)
{
    return (continues.sum / sqrtf(continues.variance + 1) +
            likeness.sum / sqrtf(likeness.variance + 0.01F)) /
           sqrtf(2);
}

/* The patch of thick damage that is nearest to a pixel, or 0 if none is within a cell of it. */
static int patch_near(const stele_parts *patches, const stele_plane *core, int x, int y)
{
    const int *own = patches->of + (size_t)y * (size_t)core->width + x;
    if (*own) return *own;
    stele_box box = stele_box_intersect(stele_box_grow((stele_box){x, y, 1, 1}, THICK + CELL),
                                        stele_plane_box(core));
    int least = INT_MAX, nearest = 0;
    for (int down = box.y - y; down < box.y + box.height - y; down++)
        for (int across = box.x - x; across < box.x + box.width - x; across++) {
            int patch = own[(ptrdiff_t)down * core->width + across];
            int distance = down * down + across * across;
            if (patch && distance < least) least = distance, nearest = patch;
        }
    return nearest;
}

static void weigh_place(finding *out, const stele_clues *clues, const finding *judged, int count)
{
    const stele_clue_cell *place = &clues->cells[out->cell];
    int x = out->cell % clues->width, y = out->cell / clues->width;
    tally near = {0}, all = {0};
    float grain = 0, heard = 0;
    for (int row = stele_max(y - NEAR, 0); row <= stele_min(y + NEAR, clues->height - 1); row++)
        for (int column = stele_max(x - NEAR, 0); column <= stele_min(x + NEAR, clues->width - 1);
             column++) {
            const stele_clue_cell *witness = &clues->cells[row * clues->width + column];
            if (!witness->judged || witness->patch != place->patch) continue;
            float distance = hypotf(column - x, row - y) * CELL / STELE_SKETCH_LETTER;
            float weight = expf(-distance * distance / 2);
            hear(&near, witness, place, weight);
            weight *= witness->cover * witness->cover + 1e-4F;
            grain += weight * witness->grain;
            heard += weight;
        }
    for (int i = 0; i < count; i += count / MOST_WITNESSES + 1)
        hear(&all, &clues->cells[judged[i].cell], place, 1);
    float hearsay = 2 * (significance(all.continues, all.resembles) - most_chance);
    float needed = convincing - fminf(fmaxf(hearsay, 0), most_hearsay);
    out->grain = grain / heard;
    out->strict = significance(near.continues, near.resembles) - needed;
    out->lenient = significance(near.continues, near.stands) - needed;
}

/* A place is no rubble if, in other patches, a third of those with its very grain are proved worn.
 * A few cells alone prove nothing. */
static bool is_vouched_for(const finding *place, const finding *judged, int count)
{
    int alike = 8, worn = 0;
    for (int i = 0; i < count; i += count / MOST_WITNESSES + 1) {
        if (judged[i].patch == place->patch || fabsf(judged[i].grain - place->grain) >= same_grain)
            continue;
        alike++;
        worn += judged[i].strict > 0;
    }
    return 3 * worn > alike;
}

/* For each cell, how far it is past convincing; within 1 either way, so that none sways its
 * neighbours more than another. */
static stele_plane weigh_clues(const stele_clues *clues)
{
    stele_plane verdicts = stele_plane_new(clues->width, clues->height);
    if (!verdicts.values) return verdicts;
    finding *judged = g_new0(finding, stele_plane_area(&verdicts));
    int count = 0;
    for (int i = 0; i < clues->width * clues->height; i++) {
        verdicts.values[i] = -1;
        if (clues->cells[i].judged)
            judged[count++] = (finding){.cell = i, .patch = clues->cells[i].patch};
    }
    for (int i = 0; i < count; i++)
        weigh_place(&judged[i], clues, judged, count);
    for (int i = 0; i < count; i++) {
        float margin = judged[i].strict;
        if (is_vouched_for(&judged[i], judged, count)) margin = fmaxf(margin, judged[i].lenient);
        verdicts.values[judged[i].cell] = fminf(fmaxf(margin, -1), 1);
    }
    g_free(judged);
    return verdicts;
}

/* By the four cells round a pixel, but for those of other patches: a chip may lie beside wear. */
static bool is_worn(const stele_clues *clues, const stele_plane *verdicts, int patch, int x, int y)
{
    float across = (x + 0.5F) / CELL - 0.5F, down = (y + 0.5F) / CELL - 0.5F, sum = 0;
    for (int row = (int)down; row <= stele_min((int)down + 1, clues->height - 1); row++)
        for (int column = (int)across; column <= stele_min((int)across + 1, clues->width - 1);
             column++) {
            const stele_clue_cell *cell = &clues->cells[row * clues->width + column];
            if (cell->judged && cell->patch != patch) continue;
            sum += (1 - fabsf(across - column)) * (1 - fabsf(down - row)) *
                   stele_plane_row(verdicts, row)[column];
        }
    return sum > 0;
}

/* Sets `out` wherever `thick` damage is worn. */
static bool give_verdicts(stele_plane *out, stele_clues *clues, const stele_plane *core,
                          const stele_plane *thick, const stele_plane *damage)
{
    stele_parts patches;
    if (!stele_parts_find(&patches, core)) return false;
    for (int i = 0; i < clues->width * clues->height; i++)
        if (clues->cells[i].judged)
            clues->cells[i].patch = patch_near(&patches, core, i % clues->width * CELL + CELL / 2,
                                               i / clues->width * CELL + CELL / 2);
    stele_plane verdicts = weigh_clues(clues);
    bool ok = verdicts.values;
    for (int y = 0; ok && y < out->height; y++)
        for (int x = 0; x < out->width; x++)
            stele_plane_row(out, y)[x] =
                stele_plane_row(thick, y)[x] > 0 && stele_plane_row(damage, y)[x] > 0 &&
                is_worn(clues, &verdicts, patch_near(&patches, core, x, y), x, y);
    stele_plane_release(&verdicts);
    free(patches.of);
    return ok;
}

/* What the sound pixels suggest just inside the thick damage. */
static stele_status expect(stele_plane *out, const stele_hand *hand, const stele_sketch *sound,
                           const stele_sketch *damaged, const stele_plane *core,
                           const stele_plane *thick, const stele_watch *watch, stele_error *err)
{
    const stele_round glance = {.step = 2, .stride = 5, .least = 0.05F, .matches = 48, .choosy = 4};
    stele_remains remains;
    stele_plane rim = stele_plane_new(core->width, core->height);
    bool ok = stele_remains_gather(&remains, sound, hand->contrast) && rim.values;
    for (size_t i = 0; ok && i < stele_plane_area(&rim); i++)
        rim.values[i] = thick->values[i] > core->values[i] && damaged->share.values[i] > 0.5F;
    stele_status status =
        ok ? stele_estimate_strokes(out, hand, &remains, &rim, &glance, 1, watch, err)
           : stele_fail_memory(err);
    stele_plane_release(&rim);
    stele_remains_release(&remains);
    return status;
}

static stele_status judge(stele_plane *out, const stele_hand *hand, const stele_sketch *sound,
                          const stele_sketch *damaged, const stele_plane *core,
                          const stele_watch *watch, stele_error *err)
{
    /* Cells are wanted a cell beyond the damage, so that verdicts reach its edge. */
    stele_plane thick = stele_window_above(core, THICK + 4, THICK + 4, 1e-4F);
    stele_plane wanted = stele_window_above(core, THICK + CELL, THICK + CELL, 1e-4F);
    stele_plane expected = {0};
    stele_clues clues = {0};
    stele_sketch inner = {damaged->grey, stele_margin_trim(damaged, core, hand->contrast)};
    stele_status status =
        thick.values && wanted.values && inner.share.values ? STELE_OK : stele_fail_memory(err);
    if (!status) status = expect(&expected, hand, sound, damaged, core, &thick, watch, err);
    if (!status) status = stele_clues_measure(&clues, hand, &inner, &expected, &wanted, watch, err);
    if (!status && !give_verdicts(out, &clues, core, &thick, &damaged->share))
        status = stele_fail_memory(err);
    g_free(clues.cells);
    stele_plane_release(&expected);
    stele_plane_release(&inner.share);
    stele_plane_release(&wanted);
    stele_plane_release(&thick);
    return status;
}

stele_status stele_traces_find(stele_plane *out, const stele_hand *hand, const stele_sketch *sound,
                               const stele_sketch *damaged, const stele_watch *watch,
                               stele_error *err)
{
    *out = stele_plane_new(damaged->share.width, damaged->share.height);
    stele_plane core = stele_window_above(&damaged->share, THICK, THICK, 0.98F);
    stele_status status = out->values && core.values ? STELE_OK : stele_fail_memory(err);
    if (!status && stele_plane_mean_in(&core, stele_plane_box(&core)) > 0)
        status = judge(out, hand, sound, damaged, &core, watch, err);
    stele_plane_release(&core);
    return status;
}
