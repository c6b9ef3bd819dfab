#include "engine/glyphs/dictionary.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "engine/glyphs/cutout.h"
#include "engine/glyphs/shape.h"
#include "engine/image/boxes.h"
#include "engine/quantile.h"

static const float LEAST_QUALITY = 0.55F;

static bool is_fit_to_copy(const stele_known_letter *s, const stele_written_line *line,
                           const stele_field *field)
{
    bool joined =
        s > line->letters && s[-1].sign && s[-1].sign->ligatured && s[-1].sign + 1 == s->sign;
    if (s->sign && (s->sign->unclear || s->sign->erased || s->sign->ligatured || s->sign->lost))
        return false;
    float in_frame = stele_box_area(stele_box_intersect(s->box, stele_plane_box(&field->grey)));
    /* The damage may graze a box, which is wider than its letter. */
    stele_box core = stele_box_grow(s->box, -stele_min(s->box.height / 10, s->box.width / 4));
    return !joined && stele_line_admits(line, s->box) && s->quality >= LEAST_QUALITY &&
           in_frame > 0.95F * stele_box_area(s->box) &&
           stele_plane_mean_in(&field->damage, s->box) < 0.1F &&
           stele_plane_mean_in(&field->damage, core) < 0.015F &&
           stele_plane_mean_in(&field->intact, s->box) > 0.7F;
}

static int by_letter_and_merit(const void *a, const void *b)
{
    const stele_glyph *p = a, *q = b;
    if (p->letter != q->letter) return p->letter > q->letter ? 1 : -1;
    if (p->merit != q->merit) return p->merit < q->merit ? 1 : -1;
    if (p->field != q->field) return p->field - q->field;
    return p->box.y != q->box.y ? p->box.y - q->box.y : p->box.x - q->box.x;
}

/* Drops those without merit, and all but each letter's best. */
static void winnow(stele_dictionary *d)
{
    if (d->count > 0) qsort(d->glyphs, d->count, sizeof *d->glyphs, by_letter_and_merit);
    int kept = 0;
    for (stele_glyph *g = d->glyphs; g < d->glyphs + d->count; g++) {
        bool full =
            kept >= STELE_MOST_FELLOWS && d->glyphs[kept - STELE_MOST_FELLOWS].letter == g->letter;
        if (full || g->merit <= 0)
            stele_plane_release(&g->marks);
        else
            d->glyphs[kept++] = *g;
    }
    d->count = kept;
}

static stele_glyph glyph_of(const stele_known_letter *s, const stele_written_line *line,
                            const stele_text_layout *layout, const stele_field *field)
{
    bool first = s == line->letters, last = s == line->letters + line->count - 1;
    float left = first ? line->height : stele_box_gap(s[-1].box, s->box);
    float right = last ? line->height : stele_box_gap(s->box, s[1].box);
    /* A search may leave out the faint ends of bars, which then seems to set a letter apart. */
    int margin = (int)fminf(fminf(left, right) / 2 - 0.04F * line->height, 0.15F * line->height);
    stele_box box = s->box;
    /* The neighbours of a spotted letter are seldom known. */
    if (s->spotted) margin = stele_min(margin, (int)(0.05F * line->height));
    if (!s->given && margin > 0) box.x -= margin, box.width += 2 * margin;

    float oddity = fabsf(logf(s->box.width / stele_layout_width(layout, line, s->letter)));
    float crowding = -(fminf(left, 0) + fminf(right, 0)) / line->height;
    float grazing = 10 * stele_plane_mean_in(&field->damage, s->box);
    return (stele_glyph){
        .letter = stele_letter_shape(s->letter),
        .field = line->field,
        .box = box,
        .width = s->box.width,
        .line_height = line->height,
        .drop = (stele_box_y(box) - stele_line_middle(line, stele_box_x(box))) / line->height,
        .spotted = s->spotted,
        .merit = s->quality * (line->field == 0 ? 1 : 0.9F) / (1 + oddity + crowding + grazing)};
}

static void collect(stele_dictionary *d, const stele_text_layout *layout,
                    const stele_fields *fields)
{
    for (const stele_written_line *line = layout->lines; line < layout->lines + layout->line_count;
         line++)
        for (const stele_known_letter *s = line->letters; s < line->letters + line->count; s++)
            if (is_fit_to_copy(s, line, &fields->items[line->field]))
                d->glyphs[d->count++] = glyph_of(s, line, layout, &fields->items[line->field]);
}

bool stele_glyph_cut(stele_glyph *glyph, const stele_fields *fields)
{
    stele_cutout cutout;
    if (stele_cutout_make(&cutout, &fields->items[glyph->field], glyph->box)) {
        float scale = STELE_SHAPE_HEIGHT / glyph->line_height;
        stele_box size =
            stele_box_around(0, 0, cutout.window.width * scale, cutout.window.height * scale);
        glyph->marks = stele_plane_resize(&cutout.relief, size.width, size.height);
        stele_plane_replace(&glyph->marks, stele_shape_filter(&glyph->marks, NULL));
        glyph->strength = stele_shape_normalise(&glyph->marks);
        glyph->merit = 1 - cutout.stray;
        glyph->skew[0] = cutout.skew[0], glyph->skew[1] = cutout.skew[1];
    }
    stele_cutout_release(&cutout);
    return glyph->marks.values;
}

/* The mean skew of a field's glyphs; false if it has none. */
static bool measure_light(float light[2], const stele_dictionary *d, int field)
{
    int count = 0;
    light[0] = light[1] = 0;
    for (const stele_glyph *g = d->glyphs; g < d->glyphs + d->count; g++)
        if (g->field == field) light[0] += g->skew[0], light[1] += g->skew[1], count++;
    if (count) light[0] /= count, light[1] /= count;
    return count > 0;
}

/* A cut that is lit from another side looks like a ridge among the picture's own. */
static void drop_other_light(stele_dictionary *d, int fields)
{
    float own[2], other[2];
    if (!measure_light(own, d, 0) || hypotf(own[0], own[1]) < STELE_LEAST_SKEW) return;
    for (int field = 1; field < fields; field++) {
        if (!measure_light(other, d, field) ||
            own[0] * other[0] + own[1] * other[1] >
                0.3F * hypotf(own[0], own[1]) * hypotf(other[0], other[1]))
            continue;
        for (stele_glyph *g = d->glyphs; g < d->glyphs + d->count; g++)
            if (g->field == field) g->merit = 0;
    }
}

/* Sets each one's likeness to the nearer half of its fellows; a letter may have two forms. */
static void compare_fellows(float *typical, stele_dictionary fellows)
{
    float likeness[STELE_MOST_FELLOWS][STELE_MOST_FELLOWS], strengths[STELE_MOST_FELLOWS];
    for (int i = 0; i < fellows.count; i++) {
        strengths[i] = fellows.glyphs[i].strength;
        /* Row i lists the others, so those after i move up by one. */
        for (int j = 0; j < i; j++)
            likeness[i][j] = likeness[j][i - 1] =
                stele_shape_compare(&fellows.glyphs[i].marks, &fellows.glyphs[j].marks);
    }
    float strength = stele_median(strengths, fellows.count, 1);
    for (int i = 0; i < fellows.count; i++) {
        typical[i] = stele_quantile(likeness[i], fellows.count - 1, 0.7F, NAN);
        /* A faint one is worn, and a strong one may be cracked or blotted. */
        float ratio = fellows.glyphs[i].strength / strength;
        fellows.glyphs[i].merit *= fminf(ratio, 1.1F / ratio);
        fellows.glyphs[i].strength = strength;
    }
}

/* The best likeness to another letter's most typical glyph. */
static float likeness_to_others(const stele_glyph *glyph, const stele_dictionary *d,
                                const float *typical)
{
    float best = 0;
    for (int first = 0, count; first < d->count; first += count) {
        count = stele_dictionary_find(d, d->glyphs[first].letter).count;
        int model = first;
        for (int i = first; i < first + count; i++)
            if (typical[i] > typical[model]) model = i;
        if (count > 1 && d->glyphs[first].letter != glyph->letter)
            best = fmaxf(best, stele_shape_compare(&glyph->marks, &d->glyphs[model].marks));
    }
    return best;
}

/* A box on the wrong letter, or on none, is unlike its fellows, and may be like another letter. */
static void judge(stele_dictionary *d)
{
    float *typical = g_new0(float, d->count);
    float *values = g_new(float, d->count);
    for (int first = 0; first < d->count;) {
        stele_dictionary fellows = stele_dictionary_find(d, d->glyphs[first].letter);
        compare_fellows(typical + first, fellows);
        first += fellows.count;
    }
    int known = 0;
    for (int i = 0; i < d->count; i++)
        if (!isnan(typical[i])) values[known++] = typical[i];
    float usual = stele_median(values, known, 0.6F);
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < d->count; i++) {
        stele_dictionary fellows = stele_dictionary_find(d, d->glyphs[i].letter);
        float own = fellows.count > 1 ? typical[i] : 0.8F * usual;
        /* Of two that differ, either may be right. */
        float expected = fellows.count > 2 ? own : fmaxf(own, usual);
        bool odd = fellows.count > 2 && own < 0.5F * usual;
        /* Only its likeness to another bears out a spotted one. */
        odd |= d->glyphs[i].spotted && (fellows.count < 2 || own < 0.75F * usual);
        bool mistaken =
            own < usual && likeness_to_others(&d->glyphs[i], d, typical) > expected + 0.15F;
        d->glyphs[i].merit *= odd || mistaken ? 0 : fmaxf(own, 0.01F);
    }
    g_free(values);
    g_free(typical);
}

stele_status stele_dictionary_build(stele_dictionary *out, const stele_text_layout *layout,
                                    const stele_glyph_task *task, stele_error *err)
{
    *out = (stele_dictionary){g_new0(stele_glyph, layout->letter_count), 0};
    collect(out, layout, task->fields);
    winnow(out);
    bool whole = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : whole)
    for (int i = 0; i < out->count; i++) {
        float merit = out->glyphs[i].merit;
        whole = stele_glyph_cut(&out->glyphs[i], task->fields) && whole;
        out->glyphs[i].merit *= sqrtf(merit);
    }
    if (!whole) return stele_fail_memory(err);
    drop_other_light(out, task->fields->count);
    winnow(out);
    judge(out);
    winnow(out);
    return stele_watch_tell(task->watch, (stele_progress){"lettering", 0, 0}, err);
}

void stele_dictionary_release(stele_dictionary *dictionary)
{
    for (int i = 0; i < dictionary->count; i++)
        stele_plane_release(&dictionary->glyphs[i].marks);
    g_free(dictionary->glyphs);
    *dictionary = (stele_dictionary){0};
}

stele_dictionary stele_dictionary_find(const stele_dictionary *dictionary, uint32_t letter)
{
    letter = stele_letter_shape(letter);
    stele_dictionary found = {0};
    for (int i = dictionary->count - 1; i >= 0; i--)
        if (dictionary->glyphs[i].letter == letter)
            found = (stele_dictionary){&dictionary->glyphs[i], found.count + 1};
    return found;
}
