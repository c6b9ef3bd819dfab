/* The steps of a structure that need no reading: seeing the object, its surface and its strokes. */
#include "engine/fill/backdrop.h"
#include "engine/fill/strokes.h"
#include "engine/fill/surface.h"
#include "engine/work.h"

/* In pixels. A field and its fill take 60 bytes for each. */
static const double most_picture_area = 8.4e6, most_area_of_exemplars = 8.4e6;

static stele_status read_exemplar(stele_picture **exemplar, stele_work *work, int index,
                                  stele_frame frame, stele_error *err)
{
    const stele_survey *survey = &work->exemplar_surveys[index];
    stele_field *field = &work->fields.items[1 + index];
    g_autofree char *key = g_strdup_printf(
        "%s %a %a %d %d %d %d", work->findings->exemplars[index].sha256, survey->letter_height,
        frame.scale, frame.box.x, frame.box.y, frame.box.width, frame.box.height);
    if (stele_exemplar_cache_find_field(field, work->known, key)) return STELE_OK;
    if (stele_work_open_exemplar(exemplar, work, index, err) ||
        stele_field_read(field, *exemplar, survey, NULL, frame, err))
        return err->status;
    stele_exemplar_cache_add_field(work->known, key, field);
    return STELE_OK;
}

static stele_status see_exemplar(stele_work *work, int index, stele_error *err)
{
    const stele_field *own = &work->fields.items[0];
    const stele_survey *survey = &work->exemplar_surveys[index];
    stele_picture *exemplar = NULL;
    stele_status status = stele_work_survey_exemplar(&exemplar, work, index, err);
    if (!status) {
        double scale = work->findings->exemplars[index].scale * own->frame.scale;
        stele_box face = stele_region_bounds(survey->face);
        stele_box middle = {face.x + face.width / 2, face.y + face.height / 2, 0, 0};
        stele_frame frame =
            stele_frame_around(survey->lighting.width, survey->lighting.height, scale, middle,
                               most_area_of_exemplars / work->findings->exemplar_count);
        status = read_exemplar(&exemplar, work, index, frame, err);
        if (!survey->height_sure) work->fields.items[1 + index].letter_height = own->letter_height;
    }
    stele_picture_close(exemplar);
    return status;
}

static void note_small_lines(stele_field *field, const stele_courses *courses)
{
    float least = field->letter_height;
    for (int i = 0; i < courses->count; i++)
        least = MIN(least, courses->items[i].height * (float)field->frame.scale);
    if (least < 0.75F * field->letter_height)
        field->small_height = MAX(least, field->letter_height / 2);
}

/* A reading needs all the lines that can be held. Without one, a master that must be cropped anyway
 * is cropped to the damage and enough letters around it to match. */
static stele_frame choose_frame(const stele_work *work)
{
    const double ample_area = 2e6, margin = 3; /* Pixels; letter heights. */
    int width = work->picture->width, height = work->picture->height;
    float letter = work->survey.letter_height;
    stele_box wanted = stele_region_bounds(work->damage->area ? work->damage : work->survey.face);
    stele_frame frame = stele_frame_choose(width, height, letter, wanted, most_picture_area);
    double squared = frame.scale * frame.scale;
    if (stele_work_has_reading(work) || squared * width * height <= most_picture_area) return frame;
    double needed =
        squared * (wanted.width + 2 * margin * letter) * (wanted.height + 2 * margin * letter);
    return stele_frame_around(width, height, frame.scale, wanted,
                              CLAMP(needed, ample_area, most_picture_area));
}

stele_status stele_work_see(stele_work *work, stele_error *err)
{
    const stele_picture *picture = work->picture;
    stele_sheet sheet = stele_survey_sheet(&work->survey, 1);
    if (!stele_courses_find(&work->findings->courses, &sheet)) return stele_fail_memory(err);

    int exemplars = work->findings->exemplar_count;
    work->fields = (stele_fields){g_new0(stele_field, 1 + exemplars), 1 + exemplars};
    stele_frame frame = choose_frame(work);
    stele_status status =
        stele_field_read(work->fields.items, picture, &work->survey, work->damage, frame, err);
    note_small_lines(work->fields.items, &work->findings->courses);
    for (int i = 0; !status && i < exemplars; i++)
        status = see_exemplar(work, i, err);
    return status ? status : stele_fill_start(&work->fill, work->fields.items, err);
}

stele_status stele_work_lay_surface(stele_work *work, stele_error *err)
{
    const stele_options *options = work->options;
    stele_blank_source source =
        options->surface == STELE_SURFACE_STRIP ? STELE_BLANK_STRIP : STELE_BLANK_PATCHES;
    return stele_surface_lay(&work->fill, &work->fields, &work->survey.lighting, source,
                             (uint64_t)options->seed, work->watch, err);
}

static const stele_traces traces[] = {[STELE_DAMAGE_AUTO] = STELE_TRACES_JUDGED,
                                      [STELE_DAMAGE_LOST] = STELE_TRACES_NOWHERE,
                                      [STELE_DAMAGE_WORN] = STELE_TRACES_EVERYWHERE};

stele_status stele_work_judge_traces(stele_work *work, stele_error *err)
{
    return stele_strokes_judge(&work->fill, &work->fields, traces[work->options->damage],
                               work->watch, err);
}

stele_status stele_work_mend_strokes(stele_work *work, stele_error *err)
{
    return stele_strokes_mend(&work->fill, &work->fields, traces[work->options->damage],
                              work->watch, err);
}

stele_status stele_work_mend_backdrop(stele_work *work, stele_error *err)
{
    work->astray = stele_survey_astray(&work->survey, work->damage);
    bool ok = work->astray && stele_backdrop_follow(&work->fill, work->fields.items, work->astray);
    return ok ? STELE_OK : stele_fail_memory(err);
}
