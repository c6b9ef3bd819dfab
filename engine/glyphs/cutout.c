#include "engine/glyphs/cutout.h"

#include <glib.h>
#include <math.h>

#include "engine/image/boxes.h"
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
    int first, count; /* In the list of pixels. */
    int left, right, top, bottom;
    float inside, outside; /* Strength, in the letter's box and beyond it. */
} blot;

static float quantile_in(const stele_plane *plane, stele_box box, const stele_plane *only,
                         float share)
{
    g_autofree float *values = g_new(float, stele_plane_area(plane));
    size_t count = 0;
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            if (!only || stele_plane_row(only, y)[x] > 0)
                values[count++] = stele_plane_row(plane, y)[x];
    return stele_quantile(values, count, share, 0);
}

static stele_plane find_quiet(const stele_plane *grey)
{
    stele_plane edges = stele_plane_copy(grey);
    for (int y = 0; edges.values && y < grey->height; y++) {
        const float *above = stele_plane_row(grey, stele_max(y - 1, 0));
        const float *below = stele_plane_row(grey, stele_min(y + 1, grey->height - 1));
        const float *row = stele_plane_row(grey, y);
        for (int x = 0; x < grey->width; x++)
            stele_plane_row(&edges, y)[x] =
                fabsf(below[x] - above[x]) +
                fabsf(row[stele_min(x + 1, grey->width - 1)] - row[stele_max(x - 1, 0)]);
    }
    stele_plane_replace(&edges, stele_plane_blur(&edges, 0.04F * HEIGHT));
    if (!edges.values) return edges;
    float calm = quantile_in(&edges, stele_plane_box(&edges), NULL, 0.35F);
    for (size_t i = 0; i < stele_plane_area(&edges); i++)
        edges.values[i] = edges.values[i] <= calm;
    return edges;
}

/* Takes the surface's tone out of s->grey, and measures how far each place is from it. */
static bool measure_strength(study *s)
{
    stele_box all = stele_plane_box(&s->grey);
    float tone = quantile_in(&s->grey, all, &s->quiet, 0.5F);
    s->strength = stele_plane_new(all.width, all.height);
    for (size_t i = 0; s->strength.values && i < stele_plane_area(&s->grey); i++) {
        s->grey.values[i] -= tone;
        s->strength.values[i] = fabsf(s->grey.values[i]);
    }
    stele_plane_replace(&s->strength, stele_plane_blur(&s->strength, 0.025F * HEIGHT));
    if (!s->strength.values) return false;
    s->noise = quantile_in(&s->strength, all, &s->quiet, 0.6F);
    s->peak = fmaxf(quantile_in(&s->strength, s->box, NULL, 0.93F), 1.5F * s->noise + 1e-4F);
    return true;
}

/* Moves the marks that touch pixel `start` from `marked` to the end of `pixels`. */
static blot flood(int *pixels, int first, bool *marked, int start, const study *s)
{
    int width = s->grey.width, height = s->grey.height;
    blot b = {first, 1, width, 0, height, 0, 0, 0};
    pixels[first] = start;
    marked[start] = false;
    for (int i = first; i < first + b.count; i++) {
        int x = pixels[i] % width, y = pixels[i] / width;
        b.left = stele_min(b.left, x), b.right = stele_max(b.right, x + 1);
        b.top = stele_min(b.top, y), b.bottom = stele_max(b.bottom, y + 1);
        bool inside = stele_box_intersect(s->box, (stele_box){x, y, 1, 1}).width > 0;
        *(inside ? &b.inside : &b.outside) += s->strength.values[pixels[i]];
        for (int v = stele_max(y - 1, 0); v < stele_min(y + 2, height); v++)
            for (int u = stele_max(x - 1, 0); u < stele_min(x + 2, width); u++) {
                if (marked[v * width + u]) pixels[first + b.count++] = v * width + u;
                marked[v * width + u] = false;
            }
    }
    return b;
}

/* A neighbour's stroke lies mostly outside the box; an interpunct is small, and to one side at
 * half height. */
static bool is_stray(const blot *b, stele_box box, float all_inside)
{
    if (b->inside > 0.3F * all_inside) return false;
    if (b->outside > 0.6F * b->inside) return true;
    float x = ((b->left + b->right) / 2.0F - stele_box_x(box)) / box.width;
    float y = ((b->top + b->bottom) / 2.0F - stele_box_y(box)) / box.height;
    int extent = stele_max(b->right - b->left, b->bottom - b->top);
    return extent < 0.25F * HEIGHT && fabsf(x) > 0.3F && fabsf(y) < 0.2F;
}

/* Positive near marks that are not the letter's, and negative near those that are. */
static stele_plane find_strays(float *share, const study *s)
{
    int area = (int)stele_plane_area(&s->grey), listed = 0;
    stele_plane owner = stele_plane_new(s->grey.width, s->grey.height);
    if (!owner.values) return owner;
    g_autofree bool *marked = g_new(bool, area);
    g_autofree int *pixels = g_new(int, area);
    g_autoptr(GArray) blots = g_array_new(false, false, sizeof(blot));
    for (int i = 0; i < area; i++)
        marked[i] = s->strength.values[i] > s->noise + 0.35F * (s->peak - s->noise);
    float inside = 1e-9F;
    for (int i = 0; i < area; i++) {
        if (!marked[i]) continue;
        blot b = flood(pixels, listed, marked, i, s);
        listed += b.count;
        inside += b.inside;
        g_array_append_val(blots, b);
    }
    for (guint i = 0; i < blots->len; i++) {
        const blot *b = &g_array_index(blots, blot, i);
        bool stray = is_stray(b, s->box, inside);
        if (stray) *share += b->inside / inside;
        for (int p = b->first; p < b->first + b->count; p++)
            owner.values[pixels[p]] = stray ? 1 : -1;
    }
    stele_plane_replace(&owner, stele_plane_blur(&owner, 0.04F * HEIGHT));
    return owner;
}

/* 1 between `from` and `to`, and 0 from `feather` beyond them. */
static float within(float at, int from, int to, float feather)
{
    return stele_ramp(fminf(at - from, to - at), -feather, 0);
}

static bool weigh(stele_cutout *out, const study *s)
{
    stele_plane strays = find_strays(&out->stray, s), weight = stele_plane_copy(&s->strength);
    float range = s->peak - s->noise;
    for (size_t i = 0; weight.values && i < stele_plane_area(&weight); i++)
        weight.values[i] = stele_ramp(weight.values[i] - s->noise, 0.05F * range, 0.35F * range);
    out->weight = stele_plane_blur(&weight, 0.025F * HEIGHT);
    out->relief = stele_plane_copy(&s->grey);
    bool ok = strays.values && out->weight.values && out->relief.values;
    float light = 0, energy = 1e-9F;
    for (int y = 0, i = 0; ok && y < s->grey.height; y++)
        for (int x = 0; x < s->grey.width; x++, i++) {
            float w = fminf(1.6F * out->weight.values[i], 1) *
                      (1 - stele_ramp(strays.values[i], 0, 0.08F)) *
                      within(x + 0.5F, s->box.x, s->box.x + s->box.width, 0.08F * HEIGHT) *
                      within(y + 0.5F, s->box.y, s->box.y + s->box.height, 0.14F * HEIGHT);
            out->weight.values[i] = w;
            float relief = out->relief.values[i] *= w;
            energy += relief * relief;
            if (relief > 0) light += relief * relief;
        }
    out->light = light / energy;
    stele_plane_release(&strays);
    stele_plane_release(&weight);
    return ok;
}

static void measure_tone(stele_cutout *out, const stele_field *field, const study *s)
{
    g_autofree float *values = g_new(float, stele_plane_area(&s->quiet));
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
}

bool stele_cutout_make(stele_cutout *out, const stele_field *field, stele_box box)
{
    *out = (stele_cutout){.window = stele_box_grow(box, stele_ceil_div(box.height, 6))};
    float scale = (float)HEIGHT / box.height;
    stele_box small = stele_box_around(0, 0, out->window.width * scale, out->window.height * scale);
    study s = {.grey = stele_plane_crop(&field->grey, out->window),
               .box = stele_box_around(small.width / 2.0F, small.height / 2.0F, box.width * scale,
                                       HEIGHT)};
    stele_plane_replace(&s.grey, stele_plane_resize(&s.grey, small.width, small.height));
    s.quiet = find_quiet(&s.grey);
    bool ok = s.quiet.values && measure_strength(&s) && weigh(out, &s);
    if (ok) measure_tone(out, field, &s);
    stele_plane_release(&s.grey);
    stele_plane_release(&s.quiet);
    stele_plane_release(&s.strength);
    return ok;
}

void stele_cutout_release(stele_cutout *cutout)
{
    stele_plane_release(&cutout->weight);
    stele_plane_release(&cutout->relief);
}
