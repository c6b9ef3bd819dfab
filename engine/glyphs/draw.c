#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "engine/glyphs/cutout.h"
#include "engine/glyphs/glyphs.h"
#include "engine/image/boxes.h"
#include "engine/quantile.h"

/* The glyphs on blank surface, before they are merged with the mended strokes. */
typedef struct {
    const stele_fields *fields;
    stele_fill *fill;
    stele_plane detail[3];
    stele_plane claim;  /* Where they are. */
    stele_plane say;    /* Their share of the result. */
    stele_plane mended; /* How far the mended strokes are to be believed. */
    bool ink;
    float depth; /* Of the picture's own strokes; 0 if it has no sound letter. */
} sheet;

/* The blank surface's tone, which the glyph's own gives way to. */
static void measure_ground(float ground[3], const sheet *s, stele_box box)
{
    const stele_plane *damage = &s->fields->items[0].damage;
    float total = 1e-6F;
    ground[0] = ground[1] = ground[2] = 0;
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++) {
            if (stele_plane_row(damage, y)[x] == 0) continue;
            total++;
            for (int c = 0; c < 3; c++)
                ground[c] += stele_plane_row(&s->fill->surface[c], y)[x];
        }
    for (int c = 0; c < 3; c++)
        ground[c] /= total;
}

/* Where ink crosses ink the darker wins; where cuts cross, both show. */
static void lay_pixel(sheet *s, size_t at, const float colour[3], float weight)
{
    float change[3], darkening = 0;
    for (int c = 0; c < 3; c++) {
        float surface = s->fill->surface[c].values[at];
        change[c] = weight * (colour[c] - surface);
        darkening += s->detail[c].values[at] - surface - change[c];
    }
    for (int c = 0; c < 3; c++) {
        if (!s->ink)
            s->detail[c].values[at] += change[c];
        else if (darkening > 0)
            s->detail[c].values[at] = s->fill->surface[c].values[at] + change[c];
    }
}

/* At a place in its own field. A cut that runs towards the light is hardly stronger than the grain,
 * so some of a carved glyph is kept all over its box. */
static float weight_at(const stele_cutout *cutout, float x, float y, bool ink)
{
    x = (x - cutout->window.x) * cutout->own.width / cutout->window.width - 0.5F;
    y = (y - cutout->window.y) * cutout->own.height / cutout->window.height - 0.5F;
    float weight = stele_plane_sample(&cutout->weight, x, y);
    return ink ? weight : weight + 0.6F * (stele_plane_sample(&cutout->own, x, y) - weight);
}

static void lay(sheet *s, const stele_outcome *o, const stele_cutout *cutout)
{
    const stele_field *picture = &s->fields->items[0], *source = &s->fields->items[o->source_field];
    stele_box to = o->drawn_box, from = o->source_box;
    stele_box reach = stele_box_intersect(stele_box_grow(to, stele_ceil_div(to.height, 6)),
                                          stele_plane_box(&picture->grey));
    /* Ink is as dark on a paler patch, and an exemplar may be in harder or softer light. */
    bool lent = o->source_field > 0;
    float contrast = s->depth > 0 && (s->ink || lent) ? s->depth / cutout->depth : 1;
    contrast = stele_clampf(contrast, lent && !s->ink ? 0.5F : 1, lent ? 2 : 1.2F);
    float ground[3], feather = 0.1F * to.height;
    measure_ground(ground, s, reach);
    stele_plane *record =
        o->status == STELE_LETTER_SUPPLIED ? &s->fill->letters : &s->fill->strokes;
    for (int y = reach.y; y < reach.y + reach.height; y++)
        for (int x = reach.x; x < reach.x + reach.width; x++) {
            size_t at = (size_t)y * picture->grey.width + x;
            if (picture->damage.values[at] == 0) continue;
            float u = from.x + (x + 0.5F - to.x) * from.width / to.width;
            float v = from.y + (y + 0.5F - to.y) * from.height / to.height;
            float weight = weight_at(cutout, u, v, s->ink);
            /* The margin of a sound letter may itself be damaged. */
            weight *= 1 - stele_plane_sample(&source->damage, u - 0.5F, v - 0.5F);
            float colour[3];
            for (int c = 0; c < 3; c++)
                colour[c] = ground[c] +
                            contrast * (stele_plane_sample(&source->detail[c], u - 0.5F, v - 0.5F) -
                                        cutout->tone[c]);
            lay_pixel(s, at, colour, weight);

            int depth = stele_min(stele_min(x - to.x, to.x + to.width - 1 - x),
                                  stele_min(y - to.y, to.y + to.height - 1 - y));
            float here = fmaxf(stele_ramp(depth, -feather, feather / 2), weight);
            float mended = s->mended.values[at];
            s->say.values[at] = fmaxf(s->say.values[at], here * (1 - mended * (1 - o->say)));
            s->claim.values[at] = fmaxf(s->claim.values[at], here);
            record->values[at] = fmaxf(record->values[at], here);
        }
}

/* Tells ink from carving, and measures the strokes' depth, on some of the picture's sound letters
 * or, if it has none, on the glyphs. */
static bool study_writing(sheet *s, const stele_outcome *outcomes, int count)
{
    enum { SAMPLE = 15 };
    int *sample = g_new(int, count);
    int listed = 0;
    for (int i = 0; i < count; i++)
        if (outcomes[i].status == STELE_LETTER_FOUND && outcomes[i].quality >= 0.5F)
            sample[listed++] = i;
    bool own = listed > 0, ok = true;
    for (int i = 0; !own && i < count; i++)
        if (stele_outcome_has_glyph(&outcomes[i])) sample[listed++] = i;
    float lights[SAMPLE], depths[SAMPLE], skew[2] = {0};
    int taken = stele_min(listed, SAMPLE);
    for (int i = 0; i < taken; i++) {
        const stele_outcome *o = &outcomes[sample[(size_t)i * listed / taken]];
        stele_cutout cutout;
        ok &= stele_cutout_make(&cutout, &s->fields->items[o->source_field],
                                own ? o->box : o->source_box);
        lights[i] = cutout.light, depths[i] = cutout.depth;
        skew[0] += cutout.skew[0] / taken, skew[1] += cutout.skew[1] / taken;
        stele_cutout_release(&cutout);
    }
    /* A carved stroke has a lit side and a shaded one, the same way round in every letter. */
    s->ink = hypotf(skew[0], skew[1]) < STELE_LEAST_SKEW && stele_median(lights, taken, 1) < 0.15F;
    s->depth = own ? stele_median(depths, taken, 0) : 0;
    g_free(sample);
    return ok;
}

/* Nothing but an interpunct stood between two letters that follow one another. */
static void claim_gap(sheet *s, stele_box left, stele_box right)
{
    const stele_plane *damage = &s->fields->items[0].damage;
    stele_box gap = {left.x + left.width, left.y, stele_box_gap(left, right), left.height};
    if (gap.width > left.height / 3 || abs(left.y - right.y) > left.height / 2) return;
    gap = stele_box_intersect(gap, stele_plane_box(damage));
    for (int y = gap.y; y < gap.y + gap.height; y++)
        for (int x = gap.x; x < gap.x + gap.width; x++)
            stele_plane_row(&s->claim, y)[x] = stele_plane_row(damage, y)[x];
}

static stele_status lay_all(sheet *s, const stele_outcome *outcomes, const stele_glyph_task *task,
                            stele_error *err)
{
    int count = task->reading->sign_count;
    stele_status status = study_writing(s, outcomes, count) ? STELE_OK : stele_fail_memory(err);
    for (int i = 0; !status && i < count; i++) {
        const stele_outcome *o = &outcomes[i];
        if (!stele_outcome_has_glyph(o)) continue;
        stele_cutout cutout;
        bool made = stele_cutout_make(&cutout, &s->fields->items[o->source_field], o->source_box);
        if (made) lay(s, o, &cutout);
        if (i > 0 && stele_outcome_has_glyph(o - 1)) claim_gap(s, o[-1].drawn_box, o->drawn_box);
        stele_cutout_release(&cutout);
        status = made ? stele_watch_tell(task->watch, (stele_progress){"lettering", i, count}, err)
                      : stele_fail_memory(err);
    }
    return status;
}

/* Strokes are only guessed at far from anything that survives. */
static stele_plane weigh_mended(const stele_fill *fill, const stele_field *field)
{
    stele_plane lost = stele_plane_copy(&field->damage);
    for (size_t i = 0; lost.values && i < stele_plane_area(&lost); i++)
        lost.values[i] *= 1 - fill->worn.values[i];
    stele_plane_replace(&lost, stele_plane_blur(&lost, 0.1F * field->letter_height));
    for (size_t i = 0; lost.values && i < stele_plane_area(&lost); i++)
        lost.values[i] = fill->strokes.values[i] * (1 - stele_ramp(lost.values[i], 0.6F, 0.9F));
    return lost;
}

/* Two drawings of a stroke that nearly agree make a good average. Where they differ it would be two
 * faint strokes, so there the glyph is believed, unless traces speak for the other. */
static bool settle_disputes(sheet *s)
{
    enum { GLYPH, MENDED, SHARED, DEPTH, PLANES };
    const stele_fill *fill = s->fill;
    const stele_field *field = s->fields->items;
    stele_plane near[PLANES] = {stele_plane_copy(&s->claim), stele_plane_copy(&s->claim),
                                stele_plane_copy(&s->claim), stele_plane_copy(&field->damage)};
    bool ok = near[GLYPH].values && near[MENDED].values && near[SHARED].values;
    for (size_t i = 0; ok && i < stele_plane_area(&s->claim); i++) {
        float glyph = s->detail[1].values[i] - fill->surface[1].values[i];
        float mended = fill->detail[1].values[i] * fill->strokes.values[i];
        near[GLYPH].values[i] *= glyph * glyph;
        near[MENDED].values[i] *= mended * mended;
        near[SHARED].values[i] *= glyph * mended;
    }
    for (int p = 0; ok && p < PLANES; p++) {
        float sigma = (p == DEPTH ? 0.025F : 0.05F) * field->letter_height;
        stele_plane_replace(&near[p], stele_plane_blur(&near[p], sigma));
        ok = near[p].values;
    }
    for (size_t i = 0; ok && i < stele_plane_area(&s->claim); i++) {
        if (s->claim.values[i] == 0) continue;
        float both = near[GLYPH].values[i] + near[MENDED].values[i] + 1e-9F;
        float discord = 1 - stele_ramp(2 * near[SHARED].values[i] / both, 0.35F, 0.75F);
        /* Mended strokes alone meet the surviving ones exactly. But far from any of the glyph's,
         * they only carry on the lip of a crack that the mask has missed. */
        discord *= fmaxf(stele_ramp(near[DEPTH].values[i], 0.55F, 0.95F),
                         1 - stele_ramp(near[GLYPH].values[i] / both, 0.1F, 0.3F));
        s->say.values[i] +=
            discord * (1 - fill->worn.values[i]) * (s->claim.values[i] - s->say.values[i]);
    }
    for (int p = 0; p < PLANES; p++)
        stele_plane_release(&near[p]);
    return ok;
}

stele_status stele_glyphs_draw(stele_fill *fill, const stele_outcome *outcomes,
                               const stele_glyph_task *task, stele_error *err)
{
    sheet s = {.fields = task->fields,
               .fill = fill,
               .claim = stele_plane_new(fill->letters.width, fill->letters.height),
               .say = stele_plane_new(fill->letters.width, fill->letters.height),
               .mended = weigh_mended(fill, task->fields->items)};
    bool whole = s.claim.values && s.say.values && s.mended.values;
    for (int c = 0; whole && c < 3; c++) {
        s.detail[c] = stele_plane_copy(&fill->surface[c]);
        whole = s.detail[c].values;
    }
    stele_status status = whole ? lay_all(&s, outcomes, task, err) : stele_fail_memory(err);
    if (whole && !status && !settle_disputes(&s)) status = stele_fail_memory(err);
    for (int c = 0; c < 3; c++) {
        float *detail = fill->detail[c].values;
        for (size_t i = 0; whole && !status && i < stele_plane_area(&s.say); i++)
            if (s.say.values[i] > 0)
                detail[i] += s.say.values[i] * (s.detail[c].values[i] - detail[i]);
        stele_plane_release(&s.detail[c]);
    }
    stele_plane_release(&s.claim);
    stele_plane_release(&s.say);
    stele_plane_release(&s.mended);
    return status;
}
