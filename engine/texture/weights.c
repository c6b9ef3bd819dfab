#include "engine/texture/weights.h"

static_assert((int)STELE_FIT_INTERVALS == (int)STELE_TAPS, "one interval of widths for each tap");

static void add_width(stele_letter_widths *widths, double width)
{
    if (widths->count < STELE_WIDTHS_MOST) widths->widths[widths->count++] = width;
}

static void widths_from_boxes(stele_letter_widths *widths, const stele_work *work)
{
    enum { WORST_WHOLE_GRADE = 2 };
    *widths = (stele_letter_widths){.source = "boxes"};
    for (int f = 0; f <= work->findings->exemplar_count; f++)
        for (int i = 0; i < work->boxes[f].count; i++) {
            const stele_coco_letter *given = &work->boxes[f].letters[i];
            if (given->letter && given->grade <= WORST_WHOLE_GRADE && !given->pin.supplied)
                add_width(widths,
                          given->box.width * stele_findings_picture(work->findings, f)->scale);
        }
}

static stele_status widths_from_alignment(stele_letter_widths *widths, stele_work *work,
                                          stele_error *err)
{
    stele_status status = work->fields.count ? STELE_OK : stele_work_see(work, err);
    if (!status && !work->alignment.places) status = stele_work_align(work, err);
    *widths = (stele_letter_widths){.source = "alignment"};
    const stele_reading *reading = &work->findings->reading;
    for (int i = 0; !status && i < reading->sign_count; i++) {
        const stele_place *place = &work->alignment.places[i];
        bool seen = place->sight == STELE_SIGHT_SEEN || place->sight == STELE_SIGHT_PINNED;
        if (seen && reading->signs[i].kind == STELE_SIGN_LETTER)
            add_width(widths, place->box.width / work->fields.items->frame.scale);
    }
    return status;
}

static stele_status widths_from_ocr(stele_letter_widths *widths, const stele_work *work,
                                    stele_error *err)
{
    const stele_findings *findings = work->findings;
    stele_sheet sheets[1 + STELE_MOST_EXEMPLARS] = {stele_survey_sheet(&work->survey, 1)};
    for (int i = 0; i < findings->exemplar_count; i++)
        sheets[1 + i] =
            stele_survey_sheet(&work->exemplar_surveys[i], (float)findings->exemplars[i].scale);
    return stele_widths_read(widths, sheets, 1 + findings->exemplar_count, work->options->language,
                             work->watch, err);
}

static stele_status measure_widths(stele_work *work, stele_error *err)
{
    stele_letter_widths *widths = &work->findings->widths;
    stele_status status = STELE_OK;
    widths_from_boxes(widths, work);
    if (widths->count < STELE_FIT_FEWEST_LETTERS && stele_work_has_reading(work))
        status = widths_from_alignment(widths, work, err);
    if (!status && widths->count < STELE_FIT_FEWEST_LETTERS)
        status = widths_from_ocr(widths, work, err);
    else
        widths->fit = stele_widths_fit(widths->widths, widths->count);
    if (!status && widths->fit.equal_because)
        stele_findings_warn(work->findings, STELE_WARN_FEW_LETTERS, "the layers weigh the same: %s",
                            widths->fit.equal_because);
    return status;
}

stele_status stele_weights_choose(double weights[STELE_TAPS], stele_work *work, stele_error *err)
{
    const stele_weights_option *option = &work->options->layer_weights;
    bool by_letters = option->rule == STELE_WEIGHTS_LETTERS;
    stele_status status = by_letters ? measure_widths(work, err) : STELE_OK;
    const double *chosen = by_letters ? work->findings->widths.fit.weights : option->given;
    for (int tap = 0; tap < STELE_TAPS; tap++)
        weights[tap] = option->rule == STELE_WEIGHTS_EQUAL ? 1 : chosen[tap];
    return status;
}
