#include "engine/survey.h"

#include <math.h>

#include "engine/letters/height.h"

/* JPEG leaves this much colour in a grey picture. */
static const float most_chroma_of_grey = 2.5F / 255;
static const float least_height = 4;

static stele_status find_height(stele_survey *survey, stele_survey_hints hints, stele_error *err)
{
    survey->letter_height = hints.known_height;
    survey->height_sure = hints.known_height > 0;
    if (survey->height_sure) return STELE_OK;

    stele_height height = {0};
    stele_status status = stele_height_measure(&height, &survey->grey, &survey->missing, err);
    survey->height_sure = height.sure;
    /* Whole pixels, so that the report's figure is exactly the one used. */
    survey->letter_height = fmaxf(roundf(height.pixels * survey->cell), least_height);
    if (!height.sure && hints.likely_height > 0) survey->letter_height = hints.likely_height;
    return status;
}

stele_status stele_survey_take(stele_survey *out, const stele_picture *picture,
                               stele_survey_hints hints, const stele_watch *watch, stele_error *err)
{
    stele_overview overview = {0};
    *out = (stele_survey){0};
    stele_status status = stele_overview_read(&overview, picture, hints.damage, watch, err);
    if (status) goto done;
    out->colourless = overview.chroma <= most_chroma_of_grey;
    out->cell = (float)overview.factor;
    out->grey = stele_overview_grey(&overview);
    out->missing = stele_overview_missing(&overview);
    status = out->grey.values && out->missing.values ? find_height(out, hints, err)
                                                     : stele_fail_memory(err);
    if (status) goto done;
    out->face = stele_plane_new(out->grey.width, out->grey.height);
    for (size_t i = 0; out->face.values && i < stele_plane_area(&out->face); i++)
        out->face.values[i] = 1;
    status = stele_lighting_measure(&out->lighting, &overview, stele_survey_sigma(out), err);
done:
    stele_overview_release(&overview);
    return status;
}

stele_sheet stele_survey_sheet(const stele_survey *survey, float scale)
{
    return (stele_sheet){.grey = &survey->grey,
                         .damage = &survey->missing,
                         .letter_height = survey->letter_height / survey->cell,
                         .scale = scale * survey->cell};
}

void stele_survey_release(stele_survey *survey)
{
    stele_lighting_release(&survey->lighting);
    stele_plane_release(&survey->grey);
    stele_plane_release(&survey->missing);
    stele_plane_release(&survey->face);
    *survey = (stele_survey){0};
}
