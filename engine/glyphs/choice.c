#include "engine/glyphs/choice.h"

#include <math.h>
#include <stdlib.h>

#include "engine/glyphs/shape.h"
#include "engine/image/boxes.h"
#include "engine/random.h"

/* What a gain of 1 is worth, where a gap that is off by its spread costs a half. */
static const float TRACES = 12;

/* The share of a letter that tells it from others. */
static const float AMPLE = 0.5F;

enum { SURVEYED = 3 };

typedef struct {
    const stele_glyph *glyph;
    float stretch, cost;
} candidate;

typedef struct {
    float x, y, cost;
} trial;

stele_dictionary stele_choice_glyphs(int sign, const stele_setting *setting)
{
    const stele_glyph_task *task = setting->task;
    stele_dictionary all =
        stele_dictionary_find(setting->dictionary, task->reading->signs[sign].letter);
    if (!task->random_glyphs || all.count == 0) return all;
    stele_random random = {(uint64_t)task->seed << 32 | (uint64_t)sign};
    return (stele_dictionary){all.glyphs + stele_random_below(&random, all.count), 1};
}

static int by_cost(const void *a, const void *b)
{
    const candidate *p = a, *q = b;
    return p->cost != q->cost ? (p->cost > q->cost) - (p->cost < q->cost)
                              : (int)(p->glyph - q->glyph);
}

/* With nothing else to go by, the best glyph is a typical one that needs no resizing, from
 * nearby, where the light is the same. */
static void rank(candidate *ranked, const stele_vacancy *v, const stele_written_line *line)
{
    for (int i = 0; i < v->glyphs.count; i++) {
        const stele_glyph *g = &v->glyphs.glyphs[i];
        float scale = line->height / g->line_height;
        float misfit = logf(v->width / (g->width * scale));
        /* A narrow letter's box is mostly margin, which says little of its shape. */
        misfit *= fminf(v->width / (0.6F * line->height), 1);
        float stretch = copysignf(stele_clampf(fabsf(misfit) - 0.05F, 0, 0.25F), misfit);
        float distance = hypotf(stele_box_x(g->box) - v->x, stele_box_y(g->box) - v->y);
        ranked[i] =
            (candidate){g, expf(stretch),
                        -6 * g->merit + 3 * fabsf(logf(scale)) + 4 * fabsf(misfit) +
                            (g->field ? 0.5F : fminf(0.03F * distance / line->height, 0.5F))};
    }
    qsort(ranked, v->glyphs.count, sizeof *ranked, by_cost);
}

/* A letter that is plainly not there must not jostle the others to get under the damage. */
static float gain_at(const stele_site *site, const stele_stamp *stamp, const stele_vacancy *v,
                     float x, float y)
{
    return fmaxf(stele_site_gain(site, stamp, x, y), v->frayed ? -0.15F : -0.35F);
}

static bool read_site(stele_site *site, const stele_vacancy *v, const stele_setting *s, float reach)
{
    float height = s->line->height;
    stele_box box = stele_box_around(v->x, v->y, 1.3F * v->width + 2 * reach + 0.6F * height,
                                     2.4F * height + 2 * reach * fabsf(s->line->slope));
    return stele_site_read(site, &s->task->fields->items[0], s->fill, box, height, v->left,
                           v->right);
}

bool stele_choice_survey(stele_slot *slot, const stele_span *span, const stele_vacancy *vacancy,
                         const stele_setting *setting)
{
    const stele_written_line *line = setting->line;
    candidate ranked[STELE_MOST_FELLOWS];
    rank(ranked, vacancy, line);
    stele_site site;
    bool ok = read_site(&site, vacancy, setting, span->reach * span->step);
    /* A line may wander, the further it is from the letters that show where it is. */
    float alone = fminf(slot->x - span->left, span->right - slot->x);
    float wander = fminf((vacancy->frayed ? 0.12F : 0.05F) * line->height + 0.07F * alone,
                         0.25F * line->height);
    int rises = (int)(wander / span->step);
    for (int s = 0; s <= 2 * span->reach; s++)
        slot->costs[s] = INFINITY;
    for (int i = 0; ok && i < stele_min(vacancy->glyphs.count, SURVEYED); i++) {
        stele_stamp stamp;
        ok = stele_stamp_make(&stamp, ranked[i].glyph, line->height, ranked[i].stretch);
        for (int s = 0; ok && s <= 2 * span->reach; s++) {
            float dx = (s - span->reach) * span->step;
            float y = vacancy->y + line->slope * dx + stamp.drop;
            for (int rise = -rises; rise <= rises; rise++) {
                float sag = 2 * rise * span->step;
                float cost = sag * sag / (wander * wander) -
                             TRACES * gain_at(&site, &stamp, vacancy, slot->x + dx, y + sag);
                if (cost < slot->costs[s]) slot->costs[s] = cost, slot->sags[s] = sag;
            }
        }
        stele_stamp_release(&stamp);
    }
    stele_site_release(&site);
    return ok;
}

/* Where the least of three values a step apart lies, in steps from the middle one. */
static float vertex(float before, float middle, float after)
{
    float bend = before - 2 * middle + after;
    return bend > 1e-6F ? stele_clampf((before - after) / (2 * bend), -0.5F, 0.5F) : 0;
}

static float cost_at(const stele_site *site, const stele_stamp *stamp, trial from, float x, float y,
                     const stele_vacancy *v)
{
    float dx = (x - from.x) / v->play, dy = (y - from.y) / v->play;
    return dx * dx + dy * dy - TRACES * gain_at(site, stamp, v, x, y);
}

/* The best place within `play` of the start: a sparse search, then a close one. */
static trial slide(const stele_site *site, const stele_stamp *stamp, trial start,
                   const stele_vacancy *v, float step)
{
    trial best = start;
    stele_site_snap(site, stamp, &best.x, &best.y);
    best.cost = cost_at(site, stamp, start, best.x, best.y, v);
    for (int stride = 2; stride > 0; stride--) {
        int reach = stride == 2 ? 2 * (int)(v->play / step / 2) : 1;
        trial centre = best;
        for (int dy = -reach; dy <= reach; dy += stride)
            for (int dx = -reach; dx <= reach; dx += stride) {
                trial t = {centre.x + dx * step, centre.y + dy * step, 0};
                t.cost = cost_at(site, stamp, start, t.x, t.y, v);
                if (t.cost < best.cost) best = t;
            }
    }
    float x = best.x, y = best.y;
    best.x += step * vertex(cost_at(site, stamp, start, x - step, y, v), best.cost,
                            cost_at(site, stamp, start, x + step, y, v));
    best.y += step * vertex(cost_at(site, stamp, start, x, y - step, v), best.cost,
                            cost_at(site, stamp, start, x, y + step, v));
    return best;
}

/* Replaces *best, and lowers *least, if this candidate does better. */
static bool try_candidate(stele_choice *best, float *least, candidate c, const stele_site *site,
                          const stele_vacancy *v, const stele_written_line *line)
{
    stele_stamp stamp;
    bool ok = stele_stamp_make(&stamp, c.glyph, line->height, c.stretch);
    if (ok) {
        trial t = {v->x, v->boxed ? v->y : v->y + stamp.drop, 0};
        t = slide(site, &stamp, t, v, line->height / STELE_SHAPE_HEIGHT);
        if (!best->glyph || t.cost + c.cost < *least) {
            *least = t.cost + c.cost;
            *best = (stele_choice){c.glyph, stele_box_around(t.x, t.y, stamp.width, stamp.height),
                                   stele_site_examine(site, &stamp, t.x, t.y), 0};
        }
    }
    stele_stamp_release(&stamp);
    return ok;
}

/* Raises *likeness to the best of any letter but `own`. */
static bool find_rival(float *likeness, uint32_t own, const stele_site *site,
                       const stele_vacancy *v, const stele_setting *s)
{
    bool ok = true;
    const stele_glyph *first = s->dictionary->glyphs, *end = first + s->dictionary->count;
    for (const stele_glyph *g = first; ok && g < end; g++) {
        bool best_of_letter = g == first || g[-1].letter != g->letter;
        /* A narrow letter is like part of many a wide one. */
        float width = g->width * s->line->height / g->line_height;
        if (!best_of_letter || g->letter == own || width < 0.75F * v->width) continue;
        stele_choice other = {0};
        float cost = 0;
        ok = try_candidate(&other, &cost, (candidate){g, 1, 0}, site, v, s->line);
        if (other.testimony.known.share > AMPLE)
            *likeness = fmaxf(*likeness, other.testimony.known.likeness);
    }
    return ok;
}

bool stele_choice_make(stele_choice *out, const stele_vacancy *vacancy,
                       const stele_setting *setting)
{
    *out = (stele_choice){0};
    candidate ranked[STELE_MOST_FELLOWS], chosen = {0};
    rank(ranked, vacancy, setting->line);
    stele_site site;
    bool ok = read_site(&site, vacancy, setting, vacancy->play);
    float least = 0;
    for (int i = 0; ok && i < vacancy->glyphs.count; i++) {
        ok = try_candidate(out, &least, ranked[i], &site, vacancy, setting->line);
        if (out->glyph == ranked[i].glyph) chosen = ranked[i];
    }
    for (int way = -1; ok && chosen.glyph && way <= 1; way += 2) {
        candidate other = {chosen.glyph, chosen.stretch * (1 + 0.08F * way), chosen.cost + 0.3F};
        ok = try_candidate(out, &least, other, &site, vacancy, setting->line);
    }
    const stele_testimony *t = &out->testimony;
    if (ok && out->glyph && t->known.share > AMPLE && (!vacancy->boxed || t->covered > AMPLE) &&
        t->known.likeness < 0.6F)
        ok = find_rival(&out->rival, out->glyph->letter, &site, vacancy, setting);
    stele_site_release(&site);
    return ok;
}

bool stele_choice_any(float *likeness, const stele_vacancy *vacancy, const stele_setting *setting)
{
    stele_site site;
    *likeness = 0;
    bool ok = read_site(&site, vacancy, setting, vacancy->play + 0.3F * setting->line->height) &&
              find_rival(likeness, 0, &site, vacancy, setting);
    stele_site_release(&site);
    return ok;
}

/* The best gain of the first `most` of some glyphs, but for one that was cut from that very box. */
static bool best_gain(float *gain, stele_dictionary glyphs, int most, stele_box box,
                      const stele_site *site, const stele_vacancy *v,
                      const stele_written_line *line)
{
    stele_choice best = {0};
    float least = INFINITY;
    bool ok = true;
    for (const stele_glyph *g = glyphs.glyphs;
         ok && g < glyphs.glyphs + stele_min(glyphs.count, most); g++) {
        float shared = g->field == 0 ? stele_box_area(stele_box_intersect(g->box, box)) : 0;
        if (shared <= stele_box_area(box) / 2)
            ok = try_candidate(&best, &least, (candidate){g, 1, 0}, site, v, line);
    }
    *gain = fmaxf(*gain, -least / TRACES);
    return ok;
}

bool stele_choice_rival_lead(float *lead, uint32_t letter, stele_box box,
                             const stele_setting *setting)
{
    enum { RIVALS = 2 }; /* Glyphs of each other letter. */
    const stele_written_line *line = setting->line;
    const stele_dictionary *all = setting->dictionary;
    /* If the letter is wrong its box may hold only part of what stands there. */
    float x = stele_box_x(box), half = box.width / 2.0F + 0.3F * line->height;
    stele_vacancy v = {.x = x,
                       .y = stele_line_middle(line, x),
                       .width = box.width,
                       .left = x - half,
                       .right = x + half,
                       .play = 0.2F * line->height};
    stele_site site;
    bool ok = read_site(&site, &v, setting, 0.5F * line->height);
    float own = -INFINITY, rival = -INFINITY;
    for (int first = 0; ok && first < all->count;) {
        stele_dictionary fellows = stele_dictionary_find(all, all->glyphs[first].letter);
        if (stele_letters_alike(fellows.glyphs->letter, letter))
            ok = best_gain(&own, fellows, STELE_MOST_FELLOWS, box, &site, &v, line);
        else
            ok = best_gain(&rival, fellows, RIVALS, box, &site, &v, line);
        first += fellows.count;
    }
    stele_site_release(&site);
    *lead = isfinite(own) ? fmaxf(rival - fmaxf(own, 0), 0) : 0;
    return ok;
}
