#include <math.h>

#include "engine/glyphs/flanks.h"
#include "engine/glyphs/runs.h"
#include "engine/glyphs/verdict.h"
#include "engine/image/boxes.h"

/* Whether the known letter that best fills a label's source is another than the label's. */
static bool has_wrong_source(const stele_label *label, const stele_layout *layout)
{
    bool wrong = false;
    float most = 0.2F;
    for (const stele_course *c = layout->courses; c < layout->courses + layout->course_count; c++)
        for (int i = 0; c->field == label->source_field && i < c->count; i++) {
            stele_box box = c->specimens[i].box;
            float overlap = stele_box_area(stele_box_intersect(box, label->source_box)) /
                            fmaxf(stele_box_area(box), stele_box_area(label->source_box));
            if (overlap <= most) continue;
            most = overlap;
            wrong = !stele_letters_alike(c->specimens[i].letter, label->letter);
        }
    return wrong;
}

/* The glyph that the user's box names for a sign; its box is empty if there is none. */
static stele_glyph pinned_glyph(int sign, const stele_setting *s)
{
    const stele_glyph_task *task = s->task;
    for (const stele_label *l = task->labels->items; l < task->labels->items + task->labels->count;
         l++) {
        if (l->sign != &task->reading->signs[sign] || !stele_box_is_letter_shaped(l->source_box) ||
            has_wrong_source(l, s->layout))
            continue;
        const stele_field *field = &task->fields->items[l->source_field];
        stele_box shown = stele_box_intersect(l->source_box, stele_plane_box(&field->grey));
        if (stele_box_area(shown) > 0.9F * stele_box_area(l->source_box) &&
            stele_plane_mean_in(&field->damage, shown) < 0.25F)
            return (stele_glyph){.field = l->source_field,
                                 .box = l->source_box,
                                 .width = l->source_box.width,
                                 .line_height =
                                     s->course->height * l->source_box.height / l->box.height};
    }
    return (stele_glyph){0};
}

static bool place_anchor(stele_outcome *outcome, int sign, const stele_setting *s)
{
    const stele_place *place = &s->task->alignment->places[sign];
    stele_box box = place->box;
    stele_choice choice = {0};
    stele_glyph pinned = {0};
    bool ok = true;
    if (stele_verdict_is_damaged(box, s->task) && stele_course_admits(s->course, box)) {
        stele_vacancy v = {.glyphs = stele_choice_glyphs(sign, s),
                           .x = stele_box_x(box),
                           .width = box.width,
                           .y = stele_box_y(box),
                           .boxed = true,
                           .left = box.x,
                           .right = box.x + box.width,
                           .play = 0.15F * s->course->height};
        pinned = pinned_glyph(sign, s);
        if (pinned.box.width > 0) {
            ok = stele_glyph_cut(&pinned, s->task->fields);
            v.glyphs = (stele_dictionary){&pinned, 1};
        }
        if (ok && v.glyphs.count > 0) ok = stele_choice_make(&choice, &v, s);
    }
    *outcome = stele_verdict_anchored(&s->task->reading->signs[sign], place, &choice, s->task);
    if (pinned.box.width > 0 && outcome->status == STELE_LETTER_SUPPLIED) outcome->drawn_box = box;
    stele_plane_release(&pinned.marks);
    return ok;
}

/* No glyph need confirm a letter that the search saw. A bracketed one must be plain to see. */
static bool is_seen_anyway(const stele_outcome *outcome, int sign, const stele_glyph_task *task)
{
    const stele_place *place = &task->alignment->places[sign];
    if (place->sight != STELE_SIGHT_SEEN || outcome->status != STELE_LETTER_MISSING) return false;
    if (task->reading->signs[sign].lost) return place->quality > 0.5F;
    return (outcome->reason != STELE_REASON_NO_ROOM || place->quality > 0.1F) &&
           stele_plane_mean_in(&task->fields->items[0].damage, place->box) < 0.5F;
}

/* A line that was not found is out of the picture, unless that shows lines before and after it. */
static void refuse_all(stele_outcome *outcomes, const stele_glyph_task *task)
{
    const stele_reading *reading = task->reading;
    const stele_line_fit *fits = task->alignment->fits;
    int top = 0, bottom = reading->line_count;
    while (top < bottom && fits[top] == STELE_FIT_ABSENT)
        top++;
    while (bottom > top && fits[bottom - 1] == STELE_FIT_ABSENT)
        bottom--;
    for (int l = 0; l < reading->line_count; l++) {
        stele_letter_reason reason =
            l >= top && l < bottom ? STELE_REASON_NO_FIT : STELE_REASON_OUTSIDE_FRAME;
        for (int i = reading->lines[l].first; i < reading->lines[l].first + reading->lines[l].count;
             i++)
            outcomes[i] = stele_verdict_missing(&reading->signs[i], reason, task);
    }
}

/* A worn letter that the editor could read has been mended from its traces, and needs no glyph. */
static bool is_mended_already(const stele_outcome *outcome, int sign, const stele_setting *s)
{
    if (outcome->reason != STELE_REASON_NO_GLYPH || s->task->reading->signs[sign].lost || !s->fill)
        return false;
    float damaged = stele_plane_mean_in(&s->task->fields->items[0].damage, outcome->box);
    return stele_plane_mean_in(&s->fill->worn, outcome->box) > 0.75F * damaged;
}

/* Strokes may have been mended over part of a letter's place, although no glyph confirms it. */
static bool is_mended_in_part(const stele_outcome *outcome, int sign, const stele_setting *s)
{
    return outcome->reason == STELE_REASON_OUTSIDE_MASK && !s->task->reading->signs[sign].lost &&
           s->fill && stele_plane_mean_in(&s->fill->strokes, outcome->box) > 0.15F;
}

/* Strokes alone may leave out a whole bar, so that an E reads as an F. */
static bool may_lack_a_stroke(const stele_outcome *outcome, const stele_setting *s)
{
    if (outcome->status != STELE_LETTER_MENDED || stele_outcome_has_glyph(outcome)) return false;
    float damaged = stele_plane_mean_in(&s->task->fields->items[0].damage, outcome->box);
    float worn = s->fill ? stele_plane_mean_in(&s->fill->worn, outcome->box) : 0;
    return damaged - worn > 0.2F;
}

static bool place_line(stele_outcome *outcomes, int number, const stele_setting *s)
{
    const stele_reading *reading = s->task->reading;
    const stele_course *course = s->course;
    int first = reading->lines[number].first, end = first + reading->lines[number].count;
    if (course->count == 0) return true;

    bool ok = true;
    for (int i = 0, from = first; ok && i <= course->count; i++) {
        const stele_specimen *left = i > 0 ? &course->specimens[i - 1] : NULL;
        const stele_specimen *right = i < course->count ? &course->specimens[i] : NULL;
        int to = right ? (int)(right->sign - reading->signs) : end;
        if (to > from) ok = stele_run_place(outcomes, from, to, left, right, s);
        from = to + 1;
    }
    for (int i = first; ok && i < end; i++)
        if (stele_sign_is_anchor(s->task, i) || is_seen_anyway(&outcomes[i], i, s->task))
            ok = place_anchor(&outcomes[i], i, s);
    for (int i = first; i < end; i++)
        if (is_mended_already(&outcomes[i], i, s))
            outcomes[i] = (stele_outcome){.status = STELE_LETTER_MENDED, .box = outcomes[i].box};
    ok = ok && stele_flanks_check(outcomes, &reading->lines[number], s);
    for (int i = first; i < end; i++)
        if (is_mended_in_part(&outcomes[i], i, s))
            outcomes[i] = (stele_outcome){
                .status = STELE_LETTER_MENDED, .doubtful = true, .box = outcomes[i].box};
    for (int i = first; i < end; i++) {
        bool incomplete = may_lack_a_stroke(&outcomes[i], s);
        outcomes[i].doubtful |= incomplete;
        outcomes[i].lacks_glyph = (incomplete || outcomes[i].reason == STELE_REASON_NO_GLYPH) &&
                                  stele_choice_glyphs(i, s).count == 0;
    }
    return ok;
}

stele_status stele_glyphs_place(stele_outcome *outcomes, const stele_glyph_task *task,
                                const stele_fill *fill, stele_error *err)
{
    enum { BATCH = 16 }; /* Lines between chances to cancel. */
    stele_layout layout = stele_layout_measure(task);
    stele_dictionary dictionary;
    stele_status status = stele_dictionary_build(&dictionary, &layout, task, err);
    refuse_all(outcomes, task);
    int lines = task->reading->line_count;
    for (int first = 0; !status && first < lines; first += BATCH) {
        int end = stele_min(first + BATCH, lines);
        bool ok = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok)
        for (int line = first; line < end; line++) {
            stele_setting setting = {task, fill, &layout, &dictionary, &layout.courses[line]};
            ok = place_line(outcomes, line, &setting) && ok;
        }
        status = ok ? stele_watch_tell(task->watch, (stele_progress){"lettering", end, lines}, err)
                    : stele_fail_memory(err);
    }
    stele_dictionary_release(&dictionary);
    stele_layout_release(&layout);
    return status;
}
