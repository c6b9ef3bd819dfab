#include <math.h>

#include "engine/glyphs/anchors.h"
#include "engine/glyphs/flanks.h"
#include "engine/glyphs/outcome.h"
#include "engine/glyphs/runs.h"
#include "engine/image/boxes.h"

/* Whether the known letter that best fills a label's source is another than the label's. */
static bool has_wrong_source(const stele_label *label, const stele_text_layout *layout)
{
    bool wrong = false;
    float most = 0.2F;
    for (const stele_written_line *line = layout->lines; line < layout->lines + layout->line_count;
         line++)
        for (int i = 0; line->field == label->source_field && i < line->count; i++) {
            stele_box box = line->letters[i].box;
            float overlap = stele_box_area(stele_box_intersect(box, label->source_box)) /
                            fmaxf(stele_box_area(box), stele_box_area(label->source_box));
            if (overlap <= most) continue;
            most = overlap;
            wrong = !stele_letters_alike(line->letters[i].letter, label->letter);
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
                                     s->line->height * l->source_box.height / l->box.height};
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
    if (stele_box_is_damaged(box, s->task) && stele_line_admits(s->line, box)) {
        stele_vacancy v = {.glyphs = stele_choice_glyphs(sign, s),
                           .x = stele_box_x(box),
                           .width = box.width,
                           .y = stele_box_y(box),
                           .boxed = true,
                           .left = box.x,
                           .right = box.x + box.width,
                           .play = 0.15F * s->line->height};
        pinned = pinned_glyph(sign, s);
        if (pinned.box.width > 0) {
            ok = stele_glyph_cut(&pinned, s->task->fields);
            v.glyphs = (stele_dictionary){&pinned, 1};
        }
        if (ok && v.glyphs.count > 0) ok = stele_choice_make(&choice, &v, s);
    }
    *outcome = stele_outcome_of_anchored(&s->task->reading->signs[sign], place, &choice, s->task);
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
           stele_damaged_share(place->box, task) < 0.5F;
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
        const stele_reading_line *text = &reading->lines[l];
        for (int i = text->first; i < text->first + text->count; i++)
            outcomes[i] = stele_outcome_missing(&reading->signs[i], reason, task);
    }
}

/* A worn letter that the editor could read has been mended from its traces, and needs no glyph. */
static bool is_mended_already(const stele_outcome *outcome, int sign, const stele_setting *s)
{
    if (outcome->reason != STELE_REASON_NO_GLYPH || s->task->reading->signs[sign].lost)
        return false;
    return stele_worn_share(outcome->box, s) > 0.75F * stele_damaged_share(outcome->box, s->task);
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
    return stele_damaged_share(outcome->box, s->task) - stele_worn_share(outcome->box, s) > 0.2F;
}

static bool place_line(stele_outcome *outcomes, const stele_reading_line *text,
                       const stele_setting *s)
{
    const stele_reading *reading = s->task->reading;
    const stele_written_line *line = s->line;
    int first = text->first, end = first + text->count;
    if (line->count == 0) return true;

    bool ok = true;
    for (int i = 0, from = first; ok && i <= line->count; i++) {
        const stele_known_letter *left = i > 0 ? &line->letters[i - 1] : NULL;
        const stele_known_letter *right = i < line->count ? &line->letters[i] : NULL;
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
    ok = ok && stele_flanks_check(outcomes, text, s);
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
    stele_text_layout layout = stele_layout_measure(task);
    stele_dictionary dictionary;
    stele_status status = stele_dictionary_build(&dictionary, &layout, task, err);
    refuse_all(outcomes, task);
    int lines = task->reading->line_count;
    for (int first = 0; !status && first < lines; first += BATCH) {
        int end = stele_min(first + BATCH, lines);
        bool ok = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok)
        for (int i = first; i < end; i++) {
            stele_setting setting = {task, fill, &layout, &dictionary, &layout.lines[i]};
            ok = place_line(outcomes, &task->reading->lines[i], &setting) && ok;
        }
        status = ok ? stele_watch_tell(task->watch, (stele_progress){"lettering", end, lines}, err)
                    : stele_fail_memory(err);
    }
    stele_dictionary_release(&dictionary);
    stele_layout_release(&layout);
    return status;
}
