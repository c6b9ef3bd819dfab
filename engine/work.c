#include "engine/work.h"

#include <math.h>
#include <stdlib.h>

#include "engine/picture/rim.h"

enum { SMALLEST_SIDE = 16 }; /* One position of the network's deepest tap. */

/* Letters on one stone, and two measurements of them, differ by up to this factor. */
static const double clearly_different = 1.5;
/* Enlarging further would only give blur, at a great cost. */
static const double most_enlargement = 4;
static const double deepest_join = 8; /* Pixels. */

void stele_work_begin(stele_work *work, const stele_request *request, const stele_watch *watch)
{
    *work = (stele_work){.request = request, .watch = watch, .started = stele_now()};
    work->findings = g_new0(stele_findings, 1);
    work->options = &work->findings->options;
    *work->options = request->options;
}

/* The factor that brings an exemplar's letters to the picture's height; 1 when in doubt. */
static double matching_scale(const stele_survey *wanted, const stele_survey *found)
{
    if (!wanted->height_sure || !found->height_sure) return 1;
    double smallest =
        fmin((double)SMALLEST_SIDE / MIN(found->lighting.width, found->lighting.height), 1);
    double scale = CLAMP(wanted->letter_height / found->letter_height, smallest, most_enlargement);
    return fmax(scale, 1 / scale) < clearly_different ? 1 : scale;
}

stele_status stele_work_open_exemplar(stele_picture **exemplar, stele_work *work, int index,
                                      stele_error *err)
{
    if (*exemplar) return STELE_OK;
    stele_status status =
        stele_picture_open(exemplar, &work->request->exemplars[index], "exemplar", err);
    if (!status) status = stele_picture_decode(*exemplar, work->watch, err);
    return status ? status : stele_picture_manage(*exemplar, NULL, err);
}

/* The picture's letter height matters only to an exemplar whose own is in doubt. */
static stele_status take_survey(stele_picture **exemplar, stele_work *work, int index,
                                stele_error *err)
{
    stele_survey *survey = &work->exemplar_surveys[index];
    stele_survey_hints hints = {.likely_height = work->survey.letter_height};
    const char *sure = work->findings->exemplars[index].sha256;
    g_autofree char *hinted = g_strdup_printf("%s %a", sure, hints.likely_height);
    if (stele_exemplar_cache_find_survey(survey, work->known, sure) ||
        stele_exemplar_cache_find_survey(survey, work->known, hinted))
        return STELE_OK;
    if (stele_work_open_exemplar(exemplar, work, index, err) ||
        stele_survey_take(survey, *exemplar, hints, work->watch, err))
        return err->status;
    stele_exemplar_cache_add_survey(work->known, survey->height_sure ? sure : hinted, survey);
    return STELE_OK;
}

stele_status stele_work_survey_exemplar(stele_picture **exemplar, stele_work *work, int index,
                                        stele_error *err)
{
    stele_survey *survey = &work->exemplar_surveys[index];
    if (survey->face) return STELE_OK;
    stele_status status = take_survey(exemplar, work, index, err);
    if (work->options->layer_weights.rule != STELE_WEIGHTS_LETTERS) stele_survey_drop_sheet(survey);
    if (status || stele_work_method(work)->as_published) return status;
    double scale = work->findings->exemplars[index].scale = matching_scale(&work->survey, survey);
    if (scale != 1)
        stele_findings_warn(work->findings, STELE_WARN_EXEMPLAR_RESAMPLED,
                            "an exemplar's letters were of another height than the image's, so it "
                            "was resampled; the report gives each exemplar's scale");
    return STELE_OK;
}

/* A reduced fill meets the picture only on its own, coarser grid. */
static stele_status join_at_full_size(stele_work *work, const stele_frame *frame, stele_error *err)
{
    const stele_picture *picture = work->picture;
    stele_region *rim = stele_region_dilate(work->damage, 1, picture->width, picture->height);
    stele_region_replace(&rim, stele_region_subtract(rim, work->damage));
    if (!rim) return stele_fail_memory(err);
    g_autofree float *guess = g_new(float, 3 * rim->area);
    stele_fill_light(guess, &work->fill, frame, &work->survey.lighting, rim);
    stele_status status = stele_rim_join(work->pixels, work->damage, guess, rim, picture,
                                         (float)fmin(1.5 / frame->scale, deepest_join), err);
    stele_region_free(rim);
    return status;
}

stele_lbfgs_limits stele_work_limits(const stele_work *work)
{
    const stele_options *options = work->options;
    return (stele_lbfgs_limits){options->iterations, options->tolerance,
                                options->max_seconds > 0 ? work->started + options->max_seconds
                                                         : 0};
}

void stele_work_record_device(stele_work *work, const stele_device *device, stele_type type)
{
    work->findings->synthesis.device = *device;
    work->findings->synthesis.type = type;
    stele_options_set(work->options, "device", device->kind, &(stele_error){0});
    if (type == STELE_F32) work->options->precision = STELE_PRECISION_FP32;
}

void stele_work_record_backbone(stele_work *work)
{
    const stele_backbone *backbone = work->network.backbone;
    stele_synthesis *synthesis = &work->findings->synthesis;
    synthesis->backbone = backbone->name;
    g_strlcpy(synthesis->sha256, backbone->sha256, sizeof synthesis->sha256);
    g_strlcpy(synthesis->revision, backbone->revision, sizeof synthesis->revision);
    stele_options_set(work->options, "backbone", backbone->name, &(stele_error){0});
}

stele_status stele_work_light(stele_work *work, stele_error *err)
{
    work->pixels = malloc(3 * work->damage->area * sizeof *work->pixels);
    if (!work->pixels) return stele_fail_memory(err);
    const stele_frame *frame = &work->fields.items[0].frame;
    stele_fill_light(work->pixels, &work->fill, frame, &work->survey.lighting, work->damage);
    return frame->scale < 1 ? join_at_full_size(work, frame, err) : STELE_OK;
}

void stele_work_end(stele_work *work)
{
    stele_reading_release(&work->truth.text);
    stele_picture_close(work->truth.before);
    stele_picture_close(work->truth.picture);
    free(work->pixels);
    stele_marks_release(&work->marks);
    stele_region_free(work->astray);
    stele_fill_release(&work->fill);
    g_free(work->alignment.places);
    g_free(work->labels.items);
    stele_fields_release(&work->fields);
    stele_survey_release(&work->survey);
    for (int i = 0; i < STELE_MOST_EXEMPLARS; i++)
        stele_survey_release(&work->exemplar_surveys[i]);
    for (int i = 0; i <= STELE_MOST_EXEMPLARS; i++)
        stele_coco_release(&work->boxes[i]);
    stele_region_free(work->damage);
    stele_picture_close(work->face);
    stele_picture_close(work->picture);
    stele_findings_free(work->findings);
    *work = (stele_work){0};
}
