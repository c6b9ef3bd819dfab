#include "engine/glyphs/outcome.h"

#include <math.h>

#include "engine/glyphs/cutout.h"
#include "engine/image/boxes.h"

/* The share of a letter beyond which it is lost rather than damaged. */
static const float MOSTLY = 0.6F;
/* The share of its box up to which the damage only grazes it. */
static const float GRAZED = 0.03F;
/* The certainties at which a letter is likely, is confirmed, and is plain without a reading. */
static const float LIKELY = 0.28F, CONFIRMED = 0.42F, PLAIN = 0.5F;
/* The likenesses on intact surface under which a glyph is only a little like it, and is unlike. */
static const float LITTLE_LIKE = 0.42F, UNLIKE = 0.3F;
/* The slacks at which a run's places are in doubt, and at which it is refused. */
static const float LOOSE = 0.8F, TOO_LOOSE = 2;

bool stele_box_is_damaged(stele_box box, const stele_glyph_task *task)
{
    return stele_damaged_share(box, task) > GRAZED;
}

static bool stays_erased(const stele_sign *sign, const stele_glyph_task *task)
{
    return sign->erased && !task->restore_erasures;
}

/* The best of many trials is somewhat like anything, the more so the less there is to check. */
static float certainty(const stele_testimony *t)
{
    return t->known.likeness * sqrtf(t->known.share);
}

static bool is_confirmed(const stele_testimony *t)
{
    return certainty(t) > CONFIRMED;
}

/* Less will do for a letter that the editor saw. That it should also be the likeliest of all is
 * seldom chance, nor that half of it should be much like its glyph. */
static bool is_likely(const stele_choice *choice)
{
    const stele_testimony *t = &choice->testimony;
    if (certainty(t) < LIKELY) return false;
    return t->known.likeness > (choice->rival > 0 ? choice->rival + 0.05F : 0.5F);
}

static float support_of(const stele_choice *choice)
{
    const stele_testimony *t = &choice->testimony;
    if (choice->rival > t->known.likeness + 0.1F) return -stele_ramp(choice->rival, 0.35F, 0.6F);
    return stele_ramp(certainty(t), 0.3F, 0.6F);
}

static bool has_rival(const stele_choice *choice)
{
    return choice->rival > fmaxf(choice->testimony.known.likeness + 0.25F, 0.55F);
}

static bool is_unlike(const stele_testimony *t, float least)
{
    return t->bare.share > 0.3F && t->bare.likeness < least && certainty(t) < 0.35F;
}

/* By intact surface that lacks its strokes, or by the traces of another letter. Less is asked of a
 * letter that the editor saw, since what is left of it beside the damage is seldom sound. */
static bool is_contradicted(const stele_sign *sign, const stele_choice *choice)
{
    const stele_testimony *t = &choice->testimony;
    return has_rival(choice) || is_unlike(t, sign->lost ? LITTLE_LIKE : UNLIKE);
}

stele_outcome stele_outcome_missing(const stele_sign *sign, stele_letter_reason reason,
                                    const stele_glyph_task *task)
{
    return (stele_outcome){.status = STELE_LETTER_MISSING,
                           .reason = stays_erased(sign, task) ? STELE_REASON_ERASED : reason};
}

static stele_outcome missing_at(stele_box box, const stele_sign *sign, stele_letter_reason reason,
                                const stele_glyph_task *task)
{
    stele_outcome outcome = stele_outcome_missing(sign, reason, task);
    outcome.box = box;
    return outcome;
}

static stele_outcome drawn(stele_box box, const stele_sign *sign, const stele_choice *choice,
                           bool supplied)
{
    const stele_testimony *t = &choice->testimony;
    /* Mended strokes are the better guess where much of the letter survives, and no guess at all
     * where nothing of it shows. */
    float say = 0.25F + 0.33F * stele_ramp(t->covered, 0.2F, 0.8F);
    if (supplied) say += (1 - say) * (1 - stele_ramp(certainty(t), 0.12F, 0.32F));
    return (stele_outcome){.status = supplied ? STELE_LETTER_SUPPLIED : STELE_LETTER_MENDED,
                           .doubtful = sign->doubtful || choice->glyph->spotted ||
                                       is_unlike(t, LITTLE_LIKE),
                           .box = box,
                           .source_field = choice->glyph->field,
                           .source_box = choice->glyph->box,
                           .drawn_box = choice->box,
                           .say = say};
}

static stele_outcome judge_unseen(const stele_sign *sign, const stele_choice *choice, float slack,
                                  const stele_glyph_task *task)
{
    stele_box box = choice->box, frame = stele_plane_box(&task->fields->items[0].grey);
    const stele_testimony *t = &choice->testimony;
    float in_frame = stele_box_area(stele_box_intersect(box, frame)) / stele_box_area(box);
    float covered = stele_damaged_share(box, task);
    /* Too little of one that the frame cuts can be checked against the surface that it lies on. */
    if (in_frame < (covered > 0.8F || is_confirmed(t) ? 0.3F : 0.5F))
        return stele_outcome_missing(sign, STELE_REASON_OUTSIDE_FRAME, task);
    if (choice->glyph) covered = stele_clampf(t->covered / in_frame, covered, covered + 0.1F);
    /* The editor saw nothing of a bracketed letter, so on sound surface a likeness is chance. */
    bool shows = sign->lost ? is_confirmed(t) && t->known.share - t->bare.share > 0.2F
                            : is_confirmed(t) || is_likely(choice);
    if (shows && !stele_box_is_damaged(box, task))
        return (stele_outcome){.status = STELE_LETTER_FOUND, .box = box};
    if (!shows && covered < 0.5F)
        return missing_at(box, sign,
                          has_rival(choice) && !sign->lost ? STELE_REASON_NO_FIT
                                                           : STELE_REASON_OUTSIDE_MASK,
                          task);
    if (!choice->glyph || stays_erased(sign, task))
        return missing_at(box, sign, STELE_REASON_NO_GLYPH, task);
    if (is_contradicted(sign, choice) || (slack > TOO_LOOSE && !is_confirmed(t)))
        return missing_at(box, sign, STELE_REASON_NO_FIT, task);
    bool traced = certainty(t) > PLAIN || (t->bare.share > 0.1F && t->bare.likeness > 0.6F);
    bool supplied = sign->lost || (covered > MOSTLY && !traced);
    stele_outcome outcome = drawn(box, sign, choice, supplied);
    outcome.doubtful |= slack > LOOSE && !is_confirmed(t);
    return outcome;
}

stele_outcome stele_outcome_of_unseen(const stele_sign *sign, const stele_choice *choice,
                                      float slack, const stele_glyph_task *task)
{
    stele_outcome outcome = judge_unseen(sign, choice, slack, task);
    outcome.support = support_of(choice);
    return outcome;
}

/* A search can make a letter out of a stain and the strokes of a clearer neighbour. */
static bool is_illusory(const stele_place *place, const stele_glyph_task *task)
{
    if (place->sight != STELE_SIGHT_SEEN) return false;
    int sign = (int)(place - task->alignment->places);
    float borrowed = 0;
    for (int i = stele_max(sign - 1, 0); i < stele_min(sign + 2, task->reading->sign_count); i++) {
        const stele_place *other = &task->alignment->places[i];
        if (other->quality > place->quality && !task->reading->signs[stele_min(i, sign)].ligatured)
            borrowed += stele_box_area(stele_box_intersect(other->box, place->box));
    }
    float width = fmaxf(place->box.width, 0.35F * place->box.height);
    return place->quality - borrowed / (width * place->box.height) < 0.3F;
}

static stele_outcome judge_anchored(const stele_sign *sign, const stele_place *place,
                                    const stele_choice *choice, const stele_glyph_task *task)
{
    stele_box box = place->box;
    const stele_testimony *t = &choice->testimony;
    if (!stele_box_is_damaged(box, task)) {
        if (is_illusory(place, task)) return missing_at(box, sign, STELE_REASON_OUTSIDE_MASK, task);
        return (stele_outcome){.status = STELE_LETTER_FOUND, .box = box, .quality = place->quality};
    }
    bool lost = stele_damaged_share(box, task) > MOSTLY;
    if (stays_erased(sign, task) || (lost && !choice->glyph))
        return missing_at(box, sign, STELE_REASON_NO_GLYPH, task);
    /* Whoever graded a box saw something in it, unless nothing at all is left. */
    bool shows =
        !lost || is_confirmed(t) || (place->quality > 0 && stele_damaged_share(box, task) < 0.95F);
    if (choice->glyph && (lost ? !is_contradicted(sign, choice) : t->known.likeness > 0.4F))
        return drawn(box, sign, choice, lost && (sign->lost || !shows));
    if (lost) return missing_at(box, sign, STELE_REASON_NO_FIT, task);
    return (stele_outcome){.status = STELE_LETTER_MENDED, .box = box};
}

stele_outcome stele_outcome_of_anchored(const stele_sign *sign, const stele_place *place,
                                        const stele_choice *choice, const stele_glyph_task *task)
{
    stele_outcome outcome = judge_anchored(sign, place, choice, task);
    outcome.support =
        place->sight == STELE_SIGHT_PINNED ? 1 : fmaxf(place->quality, support_of(choice));
    return outcome;
}
