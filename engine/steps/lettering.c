/* The steps that need a reading: finding its letters on the object, and supplying the lost ones. */
#include "engine/align/spotting.h"
#include "engine/evidence/evidence.h"
#include "engine/glyphs/erasures.h"
#include "engine/image/boxes.h"

static float quality_of(const stele_coco_letter *letter)
{
    if (letter->pin.supplied) return 0;
    return letter->grade <= 1 ? 1 : 1.0F / (float)(1 << (letter->grade - 1));
}

/* A box that `stele align` wrote names its letter of the reading, and the glyph to draw there. */
static void follow_pin(stele_label *label, const stele_coco_letter *given, int sign,
                       const stele_work *work)
{
    label->sign = &work->findings->reading.signs[sign];
    for (int f = work->fields.count - 1; f >= 0; f--) {
        if (g_strcmp0(given->pin.source, work->boxes[f].name) != 0) continue;
        label->source_field = f;
        label->source_box = stele_frame_enter(&work->fields.items[f].frame, given->pin.source_box);
    }
}

/* The given boxes that lie in the fields, in their pixels. */
static stele_labels gather_labels(const stele_work *work)
{
    GArray *labels = g_array_new(false, false, sizeof(stele_label));
    g_autofree int *signs = g_new(int, work->boxes[0].count);
    stele_coco_find_signs(signs, &work->boxes[0], &work->findings->reading);
    for (int f = 0; f < work->fields.count; f++) {
        const stele_field *field = &work->fields.items[f];
        for (int i = 0; i < work->boxes[f].count; i++) {
            const stele_coco_letter *given = &work->boxes[f].letters[i];
            stele_box whole = stele_frame_enter(&field->frame, given->box);
            stele_label label = {.letter = given->letter,
                                 .field = f,
                                 .box = stele_box_intersect(whole, stele_plane_box(&field->grey)),
                                 .quality = quality_of(given)};
            if (f == 0 && signs[i] >= 0) follow_pin(&label, given, signs[i], work);
            /* A letter that another reading supplied is no evidence for this one. */
            if (given->pin.supplied && !label.sign) continue;
            if (label.letter && stele_box_area(label.box) > 0.9F * stele_box_area(whole))
                g_array_append_val(labels, label);
        }
    }
    int count = (int)labels->len;
    return (stele_labels){(stele_label *)g_array_free(labels, false), count};
}

/* Boxes spare the search if they refute the reading, or pin most of each of its lines. */
static bool needs_search(const stele_work *work)
{
    const stele_reading *reading = &work->findings->reading;
    int good = 0, poor = 0, thin = 0;
    for (int l = work->lines.first; l < work->lines.first + work->lines.count; l++) {
        const stele_reading_line *line = &reading->lines[l];
        int surviving = 0, pinned = 0;
        for (int i = line->first; i < line->first + line->count; i++) {
            surviving += reading->signs[i].kind == STELE_SIGN_LETTER && !reading->signs[i].lost;
            pinned += work->alignment.places[i].sight == STELE_SIGHT_PINNED;
        }
        good += work->alignment.fits[l] == STELE_FIT_GOOD;
        poor += work->alignment.fits[l] == STELE_FIT_POOR;
        thin += work->alignment.fits[l] != STELE_FIT_POOR && 2 * pinned < surviving;
    }
    return good ? thin > 0 : poor == 0;
}

/* What the boxes said of a line outranks what the search makes of it. */
static stele_status search(stele_work *work, stele_error *err)
{
    const stele_reading *reading = &work->findings->reading;
    g_autofree stele_line_fit *fits = g_new0(stele_line_fit, reading->line_count);
    stele_alignment found = {work->alignment.places, fits};
    stele_status status =
        stele_alignment_search(&found, work->fields.items, reading, work->lines, work->watch, err);
    for (int i = 0; i < reading->line_count; i++)
        if (work->alignment.fits[i] == STELE_FIT_ABSENT) work->alignment.fits[i] = fits[i];
    if (!status) stele_labels_pin(&work->alignment, reading, &work->labels);
    return status;
}

static void vouch_for_letters(stele_work *work)
{
    const stele_plane *damage = &work->fields.items[0].damage;
    for (int i = 0; i < work->findings->reading.sign_count; i++) {
        const stele_place *place = &work->alignment.places[i];
        if (place->quality < 0.25F || work->findings->reading.signs[i].erased ||
            stele_plane_mean_in(damage, place->box) > 0.25F)
            continue;
        stele_plane_set_in(&work->fill.vouched, stele_box_grow(place->box, place->box.height / 10),
                           1);
    }
}

stele_status stele_work_align(stele_work *work, stele_error *err)
{
    const stele_reading *reading = &work->findings->reading;
    work->labels = gather_labels(work);
    g_free(work->findings->fits);
    work->findings->fits = g_new0(stele_line_fit, reading->line_count);
    work->alignment =
        (stele_alignment){g_new0(stele_place, reading->sign_count), work->findings->fits};
    stele_reading shown = *reading;
    shown.lines += work->lines.first;
    shown.line_count = work->lines.count;
    stele_alignment of_shown = {work->alignment.places, work->alignment.fits + work->lines.first};
    stele_status status = stele_labels_align(&of_shown, &shown, &work->labels, work->watch, err);
    if (!status && needs_search(work)) status = search(work, err);
    if (!status && work->fill.vouched.values) vouch_for_letters(work);
    return status;
}

/* The script of a letter that is worth looking for: this one, or any if it is 0. */
static stele_script script_wanted(const stele_findings *findings, uint32_t letter)
{
    for (int i = 0; i < findings->reading.sign_count; i++) {
        uint32_t own = findings->reading.signs[i].letter;
        if (findings->outcomes[i].lacks_glyph && stele_letter_can_be_spotted(own) &&
            (!letter || stele_letters_alike(own, letter)))
            return stele_letter_script(own);
    }
    return STELE_SCRIPT_OTHER;
}

/* Looks for such letters in the exemplars that have no boxes, and places all again if it finds any.
 * The other letters that it finds only show the size of the writing. */
static stele_status borrow_letters(stele_work *work, const stele_glyph_task *task, stele_error *err)
{
    stele_script script = script_wanted(work->findings, 0);
    stele_labels *labels = &work->labels;
    int known = labels->count;
    stele_status status = STELE_OK;
    for (int f = 1; !status && script != STELE_SCRIPT_OTHER && f < work->fields.count; f++)
        if (work->boxes[f].count == 0)
            status = stele_letters_spot(labels, &work->fields, f, script, work->watch, err);
    bool useful = false;
    for (int i = known; i < labels->count; i++) {
        if (script_wanted(work->findings, labels->items[i].letter) != script)
            labels->items[i].quality = 0;
        useful |= labels->items[i].quality > 0;
    }
    if (status || !useful) return status;
    return stele_glyphs_place(work->findings->outcomes, task, &work->fill, err);
}

stele_status stele_work_supply(stele_work *work, stele_error *err)
{
    stele_findings *findings = work->findings;
    stele_glyph_task task = {
        .fields = &work->fields,
        .reading = &findings->reading,
        .alignment = &work->alignment,
        .labels = &work->labels,
        .restore_erasures = work->options->erasures == STELE_ERASURES_RESTORE,
        .random_glyphs = work->options->glyphs == STELE_GLYPHS_RANDOM,
        .seed = work->options->seed,
        .watch = work->watch,
    };
    findings->outcomes = g_new0(stele_outcome, findings->reading.sign_count);
    stele_status status = stele_glyphs_place(findings->outcomes, &task, &work->fill, err);
    if (!status) status = borrow_letters(work, &task, err);
    if (!status) status = stele_erasures_keep(&work->fill, findings->outcomes, &task, err);
    if (!status) status = stele_glyphs_draw(&work->fill, findings->outcomes, &task, err);
    if (status) return status;
    stele_evidence_of_letters(findings, &work->fields);
    return STELE_OK;
}
