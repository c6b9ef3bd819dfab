#include "engine/glyphs/runs.h"

#include <glib.h>
#include <math.h>

#include "engine/glyphs/anchors.h"
#include "engine/glyphs/outcome.h"
#include "engine/glyphs/shape.h"
#include "engine/image/boxes.h"

static bool has_unknown_extent(const stele_sign *sign)
{
    return sign->kind != STELE_SIGN_LETTER && sign->kind != STELE_SIGN_SYMBOL && sign->extent == 0;
}

static float width_of(const stele_sign *sign, const stele_setting *s)
{
    if (sign->kind == STELE_SIGN_LETTER)
        return stele_layout_width(s->layout, s->line, sign->letter);
    if (sign->kind == STELE_SIGN_SYMBOL) return 0.1F * s->line->height;
    float pitch = s->layout->width * s->line->height * s->line->stretch + s->line->gap;
    return fmaxf(sign->extent * pitch - s->line->gap, 0);
}

/* Either sign may be NULL, and the gap is then open. */
static stele_gap gap_between(const stele_sign *before, const stele_sign *after,
                             const stele_setting *s)
{
    const stele_written_line *line = s->line;
    stele_gap gap = {line->gap, s->layout->gap_spread * line->height,
                     fminf(line->gap, s->layout->gap * line->height), false};
    if (!before || !after) return (stele_gap){0, gap.spread, 0, true};
    if (before->kind != STELE_SIGN_LETTER || after->kind != STELE_SIGN_LETTER) {
        gap.spread *= 3;
    } else if (before->ligatured) {
        gap.usual = gap.least = -0.35F * fminf(width_of(before, s), width_of(after, s));
        gap.spread *= 2;
    } else {
        float extra = before->word_ends ? line->word_gap - line->gap : 0;
        gap.usual = stele_layout_gap(s->layout, line, before->letter, after->letter) + extra;
        gap.least = fminf(gap.least, gap.usual);
        gap.spread += extra / 2;
    }
    return gap;
}

/* The caller frees the slots. */
static stele_span make_span(int first, int end, const stele_sign *before, const stele_sign *after,
                            const stele_setting *s)
{
    stele_span span = {.slots = g_new0(stele_slot, end - first),
                       .step = s->line->height / STELE_SHAPE_HEIGHT};
    for (int i = first; i < end; i++) {
        const stele_sign *sign = &s->task->reading->signs[i];
        /* One that a search left out keeps its slot: without it, the others would spell a text
         * that no edition has. */
        if (sign->off_line || stele_sign_is_anchor(s->task, i)) continue;
        span.slots[span.count++] = (stele_slot){
            .sign = i, .before = gap_between(before, sign, s), .width = width_of(sign, s)};
        before = sign;
    }
    span.after = gap_between(before, after, s);
    return span;
}

static void refuse(stele_outcome *outcomes, int first, int end, stele_letter_reason reason,
                   const stele_setting *s)
{
    for (int i = first; i < end; i++)
        outcomes[i] = stele_outcome_missing(&s->task->reading->signs[i], reason, s->task);
}

/* Whether it runs over a broken edge, and the edition does not say where the writing fails. */
static bool is_frayed(const stele_span *span, const stele_setting *s)
{
    for (int i = 0; i < span->count; i++)
        if (s->task->reading->signs[span->slots[i].sign].lost) return false;
    return span->slots[0].before.open || span->after.open;
}

static stele_vacancy vacancy_of(const stele_slot *slot, const stele_span *span,
                                const stele_setting *s)
{
    const stele_sign *sign = &s->task->reading->signs[slot->sign];
    stele_vacancy v = {.x = slot->x,
                       .y = stele_line_middle(s->line, slot->x) + slot->sag,
                       .width = slot->width,
                       .left = span->left,
                       .right = span->right,
                       .frayed = is_frayed(span, s),
                       .play = 0.1F * s->line->height};
    if (sign->kind == STELE_SIGN_LETTER && slot->x > -slot->width &&
        slot->x < s->task->fields->items[0].grey.width + slot->width)
        v.glyphs = stele_choice_glyphs(slot->sign, s);
    return v;
}

/* The damaged room that the reading leaves unexplained, over what chance and word gaps might. */
static float slackness(const stele_span *span, const stele_setting *s)
{
    float height = s->line->height, slack = 0, from = span->left;
    float allowed = 0.45F * height * sqrtf(span->count + 1.0F);
    for (int i = 0; i <= span->count; i++) {
        const stele_slot *slot = i < span->count ? &span->slots[i] : NULL;
        const stele_gap *gap = slot ? &slot->before : &span->after;
        float to = slot ? slot->x - slot->width / 2 : span->right, x = (from + to) / 2;
        if (!gap->open && to - from > fmaxf(gap->usual, 0)) {
            stele_box room =
                stele_box_around(x, stele_line_middle(s->line, x), to - from, height / 2);
            slack += (to - from - gap->usual) * stele_damaged_share(room, s->task);
        }
        allowed += 2 * (gap->spread - s->layout->gap_spread * height);
        if (slot) from = slot->x + slot->width / 2;
    }
    return slack / allowed;
}

/* One contradicted letter discredits a short run, and casts doubt on a long one. */
static void dispute(stele_outcome *outcomes, const stele_span *span, const stele_setting *s)
{
    enum { SHORT = 4 };
    for (const stele_slot *slot = span->slots; slot < span->slots + span->count; slot++) {
        if (outcomes[slot->sign].status != STELE_LETTER_SUPPLIED) continue;
        if (span->count > SHORT)
            outcomes[slot->sign].doubtful = true;
        else
            refuse(outcomes, slot->sign, slot->sign + 1, STELE_REASON_NO_FIT, s);
    }
}

static bool place_span(stele_outcome *outcomes, stele_span *span, const stele_setting *s)
{
    if (span->count == 0) return true;
    stele_spacing_spread(span);
    bool ok = true;
    for (stele_slot *slot = span->slots; ok && slot < span->slots + span->count; slot++) {
        stele_vacancy v = vacancy_of(slot, span, s);
        if (v.glyphs.count > 0) ok = stele_choice_survey(slot, span, &v, s);
    }
    stele_spacing_settle(span);
    float slack = slackness(span, s);
    bool disputed = false;
    for (stele_slot *slot = span->slots; ok && slot < span->slots + span->count; slot++) {
        const stele_sign *sign = &s->task->reading->signs[slot->sign];
        if (sign->kind != STELE_SIGN_LETTER) continue;
        stele_vacancy v = vacancy_of(slot, span, s);
        stele_choice choice = {.box = stele_box_around(v.x, v.y, v.width, s->line->height)};
        if (v.glyphs.count > 0) ok = stele_choice_make(&choice, &v, s);
        outcomes[slot->sign] = stele_outcome_of_unseen(sign, &choice, slack, s->task);
        disputed |= outcomes[slot->sign].reason == STELE_REASON_NO_FIT;
    }
    if (disputed) dispute(outcomes, span, s);
    return ok;
}

/* A line that would just overrun the picture more likely ended within it, since photographs are
 * framed on their objects. Otherwise nothing holds its open end. */
static void close_at_frame(stele_span *span, const stele_setting *s)
{
    if (span->count == 0) return;
    bool leftwards = span->slots[0].before.open;
    float *end = leftwards ? &span->left : &span->right, far = *end, length = span->after.usual;
    for (int i = 0; i < span->count; i++)
        length += span->slots[i].before.usual + span->slots[i].width;
    *end = leftwards ? 0 : s->task->fields->items[0].grey.width;
    float overrun = length - (span->right - span->left);
    if (overrun > s->line->height || !stele_spacing_has_room(span)) *end = far;
}

/* A search that must find room for every letter may make its neighbours too narrow. */
static float shortfall(const stele_known_letter *neighbour, const stele_setting *s)
{
    if (!neighbour || neighbour->given) return 0;
    return fmaxf(0.8F * width_of(neighbour->sign, s) - neighbour->box.width, 0);
}

/* Where the edition has more letters than there is room for, the one beside a neighbour may still
 * show which it is. It then takes its room out of the span. Nothing is supplied. */
static bool keep_if_shown(stele_outcome *outcomes, stele_span *whole, const stele_sign *before,
                          const stele_sign *after, const stele_setting *s)
{
    int sign = whole->slots[before ? 0 : whole->count - 1].sign;
    stele_outcome refused = outcomes[sign], *outcome = &outcomes[sign];
    stele_span one = make_span(sign, sign + 1, before, after, s);
    one.left = whole->left, one.right = whole->right;
    bool ok = !stele_spacing_has_room(&one) || place_span(outcomes, &one, s);
    float usual = before ? one.slots[0].before.usual : one.after.usual;
    g_free(one.slots);
    float left = outcome->box.x, right = left + outcome->box.width;
    float gap = before ? left - whole->left : whole->right - right;
    if (!stele_outcome_stands(outcome) || outcome->support <= 0 ||
        gap > usual + 0.2F * s->line->height)
        *outcome = refused;
    else if (before)
        whole->left = right;
    else
        whole->right = left;
    return ok;
}

bool stele_run_place(stele_outcome *outcomes, int first, int end, const stele_known_letter *left,
                     const stele_known_letter *right, const stele_setting *s)
{
    const float far = 1e6F;
    const stele_sign *signs = s->task->reading->signs;
    const stele_sign *before = left ? left->sign : NULL, *after = right ? right->sign : NULL;
    stele_span whole = make_span(first, end, before, after, s), head = {0}, tail = {0};
    whole.left = left ? left->box.x + left->box.width : -far;
    whole.right = right ? right->box.x : far;
    /* Letters are counted off from a neighbour only as far as a gap of unknown length. */
    int head_end = first, tail_first = end;
    while (left && head_end < end && !has_unknown_extent(&signs[head_end]))
        head_end++;
    while (right && tail_first > first && !has_unknown_extent(&signs[tail_first - 1]))
        tail_first--;

    stele_span cramped = whole;
    cramped.right -= shortfall(left, s) + shortfall(right, s);
    bool ok = true, room = stele_spacing_has_room(&cramped);
    refuse(outcomes, first, end, room ? STELE_REASON_NO_FIT : STELE_REASON_NO_ROOM, s);
    if (!room) {
        /* From the right first, since it is the end of a word that an object leaves out. */
        if (left && right && whole.count > 1)
            ok = keep_if_shown(outcomes, &whole, NULL, after, s) &&
                 keep_if_shown(outcomes, &whole, before, NULL, s);
    } else if (head_end == end || tail_first == first) {
        if (!left || !right) close_at_frame(&whole, s);
        ok = place_span(outcomes, &whole, s);
    } else {
        head = make_span(first, head_end, before, NULL, s);
        tail = make_span(tail_first, end, NULL, after, s);
        head.left = tail.left = whole.left;
        head.right = tail.right = whole.right;
        ok = place_span(outcomes, &head, s);
        if (head.count > 0)
            tail.left = head.slots[head.count - 1].x + head.slots[head.count - 1].width / 2;
        if (ok && stele_spacing_has_room(&tail)) ok = place_span(outcomes, &tail, s);
        if ((head.count > 0 && outcomes[head_end - 1].reason == STELE_REASON_OUTSIDE_FRAME) ||
            (tail.count > 0 && outcomes[tail_first].reason == STELE_REASON_OUTSIDE_FRAME))
            refuse(outcomes, head_end, tail_first, STELE_REASON_OUTSIDE_FRAME, s);
    }
    g_free(whole.slots);
    g_free(head.slots);
    g_free(tail.slots);
    return ok;
}
