#include "engine/learned/sampler.h"

#include "engine/fill/sketch.h"
#include "engine/image/window.h"
#include "engine/learned/collage.h"
#include "engine/learned/harm.h"

enum { SIDE = STELE_PATCH_SIDE, AREA = SIDE * SIDE, STRIDE = 4 };

static const float held_back_share = 0.2F;

static bool is_in_part(const stele_plate *plate, int x, stele_plate_part part)
{
    int margin = STELE_SKETCH_MARGIN, width = plate->planes->width - 2 * margin;
    int border = margin + (int)((1 - held_back_share) * (float)width);
    if (part == STELE_PART_TRAINED) return x + SIDE / 2 <= border;
    return part == STELE_PART_ALL || x - SIDE / 2 >= border;
}

/* The known share of each patch, and how strongly marked its known part is. */
static bool find_places(GArray *places, const stele_plate *plate, stele_plate_part part)
{
    const stele_plane *green = &plate->planes[STELE_PLATE_COLOUR + 1],
                      *known = &plate->planes[STELE_PLATE_KNOWN];
    stele_plane share = stele_window_mean(known, SIDE / 4, SIDE / 4),
                marks = stele_plane_product(green, known);
    stele_plane_replace(&marks, stele_plane_product(&marks, &marks));
    stele_plane_replace(&marks, stele_window_mean(&marks, SIDE / 4, SIDE / 4));
    stele_plane blank = stele_window_mean(&plate->blank, SIDE / 2, SIDE / 2);
    bool ok = share.values && marks.values && (blank.values || !plate->blank.values);
    for (int y = 0; ok && y < share.height; y += STRIDE)
        for (int x = 0; x < share.width; x += STRIDE) {
            size_t at = stele_plane_index(&share, x, y);
            bool useful = !stele_plate_is_pair(plate) || stele_plate_damage(plate, at) > 0;
            if (useful && share.values[at] > 0.7F && is_in_part(plate, x, part))
                g_array_append_vals(places,
                                    &(stele_patch_site){plate, x, y, marks.values[at],
                                                        blank.values ? blank.values[at] : 0},
                                    1);
        }
    stele_plane_release(&blank);
    stele_plane_release(&marks);
    stele_plane_release(&share);
    return ok;
}

bool stele_sampler_make(stele_sampler *out, const stele_plates *plates, stele_plate_part part,
                        const stele_plate *masked)
{
    *out = (stele_sampler){masked, g_array_new(FALSE, FALSE, sizeof(stele_patch_site)),
                           g_array_new(FALSE, FALSE, sizeof(stele_patch_site))};
    for (int i = 0; i < plates->count; i++)
        if (!find_places(out->places, &plates->items[i], part)) return false;
    for (int y = 0; masked && y < masked->planes->height; y++)
        for (int x = y % STRIDE; x < masked->planes->width; x += STRIDE)
            if (stele_plate_damage(masked, stele_plane_index(masked->planes, x, y)) > 0.5F)
                g_array_append_vals(out->scars, &(stele_patch_site){masked, x, y, 0, 0}, 1);
    return true;
}

void stele_sampler_release(stele_sampler *sampler)
{
    g_clear_pointer(&sampler->places, g_array_unref);
    g_clear_pointer(&sampler->scars, g_array_unref);
}

static stele_patch_site any_of(const GArray *places, stele_random *random)
{
    return g_array_index(places, stele_patch_site, stele_random_below(random, (int)places->len));
}

/* From a patch's pixels to a plate's. */
typedef struct {
    float x, y, xx, xy, yx, yy;
} viewpoint;

static float seen_at(const stele_plane *plane, viewpoint view, int at)
{
    int column = at % SIDE - SIDE / 2, row = at / SIDE - SIDE / 2;
    return stele_plane_sample(plane, view.x + view.xx * column + view.xy * row,
                              view.y + view.yx * column + view.yy * row);
}

static float slightly(stele_random *random, float most)
{
    return most * (2 * stele_random_uniform(random) - 1);
}

/* A little stretching makes a few letters into many. They are never mirrored: the hand and the
 * light are what is to be learnt. */
static viewpoint view_of_writing(stele_patch_site middle, stele_random *random)
{
    viewpoint view = {middle.x, middle.y, 1, 0, 0, 1};
    view.x += slightly(random, STRIDE / 2.0F);
    view.y += slightly(random, STRIDE / 2.0F);
    view.xx += slightly(random, 0.2F);
    view.yy += slightly(random, 0.12F);
    view.xy = slightly(random, 0.1F);
    view.yx = slightly(random, 0.05F);
    return view;
}

static void copy_scar(stele_plate *patch, const stele_sampler *sampler, stele_random *random)
{
    stele_patch_site middle = any_of(sampler->scars, random);
    float angle = slightly(random, (float)M_PI);
    viewpoint view = {middle.x, middle.y, cosf(angle), -sinf(angle), sinf(angle), cosf(angle)};
    view.x += slightly(random, SIDE / 4.0F);
    view.y += slightly(random, SIDE / 4.0F);
    for (int plane = STELE_PLATE_LOST; plane <= STELE_PLATE_WORN; plane++)
        for (int at = 0; at < AREA; at++)
            patch->planes[plane].values[at] =
                fmaxf(patch->planes[plane].values[at],
                      seen_at(&sampler->masked->planes[plane], view, at));
}

static void invent_scar(stele_plate *patch, stele_random *random)
{
    bool worn = stele_random_below(random, 3) == 0;
    float x = SIDE / 2.0F + slightly(random, SIDE / 4.0F),
          y = SIDE / 2.0F + slightly(random, SIDE / 4.0F);
    stele_harm_outline(&patch->planes[worn ? STELE_PLATE_WORN : STELE_PLATE_LOST],
                       worn ? STELE_HARM_NOISE : STELE_HARM_SCRATCH, x, y, STELE_SKETCH_LETTER,
                       random);
}

/* The patch's own damage stays, and the loss does not count it. */
static bool harm_patch(stele_plate *patch, const stele_sampler *sampler, stele_random *random)
{
    stele_plane *planes = patch->planes;
    for (int scars = 1 + stele_random_below(random, 2); scars > 0; scars--)
        if (sampler->scars->len)
            copy_scar(patch, sampler, random);
        else
            invent_scar(patch, random);
    if (!stele_harm_inflict(planes, &planes[STELE_PLATE_WORN], STELE_HARM_NOISE,
                            STELE_SKETCH_LETTER, 1, random))
        return false;
    for (int at = 0; at < AREA; at++) {
        float shown = 1 - planes[STELE_PLATE_LOST].values[at];
        planes[STELE_PLATE_WORN].values[at] = fminf(planes[STELE_PLATE_WORN].values[at], shown);
        for (int c = 0; c < 3; c++)
            planes[c].values[at] *= shown;
    }
    return true;
}

/* Of several places the most blank, or else the most marked. */
static stele_patch_site best_of(const GArray *places, int count, bool blank, stele_random *random)
{
    stele_patch_site best = any_of(places, random);
    while (--count > 0) {
        stele_patch_site next = any_of(places, random);
        if (blank ? next.blank >= best.blank : next.marks >= best.marks) best = next;
    }
    return best;
}

/* From the more marked of two places, since most of a face may be blank. */
static bool copy_writing(stele_plate *patch, const stele_sampler *sampler, stele_random *random)
{
    stele_patch_site middle = best_of(sampler->places, 2, false, random);
    viewpoint view = view_of_writing(middle, random);
    for (int plane = 0; plane < STELE_PLATE_PLANES; plane++) {
        const stele_plane *source = &middle.plate->planes[plane];
        for (int at = 0; at < AREA; at++)
            patch->planes[plane].values[at] =
                source->values ? seen_at(source, view, at)
                               : patch->planes[plane - STELE_PLATE_TRUTH].values[at];
    }
    return stele_plate_is_pair(middle.plate) || harm_patch(patch, sampler, random);
}

static void make_collage(stele_plate *patch, const stele_sampler *sampler, stele_random *random)
{
    enum { CANDIDATES = 8 };
    stele_scraps scraps = {.letter = best_of(sampler->places, CANDIDATES, false, random)};
    for (int i = 0; i < STELE_COLLAGE_BLANKS; i++)
        scraps.blanks[i] = best_of(sampler->places, CANDIDATES, true, random);
    if (sampler->scars->len) copy_scar(patch, sampler, random);
    stele_collage_make(patch, &scraps, random);
}

static bool draw_one(const stele_patch_batch *batch, int index, const stele_sampler *sampler,
                     stele_random random)
{
    float values[STELE_PLATE_PLANES][AREA] = {0};
    stele_plate patch = {0};
    for (int plane = 0; plane < STELE_PLATE_PLANES; plane++)
        patch.planes[plane] = (stele_plane){SIDE, SIDE, values[plane]};
    if (g_array_index(sampler->places, stele_patch_site, 0).plate->blank.values)
        make_collage(&patch, sampler, &random);
    else if (!copy_writing(&patch, sampler, &random))
        return false;
    stele_box all = {0, 0, SIDE, SIDE};
    stele_planes_cut(batch->inputs + (size_t)index * AREA * STELE_PLATE_INPUTS, patch.planes,
                     STELE_PLATE_INPUTS, all);
    stele_planes_cut(batch->truth + (size_t)index * AREA * 3, &patch.planes[STELE_PLATE_TRUTH], 3,
                     all);
    stele_planes_cut(batch->known + (size_t)index * AREA, &patch.planes[STELE_PLATE_KNOWN], 1, all);
    return true;
}

bool stele_sampler_draw(const stele_patch_batch *batch, const stele_sampler *sampler, uint64_t seed)
{
    bool ok = true;
    uint64_t first = stele_random_bits(&(stele_random){seed});
#pragma omp parallel for reduction(&& : ok)
    for (int i = 0; i < batch->count; i++)
        ok = draw_one(batch, i, sampler,
                      (stele_random){stele_random_bits(&(stele_random){first + (uint64_t)i})}) &&
             ok;
    return ok;
}
