#include "engine/formats/saving.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* Brings the hash up to where the file ends now. */
static stele_status hash_written(stele_saving *to, stele_error *err)
{
    if (!to->hash) return STELE_OK;
    struct stat file;
    bool ok = fstat(to->file->fd, &file) == 0;
    g_mutex_lock(&to->hashing);
    ok = ok && stele_hash_add_file(to->hash, to->file->fd, &to->hashed, file.st_size);
    int cause = errno;
    g_mutex_unlock(&to->hashing);
    return ok ? STELE_OK : stele_staged_fail(to->file, cause, err);
}

stele_status stele_save(stele_saving to, const stele_format *format, char *sha256, stele_error *err)
{
    to.hash = sha256 ? stele_hash_new() : NULL;
    if (sha256 && !to.hash) return stele_fail_memory(err);
    g_mutex_init(&to.hashing);
    stele_status status = format->save(&to, err);
    if (!status) status = hash_written(&to, err);
    if (!status && sha256) stele_hash_finish(to.hash, sha256);
    g_mutex_clear(&to.hashing);
    stele_hash_free(to.hash);
    return status;
}

typedef struct {
    const stele_saving *to;
    guint8 *next;
} packing;

static stele_status pack_row(void *context, int, const void *samples, stele_error *)
{
    packing *into = context;
    const VipsImage *image = into->to->image;
    int held = 8 * (int)VIPS_IMAGE_SIZEOF_ELEMENT(image), depth = stele_saving_depth(into->to);
    if (depth == held) {
        into->next = mempcpy(into->next, samples, VIPS_IMAGE_SIZEOF_LINE(image));
        return STELE_OK;
    }
    unsigned bits = 0;
    int waiting = 0;
    for (size_t i = 0; i < (size_t)VIPS_IMAGE_N_ELEMENTS(image); i++) {
        bits = bits << depth |
               stele_sample_rescale(stele_sample_at(samples, held > 8, i), held, depth);
        for (waiting += depth; waiting >= 8; waiting -= 8)
            *into->next++ = (guint8)(bits >> (waiting - 8));
    }
    if (waiting) *into->next++ = (guint8)(bits << (8 - waiting));
    return STELE_OK;
}

typedef struct {
    stele_saving *to;
    stele_strip_writer *write;
    void *context;
} writing;

/* One thread hashes while another writes. */
static stele_status save_strip(void *context, stele_strip strip, stele_error *err)
{
    const writing *how = context;
    stele_saving *to = how->to;
    guint8 *rows = g_malloc_n((size_t)strip.box.height, stele_saving_row_size(to));
    stele_status status = hash_written(to, err);
    if (!status)
        status = stele_rows_visit(to->image, strip.box, pack_row, &(packing){to, rows}, err);
    if (!status) status = how->write(how->context, strip, rows, err);
    g_free(rows);
    return status;
}

stele_status stele_saving_strips(stele_saving *to, int rows, stele_strip_writer *write,
                                 void *context, stele_error *err)
{
    return stele_strips_visit(to->image, rows, save_strip, &(writing){to, write, context},
                              to->watch, "writing", err);
}
