/* A restoration's last step. */
#include "engine/work.h"

#include "engine/image/paint.h"
#include "engine/image/save.h"

enum { MASK, MARKED, PICTURE, OUTPUTS };

typedef struct {
    const char *path, *role;
    VipsImage *(*paint)(const stele_repair *repair);
    int format;
    const stele_picture *like; /* Whose colour profile and resolution it takes, or NULL. */
    stele_staged file;
} output;

static stele_status write_output(output *out, const stele_work *work, stele_error *err)
{
    if (!out->path) return STELE_OK;
    stele_status status = stele_staged_open(&out->file, out->path, out->role, err);
    if (status) return status;
    stele_repair repair = {work->picture, work->damage, work->pixels};
    VipsImage *image = out->paint(&repair);
    if (!image) return stele_fail_memory(err);
    status = out->format == STELE_FORMAT_TIFF
                 ? stele_save_tiff(&out->file, image, work->watch, err)
                 : stele_save_png(&out->file, image, out->like, work->watch, err);
    g_object_unref(image);
    return status;
}

stele_status stele_work_write(stele_work *work, const stele_outputs *outputs, stele_error *err)
{
    const stele_picture *picture = work->picture;
    int format = work->options->format;
    output all[OUTPUTS] = {
        [MASK] = {outputs->mask, "used_mask", stele_paint_mask, STELE_FORMAT_PNG, NULL, {0}},
        /* A grey picture's profile would not fit the tint. */
        [MARKED] = {outputs->marked,
                    "marked",
                    stele_paint_marked,
                    STELE_FORMAT_PNG,
                    picture->colours == 3 ? picture : NULL,
                    {0}},
        [PICTURE] = {outputs->picture, "output", stele_paint_restored, format, picture, {0}},
    };
    work->findings->media_type = format == STELE_FORMAT_TIFF ? "image/tiff" : "image/png";

    stele_status status = STELE_OK;
    for (int i = 0; !status && i < OUTPUTS; i++)
        status = write_output(&all[i], work, err);
    if (!status)
        status = stele_hash_file(work->findings->result_sha256, all[PICTURE].file.temporary,
                                 "output", err);
    for (int i = 0; !status && i < OUTPUTS; i++)
        status = stele_staged_commit(&all[i].file, err);
    for (int i = 0; i < OUTPUTS; i++) {
        if (status) stele_staged_withdraw(&all[i].file);
        stele_staged_discard(&all[i].file);
    }
    return status;
}
