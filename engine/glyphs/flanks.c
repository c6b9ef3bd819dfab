#include "engine/glyphs/flanks.h"

#include <math.h>

#include "engine/glyphs/outcome.h"
#include "engine/image/boxes.h"

/* In line heights. Damage that runs on further may reach another column of writing. */
static const float FARTHEST = 4, BESIDE = 0.75F;

/* What both flanks together must give to any letter, and to one whose place is in doubt. With less,
 * the search may be a letter or two off. */
static const float LEAST_HOLD = 0.25F, FIRM_HOLD = 1.25F;

/* The sure letters that are heard on each side, and what each counts for beside the one before. */
static const float WITNESSES = 1.8F, FADING = 0.92F;

/* The support under which the nearest letter confirms nothing, and the lead by which another
 * letter's glyph disputes it. */
static const float LEAST_SUPPORT = 0.3F, DISPUTING = 0.25F;

/* The likeness to some letter at which a place is taken to have writing. */
static const float WRITTEN = 0.6F;

/* One side of a stretch of supplied letters. */
typedef struct {
    const stele_outcome *outcomes;
    const stele_setting *setting;
    int way;         /* -1 on the left, and 1 on the right. */
    int first, end;  /* The line's signs on that side, going outward. */
    float from, rim; /* Where the supplied letters end, and where the damage does. */
} flank;

static flank flank_of(const stele_outcome *outcomes, int outermost, int way,
                      const stele_reading_line *text, const stele_setting *s)
{
    stele_box box = outcomes[outermost].box;
    float height = s->line->height, edge = stele_box_x(box) + way * box.width / 2.0F;
    int end = way < 0 ? text->first - 1 : text->first + text->count;
    flank f = {outcomes, s, way, outermost + way, end, edge, edge};
    float step = height / 8;
    while (way * (f.rim - edge) < FARTHEST * height) {
        float y = stele_line_middle(s->line, f.rim);
        if (stele_damaged_share(stele_box_around(f.rim, y, step, height), s->task) < 0.5F) break;
        f.rim += way * step;
    }
    return f;
}

/* Whether a letter of the reading stands in that box, on this side. */
static bool is_claimed(const stele_label *label, const flank *f)
{
    for (int i = f->first; i != f->end; i += f->way)
        if (stele_outcome_stands(&f->outcomes[i]) &&
            stele_letters_alike(f->setting->task->reading->signs[i].letter, label->letter) &&
            stele_box_area(stele_box_intersect(f->outcomes[i].box, label->box)) > 0)
            return true;
    return false;
}

/* Whether the first given box after the supplied letters has a letter that the reading lacks. */
static bool meets_stray_box(const flank *f)
{
    const stele_written_line *line = f->setting->line;
    const stele_labels *labels = f->setting->task->labels;
    const stele_label *nearest = NULL;
    float least = f->way * (f->rim - f->from) + BESIDE * line->height;
    for (const stele_label *l = labels->items; l < labels->items + labels->count; l++) {
        float x = stele_box_x(l->box), out = f->way * (x - f->from);
        if (l->field != 0 || out <= 0 || out - l->box.width / 2.0F >= least ||
            fabsf(stele_box_y(l->box) - stele_line_middle(line, x)) > 0.35F * line->height)
            continue;
        nearest = l, least = out - l->box.width / 2.0F;
    }
    return nearest && nearest->quality > 0 &&
           stele_damaged_share(nearest->box, f->setting->task) < 0.5F && !is_claimed(nearest, f);
}

/* Whether, by the reading, nothing more should show on this side. */
static bool is_open(const flank *f)
{
    for (int i = f->first; i != f->end; i += f->way) {
        const stele_sign *sign = &f->setting->task->reading->signs[i];
        if (stele_outcome_stands(&f->outcomes[i]) || sign->kind == STELE_SIGN_ILLEGIBLE ||
            (sign->kind == STELE_SIGN_LETTER && !sign->lost))
            return false;
    }
    return true;
}

/* Sets *seen if a letter of this hand stands just past the damage. false when memory ran out. */
static bool look_for_writing(bool *seen, const flank *f)
{
    const stele_written_line *line = f->setting->line;
    bool ok = true;
    for (int step = 0; ok && !*seen && step < 3; step++) {
        float x = f->rim + f->way * (0.2F + 0.3F * step) * line->height, likeness = 0;
        stele_vacancy v = {.x = x,
                           .y = stele_line_middle(line, x),
                           .width = f->setting->layout->width * line->height * line->stretch,
                           .left = -INFINITY,
                           .right = INFINITY,
                           .play = 0.2F * line->height};
        ok = stele_choice_any(&likeness, &v, f->setting);
        *seen = likeness > WRITTEN;
    }
    return ok;
}

/* How well the nearest letters fix the place of the supplied ones: 1 for each that is sure. A
 * broken edge is often frayed, so there letters that hardly show are passed over, at a cost; but
 * not one that shows as another. */
static float hold_of(const flank *f, bool at_edge)
{
    float hold = 0, weight = 1, heard = 0;
    for (int i = f->first; i != f->end && heard < WITNESSES; i += f->way) {
        const stele_outcome *o = &f->outcomes[i];
        if (o->support < -0.5F) break;
        if (!stele_outcome_stands(o) && o->reason != STELE_REASON_OUTSIDE_MASK) continue;
        float support = stele_outcome_stands(o) ? fmaxf(o->support, 0) : 0;
        hold += weight * support;
        /* Many fair likenesses do not make a sure one. */
        heard += !at_edge ? 1 : support > LEAST_SUPPORT ? fmaxf(support, 0.61F) : support;
        if (at_edge) weight *= FADING;
    }
    return hold;
}

/* Whether the next letter that the editor saw is not on its sound surface. Bracketed letters that
 * stand may have taken the places of as many more. */
static bool lacks_a_letter(const flank *f)
{
    for (int i = f->first, reach = 1; i != f->end && reach > 0; i += f->way) {
        const stele_sign *sign = &f->setting->task->reading->signs[i];
        if (sign->kind != STELE_SIGN_LETTER) continue;
        if (!sign->lost && f->outcomes[i].reason == STELE_REASON_OUTSIDE_MASK) return true;
        if (stele_outcome_stands(&f->outcomes[i])) reach += sign->lost ? 1 : -1;
    }
    return false;
}

/* The nearest letter on this side that the object shows, or f->end. */
static int neighbour_of(const flank *f)
{
    int i = f->first;
    while (i != f->end && !stele_outcome_stands(&f->outcomes[i]))
        i += f->way;
    return i;
}

/* Sets *doubted if that letter looks more like another, to the search's stencils or to the hand's
 * own glyphs, or hardly shows although it is mostly unmasked. false when memory ran out. */
static bool check_neighbour(bool *doubted, const flank *f)
{
    const stele_glyph_task *task = f->setting->task;
    int i = neighbour_of(f);
    if (i == f->end || task->alignment->places[i].sight == STELE_SIGHT_PINNED) return true;
    const stele_outcome *o = &f->outcomes[i];
    float lead = 0;
    bool ok = stele_choice_rival_lead(&lead, task->reading->signs[i].letter, o->box, f->setting);
    *doubted |= task->alignment->places[i].disputed || lead > DISPUTING ||
                (o->support < LEAST_SUPPORT && stele_damaged_share(o->box, task) < 0.5F);
    return ok;
}

static bool is_bracketed_letter(const stele_sign *sign)
{
    return sign->kind == STELE_SIGN_LETTER && sign->lost;
}

/* Whether a letter that the editor saw, next to the brackets, has been put where nothing survives.
 * It may have been squeezed in because the object has it elsewhere, or has another. */
static bool hides_a_seen_letter(const flank *left, const flank *right)
{
    const stele_setting *s = left->setting;
    const stele_sign *signs = s->task->reading->signs;
    for (int i = neighbour_of(left) + 1, end = neighbour_of(right); i < end; i++) {
        const stele_outcome *o = &left->outcomes[i];
        bool hidden = o->status == STELE_LETTER_SUPPLIED || o->reason == STELE_REASON_NO_GLYPH;
        bool by_bracket = (i - 1 > left->end && is_bracketed_letter(&signs[i - 1])) ||
                          (i + 1 < right->end && is_bracketed_letter(&signs[i + 1]));
        if (hidden && by_bracket && !signs[i].lost && stele_worn_share(o->box, s) < 0.5F)
            return true;
    }
    return false;
}

static bool check_stretch(stele_outcome *outcomes, int first, int last,
                          const stele_reading_line *text, const stele_setting *s)
{
    const flank flanks[] = {flank_of(outcomes, first, -1, text, s),
                            flank_of(outcomes, last, 1, text, s)};
    bool ok = true, refuted = false, lacking = false;
    bool doubtful = hides_a_seen_letter(&flanks[0], &flanks[1]);
    const stele_sign *signs = s->task->reading->signs;
    bool at_edge = &signs[last] < s->line->letters[0].sign ||
                   &signs[first] > s->line->letters[s->line->count - 1].sign;
    float hold = 0;
    for (const flank *f = flanks; ok && f < flanks + 2; f++) {
        hold += hold_of(f, at_edge);
        lacking |= lacks_a_letter(f);
        refuted |= meets_stray_box(f);
        if (!refuted && is_open(f)) ok = look_for_writing(&refuted, f);
        ok = ok && check_neighbour(&doubtful, f);
    }
    for (int i = first; i <= last; i++) {
        if (outcomes[i].status != STELE_LETTER_SUPPLIED) continue;
        const stele_sign *sign = &signs[i];
        bool pinned = s->task->alignment->places[i].sight == STELE_SIGHT_PINNED;
        bool guessed = lacking || (outcomes[i].doubtful && !sign->doubtful);
        outcomes[i].doubtful |= doubtful || lacking;
        if (refuted || (!pinned && hold < (guessed ? FIRM_HOLD : LEAST_HOLD)))
            outcomes[i] = stele_outcome_missing(sign, STELE_REASON_NO_FIT, s->task);
    }
    return ok;
}

bool stele_flanks_check(stele_outcome *outcomes, const stele_reading_line *text,
                        const stele_setting *setting)
{
    bool ok = true;
    for (int i = text->first, end = i + text->count, first = -1, last = -1; ok && i <= end; i++) {
        if (i < end && outcomes[i].status == STELE_LETTER_SUPPLIED) {
            if (first < 0) first = i;
            last = i;
        } else if (first >= 0 && (i == end || stele_outcome_stands(&outcomes[i]))) {
            ok = check_stretch(outcomes, first, last, text, setting);
            first = -1;
        }
    }
    return ok;
}
