/* What the damage is, before anything is made of it. */
#include "engine/work.h"

#include <math.h>

#include "engine/image/boxes.h"
#include "engine/image/patches.h"
#include "engine/picture/mask.h"

/* Damage that holds a square of this many letter heights has room for a false letter. */
static const float letter_room = 0.6F;

stele_status stele_work_survey(stele_work *work, const stele_region *ignored, stele_error *err)
{
    stele_survey_hints hints = {
        .damage = ignored, .face = work->face, .known_height = (float)work->options->letter_height};
    stele_status status = stele_survey_take(&work->survey, work->picture, hints, work->watch, err);
    if (status) return status;

    bool given = hints.known_height > 0;
    double height = given ? work->options->letter_height : work->survey.letter_height;
    work->findings->letter_height = height;
    work->findings->face_box = stele_region_bounds(work->survey.face);
    work->findings->face_pixels = work->survey.face->area;
    if (!work->survey.height_sure)
        stele_findings_warn(work->findings, STELE_WARN_LETTER_HEIGHT_GUESSED,
                            "the letters' height is unclear, and was taken to be %g pixels; give "
                            "letter_height if that is wrong",
                            height);
    return STELE_OK;
}

static stele_status warn_of_wide_damage(stele_work *work, stele_error *err)
{
    int reach = (int)lround(letter_room * work->findings->letter_height / 2);
    stele_region *core =
        stele_patches_core(work->damage, reach, work->picture->width, work->picture->height);
    if (!core) return stele_fail_memory(err);
    if (core->area)
        stele_findings_warn(work->findings, STELE_WARN_WIDE_DAMAGE,
                            "the damage is wide enough to hold a letter, as at x %d, y %d; marks "
                            "there that look like letters may be made up",
                            core->runs[0].x0, core->runs[0].y);
    stele_region_free(core);
    return STELE_OK;
}

/* Damage with no face beside it is not seen to lie on any line, so it would pass for a vacat. */
static stele_status warn_of_damage_off_face(stele_work *work, stele_error *err)
{
    stele_box patches[STELE_MOST_REGIONS];
    int count = stele_patches_find(patches, STELE_MOST_REGIONS, work->damage);
    stele_region *sound = stele_region_subtract(work->survey.face, work->damage);
    bool ok = count >= 0 && sound;
    for (int i = 0; ok && i < count; i++) {
        int reach = (int)(work->findings->letter_height / 4);
        stele_region *beside = stele_region_clip(sound, stele_box_grow(patches[i], reach));
        ok = beside;
        if (ok && beside->area == 0)
            stele_findings_warn(work->findings, STELE_WARN_DAMAGE_OFF_FACE,
                                "face leaves out the damage at x %d, y %d and all round it, so no "
                                "writing there was restored or reported as lost",
                                patches[i].x, patches[i].y);
        stele_region_free(beside);
    }
    stele_region_free(sound);
    return ok ? STELE_OK : stele_fail_memory(err);
}

static void warn_of_unused_inputs(stele_work *work)
{
    const stele_request *request = work->request;
    bool draws = stele_work_method(work)->writes, read = stele_work_has_reading(work);
    if (read && !draws && work->options->mask_from == STELE_UNSET)
        stele_findings_warn(work->findings, STELE_WARN_INPUT_UNUSED,
                            "only method=auto draws letters from a transcription");
    else if (!read && draws && (request->letters.path || request->exemplar_letters.path))
        stele_findings_warn(work->findings, STELE_WARN_INPUT_UNUSED,
                            "letter boxes supply no letter without a transcription");
}

stele_status stele_work_assess(stele_work *work, stele_error *err)
{
    stele_findings *findings = work->findings;
    size_t area = (size_t)work->picture->width * (size_t)work->picture->height;
    size_t damaged = findings->restored_pixels = work->damage->area;
    if (damaged == 0 && work->request->mask.path)
        stele_findings_warn(findings, STELE_WARN_EMPTY_MASK,
                            "the mask marks nothing, so the picture is unchanged");
    if (stele_work_is_idle(work)) return STELE_OK;
    if (damaged > STELE_MOST_DAMAGED_PIXELS) /* A given mask has been refused already. */
        return stele_fail(err, STELE_ERR_LIMIT, "mask_from",
                          "the proposed mask covers more than %d million pixels; take it from "
                          "`stele detect`, and restore a part at a time",
                          STELE_MOST_DAMAGED_PIXELS / 1000000);
    if (damaged == area && work->request->exemplar_count == 0)
        return stele_fail(err, STELE_ERR_INPUT, "mask",
                          "mask covers the whole image, which leaves nothing to take texture from; "
                          "give an exemplar, or a mask that is light only on the damage");
    if (2 * damaged > area)
        stele_findings_warn(findings, STELE_WARN_MOSTLY_MASKED,
                            "the mask covers %.0f%% of the image; it should be light only on the "
                            "damage",
                            100.0 * (double)damaged / (double)area);
    warn_of_unused_inputs(work);

    stele_status status = stele_work_survey(work, damaged == area ? NULL : work->damage, err);
    if (!status && work->face) status = warn_of_damage_off_face(work, err);
    if (!status && !stele_work_method(work)->structured) status = warn_of_wide_damage(work, err);
    return status;
}
