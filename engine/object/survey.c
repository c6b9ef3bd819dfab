#include "engine/object/survey.h"

#include <math.h>

#include "engine/image/boxes.h"
#include "engine/image/patches.h"
#include "engine/letters/height.h"
#include "engine/object/face.h"
#include "engine/object/frame.h"
#include "engine/picture/mask.h"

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

static stele_status take_sheet(stele_survey *survey, const stele_overview *overview,
                               stele_error *err)
{
    stele_plane_replace(&survey->grey, stele_overview_grey(overview));
    stele_plane_replace(&survey->missing, stele_overview_missing(overview));
    return survey->grey.values && survey->missing.values ? STELE_OK : stele_fail_memory(err);
}

/* The face in the overview's cells. */
static stele_status find_face(stele_region **out, const stele_overview *overview,
                              const stele_picture *given, float letter_height, stele_error *err)
{
    stele_box grid = stele_plane_box(&overview->share);
    if (given) return stele_mask_region(out, NULL, given, grid.width, grid.height, 0, err);
    stele_plane face = stele_face_find(overview, letter_height);
    stele_region *all = face.values ? stele_region_box(grid) : NULL;
    *out = stele_frame_select(&(stele_frame){1, grid}, &face, all, 0.5F);
    stele_region_free(all);
    stele_plane_release(&face);
    return *out ? STELE_OK : stele_fail_memory(err);
}

/* From here on, nothing off the face is counted. */
static stele_status keep_to_face(stele_survey *survey, stele_overview *overview,
                                 stele_survey_hints hints, stele_error *err)
{
    stele_status status =
        find_face(&survey->face, overview, hints.face, survey->letter_height, err);
    if (status) return status;
    if (!stele_overview_keep(overview, survey->face))
        return stele_fail(err, STELE_ERR_INPUT, "face",
                          "face marks nothing outside the mask; it should be light on all of the "
                          "written surface");
    stele_box picture = {0, 0, overview->width, overview->height};
    stele_region_replace(&survey->face, stele_region_enlarge(survey->face, overview->factor));
    stele_region_replace(&survey->face, stele_region_clip(survey->face, picture));
    return survey->face ? take_sheet(survey, overview, err) : stele_fail_memory(err);
}

stele_status stele_survey_take(stele_survey *out, const stele_picture *picture,
                               stele_survey_hints hints, const stele_watch *watch, stele_error *err)
{
    stele_overview overview = {0};
    stele_status status = stele_overview_read(&overview, picture, hints.damage, watch, err);
    *out = (stele_survey){.colourless = overview.chroma <= most_chroma_of_grey,
                          .cell = (float)overview.factor};
    /* A given face helps to measure the letters; else their height helps to find it. */
    if (!status)
        status =
            hints.face ? keep_to_face(out, &overview, hints, err) : take_sheet(out, &overview, err);
    if (!status) status = find_height(out, hints, err);
    if (!status && !hints.face) status = keep_to_face(out, &overview, hints, err);
    if (!status)
        status = stele_lighting_measure(&out->lighting, &overview, stele_survey_sigma(out), err);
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

/* What is within `reach` of the parts of a region that are over twice `depth` across. Frees it. */
static stele_region *near_body(stele_region *region, int depth, int reach, stele_box picture)
{
    stele_region_replace(&region, stele_patches_core(region, depth, picture.width, picture.height));
    stele_region_replace(&region,
                         stele_region_dilate(region, depth + reach, picture.width, picture.height));
    return region;
}

stele_region *stele_survey_astray(const stele_survey *survey, const stele_region *damage)
{
    stele_box picture = {0, 0, survey->lighting.width, survey->lighting.height};
    int thin = (int)ceilf(survey->letter_height / 4); /* Half the width of what is. */
    stele_region *off = stele_region_box(picture);
    stele_region_replace(&off, stele_region_subtract(off, survey->face));
    off = near_body(off, thin / 2, 2 * thin, picture);
    stele_region *on =
        near_body(stele_region_subtract(survey->face, damage), thin / 2, thin / 2, picture);
    stele_region *wide = near_body(stele_region_copy(damage), thin, 3 * thin, picture);

    stele_region *astray = stele_region_intersect(damage, off);
    stele_region_replace(&astray, stele_region_subtract(astray, on));
    stele_region_replace(&astray, stele_region_subtract(astray, wide));
    stele_region_free(wide);
    stele_region_free(on);
    stele_region_free(off);
    return astray;
}

void stele_survey_drop_sheet(stele_survey *survey)
{
    stele_plane_release(&survey->grey);
    stele_plane_release(&survey->missing);
}

void stele_survey_release(stele_survey *survey)
{
    stele_survey_drop_sheet(survey);
    stele_lighting_release(&survey->lighting);
    stele_region_free(survey->face);
    *survey = (stele_survey){0};
}
