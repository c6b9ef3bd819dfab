#include "engine/glyphs/cutout.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "engine/image/boxes.h"
#include "engine/image/parts.h"
#include "engine/quantile.h"

enum { HEIGHT = 40 }; /* Of the box, at the scale at which strokes are told apart. */

/* A letter's window at that scale. */
typedef struct {
    stele_box box;
    stele_plane grey, strength;
    stele_plane quiet; /* 1 where there is certainly no stroke. */
    float noise, peak; /* The strength of the surface, and of the letter's strokes. */
} study;

/* Marks that touch. */
typedef struct {
    int left, right, top, bottom;
    float inside, outside; /* Strength, in the letter's box and beyond it. */
} blot;

static float quantile_in(const stele_plane *plane, stele_box box, const stele_plane *only,
                         float share)
{
    float *values = g_new(float, stele_plane_area(plane));
    size_t count = 0;
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            if (!only || stele_plane_row(only, y)[x] > 0)
                values[count++] = stele_plane_row(plane, y)[x];
    float quantile = stele_quantile(values, count, share, 0);
    g_free(values);
    return quantile;
}

/* Takes the surface's tone out of s->grey, and measures how far each place is from it. Strokes
 * pull the median of a window their way, so it is taken again over what is then quiet. */
static bool measure_strength(study *s)
{
    enum { ROUNDS = 3 };
    stele_box all = stele_plane_box(&s->grey);
    size_t area = stele_plane_area(&s->grey);
    s->quiet = stele_plane_new(all.width, all.height);
    if (!s->grey.values || !s->quiet.values) return false;
    for (int round = 0; round < ROUNDS; round++) {
        float tone = quantile_in(&s->grey, all, round ? &s->quiet : NULL, 0.5F);
        for (size_t i = 0; i < area; i++) {
            s->grey.values[i] -= tone;
            s->quiet.values[i] = fabsf(s->grey.values[i]);
        }
        stele_plane_replace(&s->strength, stele_plane_blur(&s->quiet, 0.025F * HEIGHT));
        if (!s->strength.values) return false;
        s->noise = quantile_in(&s->strength, all, NULL, 0.4F);
        for (size_t i = 0; i < area; i++)
            s->quiet.values[i] = s->strength.values[i] <= s->noise;
    }
    s->peak = fmaxf(quantile_in(&s->strength, s->box, NULL, 0.93F), 1.5F * s->noise + 1e-4F);
    return true;
}

static void add_pixel(blot *b, int x, int y, const study *s)
{
    if (b->inside + b->outside == 0) *b = (blot){.left = x, .top = y};
    b->left = stele_min(b->left, x);
    b->right = stele_max(b->right, x + 1);
    b->bottom = y + 1;
    bool inside = stele_box_intersect(stele_box_grow(s->box, 1), (stele_box){x, y, 1, 1}).width > 0;
    *(inside ? &b->inside : &b->outside) += stele_plane_row(&s->strength, y)[x];
}

/* A neighbour's stroke lies outside the box, or runs out of the window; an interpunct is small,
 * and to one side at half height. The letter's own bars and serifs may be detached too. */
static bool is_stray(const blot *b, const study *s, float all_inside)
{
    stele_box box = s->box;
    bool leaves =
        b->left == 0 || b->top == 0 || b->right == s->grey.width || b->bottom == s->grey.height;
    if (b->inside > 0.3F * all_inside) return false;
    if (b->outside > (leaves ? 0.8F : 4) * b->inside) return true;
    float x = ((b->left + b->right) / 2.0F - stele_box_x(box)) / box.width;
    float y = ((b->top + b->bottom) / 2.0F - stele_box_y(box)) / box.height;
    int extent = stele_max(b->right - b->left, b->bottom - b->top);
    return extent < 0.32F * HEIGHT && fabsf(x) > 0.3F && fabsf(y) < 0.22F;
}

/* Positive near marks that are not the letter's, and negative near those that are. */
static stele_plane find_strays(float *share, const study *s)
{
    stele_plane owner = stele_plane_copy(&s->strength);
    int area = (int)stele_plane_area(&owner);
    for (int i = 0; owner.values && i < area; i++)
        owner.values[i] = owner.values[i] > s->noise + 0.3F * (s->peak - s->noise);
    stele_parts parts;
    if (!owner.values || !stele_parts_find(&parts, &owner)) {
        stele_plane_release(&owner);
        return owner;
    }
    blot *blots = g_new0(blot, parts.count);
    for (int i = 0; i < area; i++)
        if (parts.of[i]) add_pixel(&blots[parts.of[i]], i % owner.width, i / owner.width, s);
    float inside = 1e-9F;
    for (int i = 1; i < parts.count; i++)
        inside += blots[i].inside;
    for (int i = 1; i < parts.count; i++)
        if (is_stray(&blots[i], s, inside)) *share += blots[i].inside / inside;
    for (int i = 0; i < area; i++)
        if (parts.of[i]) owner.values[i] = is_stray(&blots[parts.of[i]], s, inside) ? 1 : -1;
    free(parts.of);
    stele_plane_replace(&owner, stele_plane_blur(&owner, 0.04F * HEIGHT));
    g_free(blots);
    return owner;
}

/* 1 between `from` and `to` and a little beyond, and 0 from `feather` beyond them. */
static float within(float at, int from, int to, float feather)
{
    return stele_ramp(fminf(at - from, to - at), -feather, -feather / 4);
}

static bool weigh(stele_cutout *out, const study *s)
{
    out->own = find_strays(&out->stray, s);
    stele_plane weight = stele_plane_copy(&s->strength);
    float range = s->peak - s->noise;
    for (size_t i = 0; weight.values && i < stele_plane_area(&weight); i++)
        weight.values[i] = stele_ramp(weight.values[i] - s->noise, 0.05F * range, 0.35F * range);
    out->weight = stele_plane_blur(&weight, 0.025F * HEIGHT);
    out->relief = stele_plane_copy(&s->grey);
    bool ok = out->own.values && out->weight.values && out->relief.values;
    float light = 0, energy = 1e-9F;
    for (int y = 0, i = 0; ok && y < s->grey.height; y++)
        for (int x = 0; x < s->grey.width; x++, i++) {
            out->own.values[i] =
                (1 - stele_ramp(out->own.values[i], 0, 0.08F)) *
                within(x + 0.5F, s->box.x, s->box.x + s->box.width, 0.11F * HEIGHT) *
                within(y + 0.5F, s->box.y, s->box.y + s->box.height, 0.16F * HEIGHT);
            out->weight.values[i] = fminf(1.6F * out->weight.values[i], 1) * out->own.values[i];
            float relief = out->relief.values[i] *= out->weight.values[i];
            energy += relief * relief;
            if (relief > 0) light += relief * relief;
        }
    out->light = light / energy;
    out->depth = s->peak;
    stele_plane_release(&weight);
    return ok;
}

static void measure_skew(stele_cutout *out)
{
    float total = 1e-12F;
    for (int y = 1; y < out->relief.height - 1; y++)
        for (int x = 1; x < out->relief.width - 1; x++) {
            const float *at = stele_plane_row(&out->relief, y) + x;
            float dx = at[1] - at[-1], dy = at[out->relief.width] - at[-out->relief.width];
            float square = dx * dx + dy * dy;
            out->skew[0] += dx * square;
            out->skew[1] += dy * square;
            total += square * sqrtf(square);
        }
    out->skew[0] /= total;
    out->skew[1] /= total;
}

static void measure_tone(stele_cutout *out, const stele_field *field, const study *s)
{
    float *values = g_new(float, stele_plane_area(&s->quiet));
    float step = (float)out->window.height / s->quiet.height;
    for (int c = 0; c < 3; c++) {
        size_t count = 0;
        for (int y = 0; y < s->quiet.height; y += 2)
            for (int x = 0; x < s->quiet.width; x += 2)
                if (stele_plane_row(&s->quiet, y)[x] > 0)
                    values[count++] = stele_plane_sample(
                        &field->detail[c], out->window.x + x * step, out->window.y + y * step);
        out->tone[c] = stele_median(values, count, 0);
    }
    g_free(values);
}

bool stele_cutout_make(stele_cutout *out, const stele_field *field, stele_box box)
{
    *out = (stele_cutout){.window = stele_box_grow(box, stele_ceil_div(box.height, 6))};
    float scale = (float)HEIGHT / box.height;
    stele_box small = stele_box_around(0, 0, out->window.width * scale, out->window.height * scale);
    /* The box of a single stem often leaves out its serifs. */
    float letter_width =
        fmaxf(box.width * scale, fminf(box.width * scale + HEIGHT / 7.0F, HEIGHT / 4.0F));
    study s = {.grey = stele_plane_crop(&field->grey, out->window),
               .box =
                   stele_box_around(small.width / 2.0F, small.height / 2.0F, letter_width, HEIGHT)};
    stele_plane_replace(&s.grey, stele_plane_resize(&s.grey, small.width, small.height));
    bool ok = measure_strength(&s) && weigh(out, &s);
    if (ok) measure_tone(out, field, &s);
    if (ok) measure_skew(out);
    stele_plane_release(&s.grey);
    stele_plane_release(&s.quiet);
    stele_plane_release(&s.strength);
    return ok;
}

void stele_cutout_release(stele_cutout *cutout)
{
    stele_plane_release(&cutout->own);
    stele_plane_release(&cutout->weight);
    stele_plane_release(&cutout->relief);
}
