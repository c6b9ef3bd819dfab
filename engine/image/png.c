/* Our PNGs, streamed through libpng a row at a time. */
#include "engine/image/save.h"

#include <errno.h>
#include <math.h>
#include <png.h>
#include <unistd.h>

#include "engine/image/rows.h"

enum { CHUNK_SIZE = 1 << 18 };

typedef struct {
    png_structp png;
    png_infop info;
    const stele_staged *file;
    VipsImage *image;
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
    while (size > 0) {
        ssize_t written = TEMP_FAILURE_RETRY(write(to->file->fd, bytes, size));
        if (written < 0) png_error(png, g_strerror(errno));
        bytes += written;
        size -= (size_t)written;
    }
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

static void set_profile(writer *to, VipsImage *image)
{
    const void *profile = NULL;
    size_t size = 0;
    if (!vips_image_get_typeof(image, VIPS_META_ICC_NAME)) return;
    vips_image_get_blob(image, VIPS_META_ICC_NAME, &profile, &size);
    /* Else libpng objects to the sRGB profile that most cameras and scanners embed. */
    png_set_option(to->png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    png_set_iCCP(to->png, to->info, "ICC profile", PNG_COMPRESSION_TYPE_BASE, profile, size);
}

/* Without a unit, libvips's figures are its own default and not the file's. */
static void set_resolution(writer *to, VipsImage *image)
{
    if (!vips_image_get_typeof(image, VIPS_META_RESOLUTION_UNIT)) return;
    png_set_pHYs(to->png, to->info, (png_uint_32)lround(1000 * image->Xres),
                 (png_uint_32)lround(1000 * image->Yres), PNG_RESOLUTION_METER);
}

static void copy_chunks(writer *to, const stele_picture *like)
{
    for (int i = 0; i < STELE_CHUNKS; i++) {
        size_t size = 0;
        if (!like->chunks.kept[i]) continue;
        const png_byte *bytes = g_bytes_get_data(like->chunks.kept[i], &size);
        png_write_chunk(to->png, (png_const_bytep)stele_chunk_names[i], bytes, size);
    }
}

static stele_status write_header(writer *to, const stele_picture *like)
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
    png_set_IHDR(to->png, to->info, image->Xsize, image->Ysize,
                 8 * (int)VIPS_IMAGE_SIZEOF_ELEMENT(image), types[image->Bands - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    if (like && like->format->kind != STELE_PNG) {
        set_profile(to, like->image);
        set_resolution(to, like->image);
    }
    png_write_info(to->png, to->info);
    if (like) copy_chunks(to, like);
    if (G_BYTE_ORDER == G_LITTLE_ENDIAN) png_set_swap(to->png);
    return STELE_OK;
}

static stele_status write_row(void *context, int y, const void *samples, stele_error *err)
{
    writer *to = context;
    if (setjmp(png_jmpbuf(to->png))) return STELE_ERR_IO;
    png_write_row(to->png, samples);
    if (y == to->image->Ysize - 1) png_write_end(to->png, NULL);
    return stele_watch_tell(to->watch, (stele_progress){"writing", y, to->image->Ysize}, err);
}

stele_status stele_save_png(const stele_staged *file, VipsImage *image, const stele_picture *like,
                            const stele_watch *watch, stele_error *err)
{
    writer to = {.file = file, .image = image, .watch = watch, .err = err};
    to.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &to, on_error, on_warning);
    to.info = png_create_info_struct(to.png);
    stele_box whole = {0, 0, image->Xsize, image->Ysize};
    stele_status status = to.info ? write_header(&to, like) : stele_fail_memory(err);
    if (!status) status = stele_rows_visit(image, whole, write_row, &to, err);
    png_destroy_write_struct(&to.png, &to.info);
    return status;
}
