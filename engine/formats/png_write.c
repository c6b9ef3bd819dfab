/* Our PNGs, streamed through libpng a row at a time. */
#include "engine/formats/formats.h"

#include <math.h>
#include <png.h>
#include <zlib.h>

#include "engine/formats/records.h"
#include "engine/formats/samples.h"
#include "engine/image/rows.h"

enum { CHUNK_SIZE = 1 << 18 };

typedef struct {
    png_structp png;
    png_infop info;
    const stele_staged *file;
    VipsImage *image;
    int depth;
    guint8 *packed;
    GPtrArray *chunks; /* Those before the samples, each as its name and then its content. */
    const stele_watch *watch;
    stele_error *err;
} writer;

/* libpng fails by a long jump, so each function that calls it sets the place to land. */
static void on_error(png_structp png, const char *cause)
{
    writer *to = png_get_error_ptr(png);
    stele_fail(to->err, STELE_ERR_IO, to->file->role, "%s cannot be written: %s", to->file->role,
               cause);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message)
{
    (void)png, (void)message;
}

static void write_bytes(png_structp png, png_bytep bytes, size_t size)
{
    writer *to = png_get_io_ptr(png);
    if (stele_staged_write(to->file, bytes, size, to->err)) png_longjmp(png, 1);
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

#define ADD_CHUNK(to, head, bytes, size) add_chunk(to, head, sizeof(head) - 1, bytes, size)

static void add_chunk(writer *to, const char *head, size_t head_size, const void *bytes,
                      size_t size)
{
    GByteArray *chunk = g_byte_array_append(g_byte_array_new(), (const guint8 *)head, head_size);
    g_ptr_array_add(to->chunks, g_byte_array_append(chunk, bytes, size));
}

/* png_set_iCCP would refuse many a profile that cameras and scanners embed. */
static void add_profile(writer *to, GBytes *profile)
{
    uLongf size = compressBound(g_bytes_get_size(profile));
    Bytef *deflated = g_malloc(size);
    compress(deflated, &size, g_bytes_get_data(profile, NULL), g_bytes_get_size(profile));
    ADD_CHUNK(to, "iCCPICC profile\0\0", deflated, size);
    g_free(deflated);
}

static void add_resolution(writer *to, const stele_records *records)
{
    png_byte fields[9] = {[8] = PNG_RESOLUTION_METER};
    png_save_uint_32(fields, (png_uint_32)lround(records->across / 0.0254));
    png_save_uint_32(fields + 4, (png_uint_32)lround(records->down / 0.0254));
    ADD_CHUNK(to, "pHYs", fields, sizeof fields);
}

/* PNG has no chunk for it, but ExifTool, Exiv2 and ImageMagick agree on this text. */
static void add_iptc(writer *to, GBytes *iptc)
{
    size_t size = 0;
    const guint8 *bytes = g_bytes_get_data(iptc, &size);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "\niptc\n%8zu", size);
    for (size_t i = 0; i < size; i++)
        g_string_append_printf(text, i % 36 ? "%02x" : "\n%02x", bytes[i]);
    g_string_append_c(text, '\n');
    ADD_CHUNK(to, "tEXtRaw profile type iptc\0", text->str, text->len);
}

static void add_records(writer *to, const stele_records *records)
{
    if (records->depth) to->depth = records->depth;
    if (records->native) {
        g_ptr_array_extend(to->chunks, records->native, (GCopyFunc)G_CALLBACK(g_byte_array_ref),
                           NULL);
    } else {
        if (records->profile) add_profile(to, records->profile);
        if (records->across) add_resolution(to, records);
    }
    g_autoptr(GBytes) exif = stele_records_exif(records);
    if (exif) ADD_CHUNK(to, "eXIf", g_bytes_get_data(exif, NULL), g_bytes_get_size(exif));
    if (records->iptc) add_iptc(to, records->iptc);
    if (records->xmp)
        ADD_CHUNK(to, "iTXtXML:com.adobe.xmp\0\0\0\0\0", g_bytes_get_data(records->xmp, NULL),
                  g_bytes_get_size(records->xmp));
}

static stele_status write_header(writer *to)
{
    static const int types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGB_ALPHA};
    if (setjmp(png_jmpbuf(to->png))) return STELE_ERR_IO;
    VipsImage *image = to->image;
    png_set_write_fn(to->png, to, write_bytes, flush_nothing);
    /* On photographs, far quicker than libpng's defaults for about the same size: docs/files.md. */
    png_set_filter(to->png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_level(to->png, 1);
    png_set_compression_buffer_size(to->png, CHUNK_SIZE);
    png_set_IHDR(to->png, to->info, image->Xsize, image->Ysize, to->depth, types[image->Bands - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    png_write_info(to->png, to->info);
    for (guint i = 0; i < to->chunks->len; i++) {
        const GByteArray *chunk = to->chunks->pdata[i];
        png_write_chunk(to->png, chunk->data, chunk->data + 4, chunk->len - 4);
    }
    if (G_BYTE_ORDER == G_LITTLE_ENDIAN) png_set_swap(to->png);
    return STELE_OK;
}

static stele_status write_row(void *context, int y, const void *samples, stele_error *err)
{
    writer *to = context;
    if (setjmp(png_jmpbuf(to->png))) return STELE_ERR_IO;
    png_write_row(to->png, stele_row_pack(to->image, samples, to->depth, to->packed));
    if (y == to->image->Ysize - 1) png_write_end(to->png, NULL);
    return stele_watch_tell(to->watch, (stele_progress){"writing", y, to->image->Ysize}, err);
}

stele_status stele_save_png(const stele_staged *file, VipsImage *image,
                            const stele_records *records, const stele_watch *watch,
                            stele_error *err)
{
    g_autoptr(GPtrArray) chunks =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);
    g_autofree guint8 *packed = g_malloc(VIPS_IMAGE_SIZEOF_LINE(image));
    writer to = {.file = file,
                 .image = image,
                 .depth = 8 * (int)VIPS_IMAGE_SIZEOF_ELEMENT(image),
                 .packed = packed,
                 .chunks = chunks,
                 .watch = watch,
                 .err = err};
    if (records) add_records(&to, records);
    to.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &to, on_error, on_warning);
    to.info = png_create_info_struct(to.png);
    stele_box whole = {0, 0, image->Xsize, image->Ysize};
    stele_status status = to.info ? write_header(&to) : stele_fail_memory(err);
    if (!status) status = stele_rows_visit(image, whole, write_row, &to, err);
    png_destroy_write_struct(&to.png, &to.info);
    return status;
}
