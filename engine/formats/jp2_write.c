/* Our JPEG 2000 files: reversible, in tiles, and ordered by resolution as image servers like. */
#include "engine/formats/formats.h"

#include <errno.h>
#include <openjpeg.h>
#include <unistd.h>

#include "engine/formats/jp2.h"
#include "engine/formats/saving.h"
#include "engine/image/rows.h"
#include "kernels/integers.h"

enum { TILE = 1024, MOST_RESOLUTIONS = 6, MOST_BANDS = 4, BUFFER_SIZE = 1 << 20 };

typedef struct {
    const stele_staged *file;
    VipsImage *image;
    int depth;
    stele_box box; /* The tile at hand, */
    void *planes;  /* and its samples, one band after another. */
    stele_error *err;
    stele_status status;
} writer;

static OPJ_SIZE_T write_bytes(void *bytes, OPJ_SIZE_T size, void *context)
{
    writer *to = context;
    if (!to->status) to->status = stele_staged_write(to->file, bytes, size, to->err);
    return to->status ? (OPJ_SIZE_T)-1 : size;
}

static stele_status split_row(void *context, int y, const void *samples, stele_error *)
{
    writer *to = context;
    bool deep = to->image->BandFmt == VIPS_FORMAT_USHORT;
    size_t bands = (size_t)to->image->Bands, width = (size_t)to->box.width;
    for (size_t band = 0; band < bands; band++) {
        size_t start = (band * (size_t)to->box.height + (size_t)(y - to->box.y)) * width;
        for (size_t x = 0; x < width; x++) {
            unsigned sample = (unsigned)stele_sample_at(samples, deep, x * bands + band);
            stele_sample_set(to->planes, deep, start + x,
                             (int)stele_sample_rescale(sample, deep ? 16 : 8, to->depth));
        }
    }
    return STELE_OK;
}

static bool write_tiles(writer *to, opj_codec_t *codec, opj_stream_t *stream,
                        const stele_watch *watch)
{
    const VipsImage *image = to->image;
    int across = stele_ceil_div(image->Xsize, TILE),
        count = across * stele_ceil_div(image->Ysize, TILE);
    for (int i = 0; i < count; i++) {
        int x = i % across * TILE, y = i / across * TILE;
        to->box = (stele_box){x, y, MIN(TILE, image->Xsize - x), MIN(TILE, image->Ysize - y)};
        size_t size = VIPS_IMAGE_SIZEOF_PEL(image) * (size_t)to->box.width * (size_t)to->box.height;
        to->status = stele_watch_tell(watch, (stele_progress){"writing", i, count}, to->err);
        if (!to->status) to->status = stele_rows_visit(to->image, to->box, split_row, to, to->err);
        if (to->status || !opj_write_tile(codec, i, to->planes, size, stream)) return false;
    }
    return true;
}

static bool set_up(opj_codec_t *codec, opj_image_t *layout, const VipsImage *image)
{
    opj_cparameters_t parameters;
    opj_set_default_encoder_parameters(&parameters);
    parameters.tile_size_on = OPJ_TRUE;
    parameters.cp_tdx = parameters.cp_tdy = TILE;
    parameters.tcp_numlayers = parameters.cp_disto_alloc = 1; /* At no rate, which is lossless. */
    parameters.tcp_mct = (char)(image->Bands >= 3);
    parameters.prog_order = OPJ_RPCL;
    parameters.numresolution =
        (int)MIN(g_bit_storage((gulong)MIN(image->Xsize, image->Ysize)), MOST_RESOLUTIONS);
    layout->x1 = (OPJ_UINT32)image->Xsize;
    layout->y1 = (OPJ_UINT32)image->Ysize;
    if (!opj_setup_encoder(codec, &parameters, layout)) return false;
    opj_codec_set_threads(codec, vips_concurrency_get());
    return true;
}

static stele_status write_codestream(writer *to, const stele_watch *watch)
{
    const VipsImage *image = to->image;
    opj_image_cmptparm_t bands[MOST_BANDS];
    for (int i = 0; i < MOST_BANDS; i++)
        bands[i] = (opj_image_cmptparm_t){
            .dx = 1, .dy = 1, .w = image->Xsize, .h = image->Ysize, .prec = to->depth};
    opj_image_t *layout = opj_image_tile_create(image->Bands, bands, OPJ_CLRSPC_UNSPECIFIED);
    opj_codec_t *codec = opj_create_compress(OPJ_CODEC_J2K);
    opj_stream_t *stream = opj_stream_create(BUFFER_SIZE, OPJ_FALSE);
    opj_stream_set_user_data(stream, to, NULL);
    opj_stream_set_write_function(stream, write_bytes);
    bool ok = layout && codec && stream && set_up(codec, layout, image) &&
              opj_start_compress(codec, layout, stream) && write_tiles(to, codec, stream, watch) &&
              opj_end_compress(codec, stream);
    opj_stream_destroy(stream);
    opj_destroy_codec(codec);
    opj_image_destroy(layout);
    if (ok || to->status) return to->status;
    return stele_fail(to->err, STELE_ERR_UNSUPPORTED, "format",
                      "format jp2 could not be encoded from this picture; use tiff");
}

/* The codestream's box may leave its size out, but some readers want it. */
static stele_status write_size(const stele_staged *file, off_t box, stele_error *err)
{
    off_t size = lseek(file->fd, 0, SEEK_CUR) - box;
    guint32 field = size > G_MAXUINT32 ? 0 : GUINT32_TO_BE((guint32)size);
    if (pwrite(file->fd, &field, sizeof field, box) == sizeof field) return STELE_OK;
    return stele_staged_fail(file, errno, err);
}

stele_status stele_save_jp2(stele_saving *to, stele_error *err)
{
    int depth = stele_saving_depth(to);
    g_autoptr(GByteArray) boxes = stele_jp2_boxes_write(to->records, to->image, depth);
    writer tiles = {to->file, to->image, depth, .err = err};
    tiles.planes = g_malloc(VIPS_IMAGE_SIZEOF_PEL(to->image) * TILE * TILE);
    stele_status status = stele_staged_write(to->file, boxes->data, boxes->len, err);
    if (!status) status = write_codestream(&tiles, to->watch);
    g_free(tiles.planes);
    return status ? status : write_size(to->file, (off_t)boxes->len - 8, err);
}
