/* The step that proposes a mask where none is given, from the picture and from its reading. */
#include <math.h>

#include "engine/detect/detect.h"
#include "engine/detect/rooms.h"
#include "engine/image/boxes.h"
#include "engine/image/patches.h"
#include "engine/work.h"

/* In letter heights: how far a letter's place may be from where it is reckoned to be. */
static const float slack = 0.1F;

static void paint(stele_plane *plane, stele_box box, float value)
{
    box = stele_box_intersect(box, stele_plane_box(plane));
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            stele_plane_row(plane, y)[x] = value;
}

static stele_status take_damage(stele_work *work, const stele_scene *scene,
                                const stele_plane *found, stele_error *err)
{
    stele_region *all = stele_region_box(stele_plane_box(found));
    stele_region *cells =
        stele_frame_select(&(stele_frame){1, stele_plane_box(found)}, found, all, 0.5F);
    /* Only the pixels near those cells are looked at, which matters on a master. */
    stele_region_replace(&cells, stele_region_dilate(cells, 1, found->width, found->height));
    stele_region_replace(&cells, stele_patches_scale(cells, 1 / scene->frame.scale));
    stele_box picture = {0, 0, work->picture->width, work->picture->height};
    stele_region_replace(&cells, stele_region_clip(cells, picture));
    stele_region_replace(&work->damage, stele_frame_select(&scene->frame, found, cells, 0.5F));
    stele_region_free(cells);
    stele_region_free(all);
    return work->damage ? STELE_OK : stele_fail_memory(err);
}

static bool is_lost(const stele_sign *sign)
{
    return sign->kind == STELE_SIGN_GAP || (sign->lost && sign->kind != STELE_SIGN_VACAT);
}

/* The reading adds the places of its lost letters, and takes away those of its erased ones. */
static void follow_reading(stele_plane *found, const stele_work *work, float letter_height)
{
    const stele_reading *reading = &work->findings->reading;
    bool alone = work->options->mask_from == STELE_MASK_FROM_READING;
    bool keeps_erasures = work->options->erasures == STELE_ERASURES_KEEP;
    g_autofree stele_room *rooms = stele_rooms_find(reading, &work->alignment);
    int margin = (int)lroundf(slack * letter_height);
    if (alone) paint(found, stele_plane_box(found), 0);
    for (int i = 0; i < reading->sign_count; i++) {
        const stele_sign *sign = &reading->signs[i];
        stele_box box = rooms[i].box;
        bool wanted = sign->erased ? alone && !keeps_erasures : is_lost(sign) && !rooms[i].seen;
        if (wanted && box.width > 0 && (alone || rooms[i].flanked))
            paint(found, (stele_box){box.x, box.y - margin / 2, box.width, box.height + margin}, 1);
    }
    for (int i = 0; i < reading->sign_count; i++)
        if (reading->signs[i].erased && keeps_erasures && rooms[i].box.width > 0)
            paint(found, stele_box_grow(rooms[i].box, margin), 0);
}

/* The damage that the picture shows tells the alignment which letters not to expect. */
static stele_status consult_reading(stele_work *work, const stele_scene *scene, stele_plane *found,
                                    stele_error *err)
{
    work->fields = (stele_fields){g_new0(stele_field, 1), 1};
    stele_status status = stele_field_read(work->fields.items, work->picture, &work->survey,
                                           work->damage, scene->frame, err);
    if (!status) status = stele_work_align(work, err);
    if (status) return status;
    follow_reading(found, work, scene->letter_height);
    return take_damage(work, scene, found, err);
}

static stele_status find_damage(stele_work *work, stele_error *err)
{
    stele_scene scene = {0};
    stele_plane found = {0};
    stele_status status = stele_work_survey(work, NULL, err);
    if (!status) status = stele_scene_read(&scene, work->picture, &work->survey, err);
    if (!status) status = stele_watch_tell(work->watch, (stele_progress){"detecting", 0, 0}, err);
    if (!status) {
        found = stele_damage_find(&scene);
        status = found.values ? take_damage(work, &scene, &found, err) : stele_fail_memory(err);
    }
    if (!status && stele_work_has_reading(work))
        status = consult_reading(work, &scene, &found, err);
    stele_plane_release(&found);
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
