/* The picture and its exemplars, brought into memory as fields. */
#include "engine/work.h"

/* In pixels. A field and its fill take 60 bytes for each. */
static const double most_picture_area = 8.4e6, most_area_of_exemplars = 8.4e6;

static stele_status see_exemplar(stele_work *work, int index, stele_error *err)
{
    const stele_field *own = &work->fields.items[0];
    stele_survey survey = {0};
    stele_survey_hints hints = {.likely_height = work->survey.letter_height};
    stele_picture *exemplar = NULL;
    stele_status status =
        stele_picture_open(&exemplar, &work->request->exemplars[index], "exemplar", err);
    if (!status) status = stele_picture_decode(exemplar, work->watch, err);
    if (!status) status = stele_survey_take(&survey, exemplar, hints, work->watch, err);
    if (!status) {
        double scale = stele_work_scale_exemplar(work, index, &survey);
        stele_box middle = {exemplar->width / 2, exemplar->height / 2, 0, 0};
        stele_frame frame =
            stele_frame_around(exemplar->width, exemplar->height, scale * own->frame.scale, middle,
                               most_area_of_exemplars / work->findings->exemplar_count);
        stele_field *field = &work->fields.items[1 + index];
        status = stele_field_read(field, exemplar, &survey, NULL, frame, err);
        if (!survey.height_sure) field->letter_height = own->letter_height;
    }
    stele_survey_release(&survey);
    stele_picture_close(exemplar);
    return status;
}

stele_status stele_work_see(stele_work *work, stele_error *err)
{
    const stele_picture *picture = work->picture;
    int exemplars = work->findings->exemplar_count;
    work->fields = (stele_fields){g_new0(stele_field, 1 + exemplars), 1 + exemplars};
    stele_frame frame =
        stele_frame_choose(picture->width, picture->height, work->survey.letter_height,
                           stele_region_bounds(work->damage), most_picture_area);
    stele_status status =
        stele_field_read(work->fields.items, picture, &work->survey, work->damage, frame, err);
    for (int i = 0; !status && i < exemplars; i++)
        status = see_exemplar(work, i, err);
    return status ? status : stele_fill_start(&work->fill, work->fields.items, err);
}
