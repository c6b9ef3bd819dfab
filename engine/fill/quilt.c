/* Image quilting, after Efros and Freeman (2001), in which only a patch's clear cells count: so
 * the gaps between dense letters serve as well as a margin. */
#include "engine/fill/quilt.h"

#include <math.h>

#include "engine/image/boxes.h"
#include "engine/random.h"

enum {
    TRIES = 96,      /* Places judged for each patch on what is known of them already. */
    FINALISTS = 12,  /* The best of those, which are then tried against the patch's surroundings. */
    SLIDE = 2,       /* Cells by which a finalist may slide across the fibres to meet them. */
    LEAST_SIDE = 20, /* Cells. Smaller patches would be many, and no better. */
};
static const float patch_side = 0.6F, feather = 0.3F; /* In letter heights, and of a side. */
static const float enough_cover = 0.5F;
/* Beside 1 for each time that a place has been used. A twin within a letter would catch the eye. */
static const float cost_of_marks = 3, cost_of_grain = 3, cost_of_distance = 0.15F, cost_of_twin = 1;
/* Overlaps that agree add up to stronger relief, so this is small unless there are fibres. */
static const float worth_of_agreement = 0.8F;

typedef struct {
    stele_quilt *quilt;
    const stele_blank *target, *source;
    stele_random random;
    GArray *places;     /* The source's clear cells, as size_t. */
    stele_plane marked; /* The share of a patch round each of its cells that is not clear. */
    stele_plane used;   /* How often each has been copied. */
    /* The target's relief so far, known or laid: the sums of weight * relief and of weight². */
    stele_plane sum, cover;
} quilting;

typedef struct {
    stele_patch patch;
    float cost;
} candidate;

/* The part of a patch that is in both fields, counted from its corner. */
static stele_box overlap(const quilting *q, stele_patch p)
{
    stele_box from = {-p.from_x, -p.from_y, q->used.width, q->used.height};
    stele_box to = {-p.to_x, -p.to_y, q->sum.width, q->sum.height};
    stele_box whole = {0, 0, q->quilt->width, q->quilt->height};
    return stele_box_intersect(whole, stele_box_intersect(from, to));
}

/* From -1 to 1: how well the patch's relief continues what is there. */
static float agreement(const quilting *q, stele_patch p)
{
    stele_box box = overlap(q, p);
    float both = 0, ours = 0, theirs = 0;
    for (int y = box.y; y < box.y + box.height; y++) {
        const float *relief = stele_plane_row(&q->source->relief, p.from_y + y) + p.from_x + box.x;
        const float *clear = stele_plane_row(&q->source->clear, p.from_y + y) + p.from_x + box.x;
        const float *sum = stele_plane_row(&q->sum, p.to_y + y) + p.to_x + box.x;
        const float *cover = stele_plane_row(&q->cover, p.to_y + y) + p.to_x + box.x;
#pragma omp simd reduction(+ : both, ours, theirs)
        for (int x = 0; x < box.width; x++) {
            float value = clear[x] * relief[x];
            both += value * sum[x];
            ours += value * value * cover[x];
            theirs += sum[x] * sum[x];
        }
    }
    return both / sqrtf(ours * theirs + 1e-12F);
}

/* A clear cell of the source: if possible one near (x, y), and most often along its fibres. */
static size_t pick_place(quilting *q, int x, int y)
{
    const stele_blank *source = q->source;
    for (int attempt = 0; source == q->target && attempt < 3; attempt++) {
        float reach = source->cells.letter_height * exp2f(4 * stele_random_uniform(&q->random));
        float across = (2 * stele_random_uniform(&q->random) - 1) * reach;
        float down = (2 * stele_random_uniform(&q->random) - 1) * reach;
        int from_x = x + (int)(across * fminf(source->stretch, 1));
        int from_y = y + (int)(down / fmaxf(source->stretch, 1));
        if (from_x < 0 || from_y < 0 || from_x >= q->used.width || from_y >= q->used.height)
            continue;
        size_t place = stele_plane_index(&q->used, from_x, from_y);
        if (source->clear.values[place] == 1) return place;
    }
    return g_array_index(q->places, size_t, stele_random_below(&q->random, (int)q->places->len));
}

/* The cell (x, y) is put just past the fade at the patch's top left, so the rest lies ahead. */
static candidate propose(quilting *q, int x, int y)
{
    const stele_blank *source = q->source;
    int width = q->quilt->width, height = q->quilt->height;
    int inset_x = (int)(feather * (float)width), inset_y = (int)(feather * (float)height);
    size_t place = pick_place(q, x, y);
    stele_patch patch = {(int)(place % (size_t)q->used.width) - inset_x,
                         (int)(place / (size_t)q->used.width) - inset_y, x - inset_x, y - inset_y};

    int middle_x = CLAMP(patch.from_x + width / 2, 0, q->used.width - 1);
    int middle_y = CLAMP(patch.from_y + height / 2, 0, q->used.height - 1);
    size_t middle = stele_plane_index(&q->used, middle_x, middle_y);
    float cost = cost_of_marks * q->marked.values[middle] + q->used.values[middle];
    if (source == q->target) {
        float distance = hypotf(patch.from_x - patch.to_x, patch.from_y - patch.to_y) /
                         source->cells.letter_height;
        float grain = source->grain.values[middle] / stele_plane_row(&source->grain_around, y)[x];
        cost += cost_of_distance * log2f(1 + distance) + cost_of_grain * fabsf(logf(grain));
        if (distance < 1) cost += cost_of_twin;
    }
    return (candidate){patch, cost};
}

static stele_patch choose(quilting *q, int x, int y)
{
    candidate finalists[FINALISTS];
    for (int i = 0; i < TRIES; i++) {
        candidate next = propose(q, x, y), *held = &finalists[i % FINALISTS];
        if (i < FINALISTS || next.cost < held->cost) *held = next;
    }
    float fibrous = fmaxf(q->source->stretch, 1 / q->source->stretch);
    candidate best = {finalists[0].patch, INFINITY};
    for (int i = 0; i < FINALISTS; i++)
        for (int slide = -SLIDE; slide <= SLIDE; slide++) {
            stele_patch patch = finalists[i].patch;
            *(q->source->stretch >= 1 ? &patch.from_y : &patch.from_x) += slide;
            stele_box lands = {patch.from_x + x - patch.to_x, patch.from_y + y - patch.to_y, 1, 1};
            if (stele_plane_mean_in(&q->source->clear, lands) < 1) continue;
            float cost = finalists[i].cost - worth_of_agreement * fibrous * agreement(q, patch);
            if (cost < best.cost) best = (candidate){patch, cost};
        }
    return best.patch;
}

static void lay(quilting *q, stele_patch p)
{
    const stele_quilt *quilt = q->quilt;
    stele_box box = overlap(q, p);
    for (int y = box.y; y < box.y + box.height; y++) {
        float fade = stele_quilt_fade(quilt, y, quilt->height);
        for (int x = box.x; x < box.x + box.width; x++) {
            size_t from = stele_plane_index(&q->used, p.from_x + x, p.from_y + y);
            size_t to = stele_plane_index(&q->sum, p.to_x + x, p.to_y + y);
            float weight = fade * stele_quilt_fade(quilt, x, quilt->width);
            q->used.values[from] += weight;
            weight *= q->source->clear.values[from] * q->target->damage.values[to];
            q->sum.values[to] += weight * q->source->relief.values[from];
            q->cover.values[to] += weight * weight;
        }
    }
    g_array_append_val(quilt->patches, p);
}

static bool prepare(quilting *q)
{
    const stele_blank *source = q->source, *target = q->target;
    q->places = g_array_sized_new(FALSE, FALSE, sizeof(size_t), (guint)source->clear_count);
    for (size_t i = 0; i < stele_plane_area(&source->clear); i++)
        if (source->clear.values[i] == 1) g_array_append_val(q->places, i);

    int across = stele_max(4 * source->clear.width / q->quilt->width, 1);
    int down = stele_max(4 * source->clear.height / q->quilt->height, 1);
    q->marked = stele_plane_resize(&source->clear, across, down);
    stele_plane_replace(&q->marked, stele_plane_complement(&q->marked));
    stele_plane_replace(&q->marked, stele_plane_blur(&q->marked, 0.8F));
    stele_plane_replace(&q->marked,
                        stele_plane_resize(&q->marked, source->clear.width, source->clear.height));

    q->used = stele_plane_new(source->clear.width, source->clear.height);
    q->sum = stele_plane_new(target->damage.width, target->damage.height);
    q->cover = stele_plane_copy(&q->sum);
    if (!q->marked.values || !q->used.values || !q->cover.values) return false;
    for (size_t i = 0; target->clear_count && i < stele_plane_area(&q->sum); i++) {
        float clear = target->clear.values[i];
        q->sum.values[i] = clear * target->relief.values[i];
        q->cover.values[i] = clear * clear;
    }
    return true;
}

stele_status stele_quilt_of_patches(stele_quilt *out, const stele_blank *target,
                                    const stele_blank *source, uint64_t seed,
                                    const stele_watch *watch, stele_error *err)
{
    float side = fmaxf(patch_side * source->cells.letter_height, LEAST_SIDE);
    *out = (stele_quilt){.width = (int)(side * source->stretch),
                         .height = (int)(side / source->stretch),
                         .feather = feather,
                         .patches = g_array_new(FALSE, FALSE, sizeof(stele_patch))};
    quilting q = {.quilt = out, .target = target, .source = source, .random = {seed}};
    stele_status status = prepare(&q) ? STELE_OK : stele_fail_memory(err);
    const stele_plane *damage = &target->damage;
    for (int y = 0; !status && y < damage->height; y++) {
        for (int x = 0; x < damage->width; x++)
            if (stele_plane_row(damage, y)[x] > 0 && stele_plane_row(&q.cover, y)[x] < enough_cover)
                lay(&q, choose(&q, x, y));
        status = stele_watch_tell(watch, (stele_progress){"filling", y, damage->height}, err);
    }
    g_array_unref(q.places);
    stele_plane_release(&q.marked);
    stele_plane_release(&q.used);
    stele_plane_release(&q.sum);
    stele_plane_release(&q.cover);
    return status;
}
