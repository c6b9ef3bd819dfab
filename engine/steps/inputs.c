/* A restoration's first step. What is cheap to refuse is refused before anything is decoded. */
#include "engine/work.h"

#include "engine/picture/mask.h"
#include "engine/views/export.h"

static char *name_of(const stele_file *file, const char *input)
{
    return g_strdup(file->name ? file->name : input);
}

static stele_source source_of(const stele_picture *picture, const stele_file *file, double scale)
{
    return (stele_source){.name = name_of(file, picture->input),
                          .width = picture->width,
                          .height = picture->height,
                          .scale = scale};
}

static stele_status open_source(stele_picture **out, stele_source *source, const stele_file *file,
                                const char *input, stele_error *err)
{
    stele_status status = stele_picture_open(out, file, input, err);
    if (!status) *source = source_of(*out, file, 1);
    return status;
}

/* Leaves *out NULL if the file was not given. */
static stele_status open_mask(stele_picture **out, stele_source *source, const stele_file *file,
                              const char *input, const stele_picture *picture, stele_error *err)
{
    if (!file->path) return STELE_OK;
    stele_status status = stele_mask_open(out, file, input, picture, err);
    if (!status) *source = source_of(*out, file, (double)picture->width / (*out)->width);
    return status;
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
    const struct {
        const char *input;
        const stele_file *file;
        stele_source *source;
    } singles[] = {
        {"image", &request->image, &findings->image},
        {"mask", &request->mask, &findings->mask},
        {"face", &request->face, &findings->face},
        {"transcription", &request->transcription, &findings->transcription},
        {"letters", &request->letters, &findings->letters},
        {"exemplar_letters", &request->exemplar_letters, &findings->exemplar_letters},
    };
    stele_status status = STELE_OK;
    for (size_t i = 0; !status && i < G_N_ELEMENTS(singles); i++) {
        const stele_file *file = singles[i].file;
        stele_source *source = singles[i].source;
        if (!file->path) continue;
        if (!source->name) source->name = name_of(file, singles[i].input);
        status = stele_hash_file(source->sha256, file->path, singles[i].input, err);
    }
    for (size_t i = 0; !status && i < request->exemplar_count; i++)
        status = stele_hash_file(findings->exemplars[i].sha256, request->exemplars[i].path,
                                 "exemplar", err);
    return status;
}

typedef struct {
    stele_work *work;
    stele_error err;
} hashing;

static void *hash_aside(void *context)
{
    hashing *aside = context;
    hash_inputs(aside->work, &aside->err);
    return NULL;
}

static void note_changes(stele_findings *findings, const stele_picture *picture,
                         const stele_picture *mask)
{
    if (mask && (mask->width != picture->width || mask->height != picture->height))
        stele_findings_warn(findings, STELE_WARN_MASK_SCALED,
                            "the mask was scaled from %d x %d pixels to the image's %d x %d",
                            mask->width, mask->height, picture->width, picture->height);
    if (picture->orientation != 1)
        stele_findings_warn(findings, STELE_WARN_PICTURE_TURNED,
                            "the image was turned upright, as its orientation tag (%d) says, and "
                            "the mask laid on it so",
                            picture->orientation);
}

static stele_status read_damage(stele_work *work, stele_picture *mask, stele_error *err)
{
    if (!mask) {
        work->damage = stele_region_new();
        return work->damage ? STELE_OK : stele_fail_memory(err);
    }
    stele_status status = stele_picture_decode(mask, work->watch, err);
    if (status) return status;
    stele_box left_out;
    status = stele_mask_region(&work->damage, &left_out, mask, work->picture->width,
                               work->picture->height, work->options->dilate, err);
    if (left_out.width)
        stele_findings_warn(work->findings, STELE_WARN_FAINT_MASK,
                            "the mask has marks from x %d, y %d that are less than half as light "
                            "as its lightest, and were not restored; paint all the damage alike",
                            left_out.x, left_out.y);
    return status;
}

/* Closes the mask as soon as it is traced. */
static stele_status decode_pictures(stele_work *work, stele_picture **mask, stele_error *err)
{
    stele_status status = read_damage(work, *mask, err);
    if (!status) note_changes(work->findings, work->picture, *mask);
    g_clear_pointer(mask, stele_picture_close);
    if (!status && work->face) status = stele_picture_decode(work->face, work->watch, err);
    if (!status) status = stele_picture_decode(work->picture, work->watch, err);
    return status ? status : stele_picture_manage(work->picture, work->damage, err);
}

/* Neither can use a second core by itself, and on a master they take about as long. */
static stele_status decode_and_hash(stele_work *work, stele_picture **mask, stele_error *err)
{
    hashing aside = {.work = work};
    GThread *thread = g_thread_new("hash", hash_aside, &aside);
    stele_status status = decode_pictures(work, mask, err);
    g_thread_join(thread);
    if (status || !aside.err.status) return status;
    *err = aside.err;
    return err->status;
}

stele_status stele_work_read(stele_work *work, stele_error *err)
{
    const stele_request *request = work->request;
    stele_findings *findings = work->findings;
    stele_picture *mask = NULL;
    stele_status status =
        open_source(&work->picture, &findings->image, &request->image, "image", err);
    if (status) return status;
    const stele_picture *picture = work->picture;
    status = stele_export_choose_format(&work->options->format, picture, err);
    if (!status) status = open_mask(&mask, &findings->mask, &request->mask, "mask", picture, err);
    if (!status)
        status = open_mask(&work->face, &findings->face, &request->face, "face", picture, err);
    if (!status) status = check_exemplars(work, err);
    if (!status) status = stele_work_read_texts(work, err);
    if (!status) status = decode_and_hash(work, &mask, err);
    stele_picture_close(mask);
    return status;
}
