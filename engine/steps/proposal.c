/* The step that proposes a mask where none is given, from the picture and from its reading. */
#include "engine/detect/weighing.h"
#include "engine/image/boxes.h"
#include "engine/image/patches.h"
#include "engine/work.h"

/* Frees `shape`, which is in the scene's pixels. */
static stele_status take_damage(stele_work *work, const stele_scene *scene, stele_plane shape,
                                stele_error *err)
{
    if (!shape.values) return stele_fail_memory(err);
    stele_box grid = stele_plane_box(&shape);
    stele_box picture = {0, 0, work->picture->width, work->picture->height};
    stele_region *near = stele_region_box(grid);
    stele_region_replace(&near, stele_frame_select(&(stele_frame){1, grid}, &shape, near, 0.5F));
    /* Only the pixels near the damage are looked at, which matters on a master. */
    stele_region_replace(&near, stele_region_dilate(near, 1, grid.width, grid.height));
    if (near) stele_region_replace(&near, stele_patches_scale(near, 1 / scene->frame.scale));
    stele_region_replace(&near, stele_region_clip(near, picture));
    stele_region_replace(&work->damage, stele_frame_select(&scene->frame, &shape, near, 0.5F));
    stele_region_free(near);
    stele_plane_release(&shape);
    return work->damage ? STELE_OK : stele_fail_memory(err);
}

/* The damage that the picture shows tells the alignment which letters not to expect. */
static stele_status consult_reading(stele_work *work, const stele_scene *scene,
                                    const stele_detection *detection, stele_error *err)
{
    work->fields = (stele_fields){g_new0(stele_field, 1), 1};
    stele_status status = stele_field_read(work->fields.items, work->picture, &work->survey,
                                           work->damage, scene->frame, err);
    if (!status) status = stele_work_align(work, err);
    if (status) return status;
    stele_plane shape =
        stele_detection_weigh(detection, &work->findings->reading, &work->alignment, work->options);
    return take_damage(work, scene, shape, err);
}

static stele_status find_damage(stele_work *work, stele_error *err)
{
    stele_scene scene = {0};
    stele_detection detection = {0};
    stele_status status = stele_work_survey(work, NULL, err);
    if (!status) status = stele_scene_read(&scene, work->picture, &work->survey, err);
    if (!status) status = stele_detection_make(&detection, &scene, work->watch, err);
    if (!status) status = take_damage(work, &scene, stele_detection_all(&detection), err);
    if (!status && stele_work_has_reading(work))
        status = consult_reading(work, &scene, &detection, err);
    stele_detection_release(&detection);
    stele_scene_release(&scene);
    return status;
}

static void warn(stele_findings *findings, size_t area)
{
    bool read = findings->options.mask_from == STELE_MASK_FROM_READING;
    int good = 0;
    for (int i = 0; findings->fits && i < findings->reading.line_count; i++)
        good += findings->fits[i] == STELE_FIT_GOOD;
    if (findings->fits && good == 0)
        stele_findings_warn(findings, STELE_WARN_READING_MISFIT,
                            "no line of the reading fits the image, so it had no say in the mask; "
                            "check that it is this object's, or give letter boxes");
    if (area == 0)
        stele_findings_warn(findings, STELE_WARN_EMPTY_MASK, "%s, so the mask marks nothing",
                            read ? "no lost letter of the reading has a place on the image"
                                 : "no damage was found");
    else
        stele_findings_warn(findings, STELE_WARN_MASK_PROPOSED,
                            "the mask was proposed from %s; check that it covers no sound letter "
                            "and no ancient erasure",
                            read ? "the places of the reading's lost letters"
                                 : "what looks like damage");
}

/* The later steps look at the picture afresh, as they would with the same mask given. */
static void forget_the_search(stele_work *work)
{
    g_clear_pointer(&work->alignment.places, g_free);
    g_free(work->labels.items);
    work->labels = (stele_labels){0};
    stele_fields_release(&work->fields);
    stele_survey_release(&work->survey);
}

stele_status stele_work_propose(stele_work *work, stele_error *err)
{
    const stele_picture *picture = work->picture;
    if (work->options->mask_from == STELE_UNSET) return STELE_OK;
    stele_status status = find_damage(work, err);
    if (status) return status;
    stele_region_replace(&work->damage, stele_region_dilate(work->damage, work->options->dilate,
                                                            picture->width, picture->height));
    if (!work->damage) return stele_fail_memory(err);
    work->findings->restored_pixels = work->damage->area;
    warn(work->findings, work->damage->area);
    forget_the_search(work);
    return STELE_OK;
}
