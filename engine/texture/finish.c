/* The texture pass: gives a structure the surface's grain, and may change nothing coarser. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/image/patches.h"
#include "engine/image/walk.h"
#include "engine/random.h"
#include "engine/texture/grain.h"
#include "engine/texture/targets.h"

/* Gaussian sigmas, in letter heights. Only what the first leaves out may change. The second parts
 * the grain that is seeded from what would blur a stroke; the third passes the strokes' edges. */
static const float finest_kept = 1 / 25.0F, seeded = 1 / 50.0F, edges_passed = 1 / 12.0F;
static const float least_sigma = 1; /* Pixels. */

/* Mended strokes are averages, which have lost their grain. They get the blank surface's. */
static bool seed_from_surface(stele_fill *fill, float letter_height)
{
    for (int c = 0; c < 3; c++) {
        const stele_plane *surface = &fill->surface[c];
        stele_plane mean = stele_plane_blur(surface, fmaxf(seeded * letter_height, least_sigma));
        if (!mean.values) return false;
        for (size_t i = 0; i < stele_plane_area(&mean); i++)
            fill->detail[c].values[i] += fill->strokes.values[i] * (1 - fill->letters.values[i]) *
                                         (surface->values[i] - mean.values[i]);
        stele_plane_release(&mean);
    }
    return true;
}

/* For a part of the damage that blank surface has no grain for. */
static void seed_from_noise(const stele_mend *mend, const stele_region *part, const float *strength,
                            int seed)
{
    stele_random random = {(uint64_t)seed};
    float *noise = g_new0(float, mend->damage->area);
    for (size_t i = 0; i < part->run_count; i++) {
        stele_run run = stele_run_within(mend->damage, part->runs[i]);
        for (size_t at = run.first; at < run.first + (size_t)(run.x1 - run.x0); at++)
            noise[at] = 4 * strength[at] * (stele_random_uniform(&random) - 0.5F);
    }
    stele_grain_add(mend, noise);
    g_free(noise);
}

static stele_status extract(float *fine, const stele_mend *mend, float letter_heights,
                            stele_error *err)
{
    float sigma = fmaxf(letter_heights * mend->letter_height, least_sigma);
    return stele_grain_extract(fine, mend, mend->damage, sigma, err);
}

/* The network takes over a kilobyte for each pixel that it moves. Of vast damage it gets only the
 * blocks with edges to sharpen, and no more than a sample of those. */
static stele_region *worth_refining(const stele_work *work, const float *edges,
                                    const float *strength)
{
    enum { MOST_PIXELS = 400 * 1000, BLOCK = 32 };
    const stele_region *damage = work->damage;
    /* The edges of a reduced structure are too soft for the pass to do much with. */
    size_t most = work->fields.items->frame.scale < 1 ? MOST_PIXELS / 10 : MOST_PIXELS;
    if (damage->area <= most) return stele_region_copy(damage);
    stele_region *part = stele_region_new();
    for (size_t i = 0, at = 0; part && i < damage->run_count; i++) {
        stele_run run = damage->runs[i];
        for (int x = run.x0; part && x < run.x1; x++, at++)
            if (edges[at] > 4 * strength[at] && !stele_region_add(part, run.y, x, x + 1))
                stele_region_replace(&part, NULL);
    }
    stele_region_replace(&part, stele_region_shrink(part, BLOCK));
    stele_region_replace(&part, stele_region_enlarge(part, BLOCK));
    stele_region_replace(&part, stele_region_intersect(part, damage));
    bool blank = part && part->area == 0;
    stele_region_replace(&part, stele_patches_sample(blank ? damage : part, most, 3 * BLOCK));
    return part;
}

/* Runs MESA, and keeps the fine part of what it does to the lightness. Its targets hold letters, so
 * it would sow blank surface with scraps of their edges: it may sharpen the edges that are there,
 * and elsewhere only stir the grain. */
static stele_status refine(stele_work *work, const stele_mend *mend, const float *strength,
                           stele_error *err)
{
    size_t area = work->damage->area;
    float *start = calloc(6 * area, sizeof *start);
    if (!start) return stele_fail_memory(err);
    float *edges = start + 3 * area, *before = edges + area, *change = before + area;
    memcpy(start, mend->pixels, 3 * area * sizeof *start);
    stele_status status = extract(edges, mend, edges_passed, err);
    if (!status) status = extract(before, mend, finest_kept, err);
    for (size_t i = 0; i < area; i++)
        edges[i] = fabsf(edges[i] - before[i]);
    stele_region *part = worth_refining(work, edges, strength);
    if (!status) status = part ? stele_work_texture(work, part, err) : stele_fail_memory(err);
    stele_region_free(part);
    if (!status) status = extract(change, mend, finest_kept, err);
    for (size_t i = 0; i < area; i++) {
        float most = 0.3F * strength[i] + fmaxf(edges[i] - strength[i], 0);
        change[i] = most > 0 ? most * tanhf((change[i] - before[i]) / most) : 0;
    }
    memcpy(mend->pixels, start, 3 * area * sizeof *start);
    stele_grain_add(mend, change);
    free(start);
    return status;
}

/* A mask over everything leaves nothing to go by, and the strength is then left at 0. */
static stele_status expect_on_face(float *strength, const stele_work *work, const stele_mend *mend,
                                   stele_error *err)
{
    enum { ENOUGH = 1000 * 1000 }; /* Pixels, for a median around a letter or two. */
    stele_region *ring = stele_targets_ring(work, MAX(ENOUGH, work->damage->area));
    stele_status status = stele_grain_expect(strength, mend, mend->damage, ring, err);
    stele_region_free(ring);
    return status;
}

static stele_status expect_off_face(float *strength, const stele_work *work, const stele_mend *mend,
                                    stele_error *err)
{
    stele_region *around = stele_region_dilate(work->astray, (int)(mend->letter_height / 2),
                                               work->picture->width, work->picture->height);
    stele_region_replace(&around, stele_region_subtract(around, work->survey.face));
    stele_region_replace(&around, stele_region_subtract(around, work->damage));
    stele_status status = stele_grain_expect(strength, mend, work->astray, around, err);
    stele_region_free(around);
    return status;
}

stele_status stele_work_finish(stele_work *work, stele_error *err)
{
    const stele_field *field = work->fields.items;
    if (!seed_from_surface(&work->fill, field->letter_height)) return stele_fail_memory(err);
    stele_status status = stele_work_light(work, err);
    stele_fill_release(&work->fill); /* The network needs the room. */
    stele_mend mend = {work->picture, work->damage, work->pixels, work->survey.letter_height,
                       work->watch};
    if (status) return status;
    float *strength = calloc(work->damage->area, sizeof *strength);
    if (!strength) return stele_fail_memory(err);
    status = expect_on_face(strength, work, &mend, err);
    if (!status) status = expect_off_face(strength, work, &mend, err);
    /* A field that was reduced has nothing as fine as the picture's pixels. */
    const stele_region *unseeded = field->frame.scale < 1 ? work->damage : work->astray;
    if (!status) seed_from_noise(&mend, unseeded, strength, work->options->seed);
    /* A job has one optimiser, and a learned surface has used its steps and its time. */
    if (!status && !stele_learned_in(work->options)) status = refine(work, &mend, strength, err);
    if (!status) status = stele_grain_match(&mend, strength, err);
    free(strength);
    return status;
}
