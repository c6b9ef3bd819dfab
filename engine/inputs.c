/* A restoration's first step. What is cheap to refuse is refused before anything is decoded. */
#include "engine/work.h"

#include "engine/image/mask.h"
#include "engine/image/save.h"

static stele_status open_source(stele_picture **out, stele_source *source, const stele_file *file,
                                const char *input, stele_error *err)
{
    stele_status status = stele_picture_open(out, file, input, err);
    if (status) return status;
    *source = (stele_source){.name = g_strdup(file->name ? file->name : input),
                             .width = (*out)->width,
                             .height = (*out)->height,
                             .scale = 1};
    return STELE_OK;
}

static stele_status check_exemplars(stele_work *work, stele_error *err)
{
    const stele_request *request = work->request;
    stele_status status = stele_exemplars_check_count(request->exemplar_count, err);
    if (status) return status;
    work->findings->exemplar_count = (int)request->exemplar_count;
    for (size_t i = 0; !status && i < request->exemplar_count; i++) {
        stele_picture *exemplar = NULL;
        status = open_source(&exemplar, &work->findings->exemplars[i], &request->exemplars[i],
                             "exemplar", err);
        stele_picture_close(exemplar);
    }
    return status;
}

static stele_status hash_inputs(stele_work *work, stele_error *err)
{
    const stele_request *request = work->request;
    stele_findings *findings = work->findings;
    stele_status status =
        stele_hash_file(findings->image.sha256, request->image.path, "image", err);
    if (!status) status = stele_hash_file(findings->mask.sha256, request->mask.path, "mask", err);
    for (size_t i = 0; !status && i < request->exemplar_count; i++)
        status = stele_hash_file(findings->exemplars[i].sha256, request->exemplars[i].path,
                                 "exemplar", err);
    return status;
}

static void note_changes(stele_findings *findings, const stele_picture *picture,
                         const stele_picture *mask)
{
    findings->mask.scale = (double)picture->width / mask->width;
    if (mask->width != picture->width || mask->height != picture->height)
        stele_findings_warn(findings, STELE_WARN_MASK_SCALED,
                            "the mask was scaled from %d x %d pixels to the image's %d x %d",
                            mask->width, mask->height, picture->width, picture->height);
    if (picture->orientation != 1)
        stele_findings_warn(findings, STELE_WARN_PICTURE_TURNED,
                            "the image was turned upright, as its orientation tag (%d) says, and "
                            "the mask laid on it so",
                            picture->orientation);
    if (stele_save_drops_records(picture))
        stele_findings_warn(
            findings, STELE_WARN_METADATA_DROPPED,
            "the result lacks the image's EXIF, IPTC, XMP or text records and thumbnails");
}

stele_status stele_work_read(stele_work *work, stele_error *err)
{
    const stele_request *request = work->request;
    stele_findings *findings = work->findings;
    stele_picture *mask = NULL;
    stele_box left_out = {0};
    stele_status status =
        open_source(&work->picture, &findings->image, &request->image, "image", err);
    if (!status) status = stele_save_choose(&work->options->format, work->picture, err);
    if (!status) status = open_source(&mask, &findings->mask, &request->mask, "mask", err);
    if (!status) status = stele_mask_check_shape(mask, work->picture, err);
    if (!status) status = check_exemplars(work, err);
    if (!status) status = stele_picture_decode(mask, work->watch, err);
    if (!status)
        status = stele_mask_region(&work->damage, &left_out, mask, findings->image.width,
                                   findings->image.height, work->options->dilate, err);
    if (!status) note_changes(findings, work->picture, mask);
    if (left_out.width)
        stele_findings_warn(
            findings, STELE_WARN_FAINT_MASK,
            "the mask has marks from x %d, y %d that are less than half as light as "
            "its lightest, and were not restored; paint all the damage alike",
            left_out.x, left_out.y);
    stele_picture_close(mask);
    if (!status) status = stele_picture_decode(work->picture, work->watch, err);
    if (!status) status = hash_inputs(work, err);
    return status;
}
