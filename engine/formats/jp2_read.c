/* Decodes a strip at a time, since OpenJPEG holds four bytes for every sample. */
#include "engine/formats/formats.h"

#include <fcntl.h>
#include <math.h>
#include <openjpeg.h>
#include <unistd.h>

#include "engine/formats/jp2.h"
#include "engine/formats/strip_reader.h"
#include "engine/image/rows.h"
#include "kernels/integers.h"

enum { STRIP_PIXELS = 8 << 20, BUFFER_SIZE = 1 << 16 };

static const char reader_key[] = "stele-jp2";

typedef struct {
    int fd;
    stele_strip_reader strips;
    stele_box area; /* On the file's own grid, which need not begin at 0. */
    int halvings, most_halvings, tile_height;
    bool ycc;
} reader;

typedef struct {
    int fd;
    off_t offset;
    opj_codec_t *codec;
    opj_stream_t *stream;
    opj_image_t *image;
} decoder;

static OPJ_SIZE_T read_bytes(void *bytes, OPJ_SIZE_T size, void *context)
{
    decoder *from = context;
    ssize_t count = pread(from->fd, bytes, size, from->offset);
    if (count <= 0) return (OPJ_SIZE_T)-1;
    from->offset += count;
    return (OPJ_SIZE_T)count;
}

static OPJ_OFF_T skip_bytes(OPJ_OFF_T count, void *context)
{
    ((decoder *)context)->offset += count;
    return count;
}

static OPJ_BOOL seek_to(OPJ_OFF_T offset, void *context)
{
    ((decoder *)context)->offset = offset;
    return OPJ_TRUE;
}

static void on_error(const char *message, void *)
{
    vips_error("OpenJPEG", "%s", message);
}

/* Reads the header. Always close it. */
static bool open_decoder(decoder *out, int fd, int halvings)
{
    char first = 0;
    bool bare = pread(fd, &first, 1, 0) == 1 && first;
    *out = (decoder){fd, .codec = opj_create_decompress(bare ? OPJ_CODEC_J2K : OPJ_CODEC_JP2),
                     .stream = opj_stream_create(BUFFER_SIZE, OPJ_TRUE)};
    if (!out->codec || !out->stream) return false;
    opj_stream_set_user_data(out->stream, out, NULL);
    opj_stream_set_user_data_length(out->stream, (OPJ_UINT64)lseek(fd, 0, SEEK_END));
    opj_stream_set_read_function(out->stream, read_bytes);
    opj_stream_set_skip_function(out->stream, skip_bytes);
    opj_stream_set_seek_function(out->stream, seek_to);
    opj_set_error_handler(out->codec, on_error, NULL);
    opj_dparameters_t parameters;
    opj_set_default_decoder_parameters(&parameters);
    parameters.cp_reduce = (OPJ_UINT32)halvings;
    if (!opj_setup_decoder(out->codec, &parameters)) return false;
    opj_codec_set_threads(out->codec, vips_concurrency_get());
    return opj_read_header(out->stream, out->codec, &out->image);
}

static void close_decoder(decoder *done)
{
    opj_image_destroy(done->image);
    opj_stream_destroy(done->stream);
    opj_destroy_codec(done->codec);
}

/* Repeats the samples of a component that is coarser than the picture. */
static void unpack(const stele_strip_reader *strips, const opj_image_comp_t *component, size_t band,
                   int rows, void *samples)
{
    bool deep = strips->depth > 8;
    int depth = (int)MIN(component->prec, 16), full = (1 << depth) - 1;
    int zero = component->sgnd ? (full + 1) / 2 : 0;
    for (size_t y = 0, at = band; y < (size_t)rows; y++) {
        const OPJ_INT32 *row =
            component->data + MIN(y / component->dy, component->h - 1) * component->w;
        for (guint32 x = 0; x < (guint32)strips->width; x++, at += (size_t)strips->bands) {
            int sample =
                row[MIN(component->dx == 1 ? x : x / component->dx, component->w - 1)] + zero;
            stele_sample_set(
                samples, deep, at,
                (int)stele_sample_rescale(CLAMP(sample, 0, full), depth, deep ? 16 : 8));
        }
    }
}

static void convert_ycc(const stele_strip_reader *strips, int rows, void *samples)
{
    bool deep = strips->depth > 8;
    int full = deep ? G_MAXUINT16 : G_MAXUINT8, middle = (full + 1) / 2;
    size_t bands = (size_t)strips->bands;
    for (size_t at = 0; at < (size_t)rows * (size_t)strips->width * bands; at += bands) {
        int y = stele_sample_at(samples, deep, at),
            cb = stele_sample_at(samples, deep, at + 1) - middle,
            cr = stele_sample_at(samples, deep, at + 2) - middle;
        double rgb[] = {y + 1.402 * cr, y - 0.344136 * cb - 0.714136 * cr, y + 1.772 * cb};
        for (size_t c = 0; c < 3; c++)
            stele_sample_set(samples, deep, at + c, (int)lrint(CLAMP(rgb[c], 0, full)));
    }
}

/* A decoder of several tiles cannot be used twice. */
static bool decode_strip(void *context, int top, int rows, void *samples)
{
    const reader *from = context;
    stele_box area = from->area;
    gint64 y0 = area.y + ((gint64)top << from->halvings),
           y1 = y0 + ((gint64)rows << from->halvings);
    decoder strip;
    bool ok = open_decoder(&strip, from->fd, from->halvings) &&
              opj_set_decode_area(strip.codec, strip.image, area.x, (int)y0, area.x + area.width,
                                  (int)MIN(y1, area.y + area.height)) &&
              opj_decode(strip.codec, strip.stream, strip.image) &&
              (int)strip.image->numcomps == from->strips.bands;
    for (int band = 0; ok && band < from->strips.bands; band++) {
        const opj_image_comp_t *component = &strip.image->comps[band];
        ok = component->data && component->w && component->h;
        if (ok) unpack(&from->strips, component, (size_t)band, rows, samples);
    }
    if (ok && from->ycc) convert_ycc(&from->strips, rows, samples);
    close_decoder(&strip);
    return ok;
}

static void close_reader(void *context)
{
    reader *from = context;
    close(from->fd);
    g_free(from);
}

static VipsImage *make_image(reader like)
{
    like.fd = fcntl(like.fd, F_DUPFD_CLOEXEC, 0);
    if (like.fd < 0) return NULL;
    reader *from = g_memdup2(&like, sizeof like);
    stele_strip_reader *strips = &from->strips;
    stele_box area = from->area;
    int step = 1 << from->halvings, tile = MAX(from->tile_height / step, 1);
    strips->width = stele_ceil_div(area.x + area.width, step) - stele_ceil_div(area.x, step);
    strips->height = stele_ceil_div(area.y + area.height, step) - stele_ceil_div(area.y, step);
    int rows = MAX(STRIP_PIXELS / MAX(strips->width, 1) / 64, 1) * 64;
    strips->strip_rows = tile <= rows ? rows / tile * tile : rows;
    strips->context = from;
    VipsImage *image = stele_strip_reader_image(*strips);
    if (image) g_object_set_data(G_OBJECT(image), reader_key, from);
    return image;
}

static int count_colours(int space, int bands, GBytes *profile)
{
    enum { SPACE_OFFSET = 16 };
    size_t size = 0;
    const char *bytes = profile ? g_bytes_get_data(profile, &size) : NULL;
    if (space == STELE_JP2_CMYK ||
        (size > SPACE_OFFSET + 4 && !strncmp(bytes + SPACE_OFFSET, "CMYK", 4)))
        return 4;
    bool known =
        !space || space == STELE_JP2_SRGB || space == STELE_JP2_GREY || space == STELE_JP2_SYCC;
    return known ? (bands < 3 ? 1 : 3) : 0;
}

static reader describe(const decoder *head, stele_jp2_header header, GBytes *profile)
{
    const opj_image_t *image = head->image;
    int bands = header.palette_bands ? header.palette_bands : (int)image->numcomps;
    int depth = header.palette_depth;
    for (OPJ_UINT32 i = 0; !header.palette_bands && i < image->numcomps; i++)
        depth = MAX(depth, (int)image->comps[i].prec);
    reader from = {.fd = head->fd,
                   .strips = {.bands = bands,
                              .depth = depth,
                              .colours = count_colours(header.space, bands, profile),
                              .decode = decode_strip,
                              .release = close_reader},
                   .area = {(int)image->x0, (int)image->y0, (int)(image->x1 - image->x0),
                            (int)(image->y1 - image->y0)},
                   .ycc = image->numcomps >= 3 &&
                          (header.space ? header.space == STELE_JP2_SYCC : image->comps[1].dx > 1)};
    opj_codestream_info_v2_t *info = opj_get_cstr_info(head->codec);
    from.tile_height = info ? (int)info->tdy : 0;
    if (info && info->m_default_tile_info.tccp_info)
        from.most_halvings = MIN((int)info->m_default_tile_info.tccp_info->numresolutions - 1, 16);
    opj_destroy_cstr_info(&info);
    return from;
}

VipsImage *stele_load_jp2(int fd, stele_records *records)
{
    stele_jp2_header header = stele_jp2_boxes_read(records, fd);
    decoder head;
    VipsImage *image = NULL;
    if (open_decoder(&head, fd, 0) && !header.cut_short &&
        MAX(head.image->x1, head.image->y1) < G_MAXINT / 2) {
        reader from = describe(&head, header, records->profile);
        records->depth = from.ycc ? 0 : from.strips.depth;
        image = make_image(from);
    }
    close_decoder(&head);
    return image;
}

VipsImage *stele_narrow_jp2(VipsImage *image, stele_box box, int halvings)
{
    const reader *whole = g_object_get_data(G_OBJECT(image), reader_key);
    if (!whole || whole->halvings) return NULL;
    reader part = *whole;
    part.area = (stele_box){whole->area.x + box.x, whole->area.y + box.y, box.width, box.height};
    part.halvings = MIN(halvings, whole->most_halvings);
    return make_image(part);
}
