#include "engine/dataset.h"

#include <stdio.h>

#include "engine/work.h"

/* A plate takes 36 bytes for each pixel. */
enum { MOST_MEGAPIXELS = 100 };

static stele_status look_at(stele_work *work, stele_error *err)
{
    stele_status status = stele_work_read(work, err);
    if (!status) status = stele_work_read_truth(work, err);
    if (!status &&
        work->damage->area == (size_t)work->picture->width * (size_t)work->picture->height)
        status = stele_fail(
            err, STELE_ERR_INPUT, "mask",
            "mask covers the whole image; leave it out for a pair that is damaged all over");
    if (!status) status = stele_work_survey(work, work->damage, err);
    return status ? status : stele_work_see(work, err);
}

static stele_status make_plate(stele_plate *plate, stele_work *work, stele_error *err)
{
    const stele_field *field = work->fields.items;
    stele_picture *reference = work->truth.picture;
    if (reference && work->damage->area && stele_work_judge_traces(work, err)) return err->status;
    if (!stele_plate_make(plate, field, &work->fill.worn)) return stele_fail_memory(err);
    if (!reference) return STELE_OK;
    stele_field truth = {0};
    stele_status status = stele_picture_manage(reference, work->damage, err);
    if (!status)
        status = stele_field_read(&truth, reference, &work->survey, NULL, field->frame, err);
    if (!status && !stele_plate_pair(plate, field, &truth)) status = stele_fail_memory(err);
    stele_field_release(&truth);
    return status;
}

stele_status stele_dataset_add(stele_plates *plates, const stele_request *request,
                               const stele_watch *watch, stele_error *err)
{
    size_t area = 0;
    for (int i = 0; i < plates->count; i++)
        area += stele_plane_area(plates->items[i].planes);
    if (area > (size_t)MOST_MEGAPIXELS * 1000 * 1000)
        return stele_fail(err, STELE_ERR_LIMIT, "image",
                          "the pictures before this one already make the limit of %d megapixels, "
                          "at the scale of training",
                          MOST_MEGAPIXELS);
    plates->items = g_renew(stele_plate, plates->items, plates->count + 1);
    stele_plate *plate = &plates->items[plates->count++];
    *plate = (stele_plate){0};
    stele_work work;
    stele_work_begin(&work, request, watch);
    stele_status status = look_at(&work, err);
    if (!status) status = make_plate(plate, &work, err);
    stele_work_end(&work);
    return status;
}

/* Damage begins on a stroke, since most of a face may be blank. */
static void outline_damage(stele_plane *mask, const stele_field *field, stele_harm harm,
                           stele_random *random)
{
    enum { CANDIDATES = 16, LETTERS_FOR_EACH = 25, LEAST = 3 };
    double letters = 0;
    size_t area = stele_plane_area(mask);
    for (size_t i = 0; i < area; i++)
        letters += field->intact.values[i] / (field->letter_height * field->letter_height);
    for (int piece = 0; piece < MAX(LEAST, letters / LETTERS_FOR_EACH); piece++) {
        stele_box best = {0};
        float strongest = -1;
        for (int i = 0; i < CANDIDATES; i++) {
            int x = stele_random_below(random, mask->width),
                y = stele_random_below(random, mask->height);
            float mark =
                fabsf(stele_plane_row(&field->grey, y)[x]) * stele_plane_row(&field->intact, y)[x];
            if (mark > strongest) best = (stele_box){x, y, 1, 1};
            strongest = fmaxf(strongest, mark);
        }
        stele_harm_outline(mask, harm, (float)best.x, (float)best.y, field->letter_height, random);
    }
}

static stele_status spoil(stele_work *work, stele_harm harm, stele_error *err)
{
    const stele_field *field = work->fields.items;
    stele_random random = {stele_random_bits(&(stele_random){(uint64_t)work->options->seed}) +
                           harm};
    stele_plane mask = stele_plane_new(field->grey.width, field->grey.height);
    bool ok = mask.values;
    if (ok) outline_damage(&mask, field, harm, &random);
    stele_plane_replace(&mask, stele_plane_product(&mask, &field->intact));
    ok = mask.values && stele_harm_inflict(work->fill.detail, &mask, harm, field->letter_height,
                                           stele_field_contrast(field), &random);
    if (ok)
        stele_region_replace(&work->damage,
                             stele_frame_select(&field->frame, &mask, work->survey.face, 0.5F));
    stele_plane_release(&mask);
    if (!ok || !work->damage) return stele_fail_memory(err);
    if (!work->damage->area)
        return stele_fail(err, STELE_ERR_INPUT, "image", "image shows no written face to damage");
    return stele_work_light(work, err);
}

stele_status stele_dataset_damage(const stele_request *request, stele_harm harm,
                                  const stele_outputs *outputs, const char *reference,
                                  const stele_watch *watch, stele_error *err)
{
    stele_work work;
    stele_work_begin(&work, request, watch);
    stele_status status = look_at(&work, err);
    if (!status) status = stele_work_write(&work, &(stele_outputs){.picture = reference}, err);
    if (!status && (spoil(&work, harm, err) || stele_work_write(&work, outputs, err))) {
        status = err->status;
        remove(reference);
    }
    stele_work_end(&work);
    return status;
}
