/* Our PNGs. libpng writes the chunks; but it would compress on one thread, so each strip of rows is
 * deflated here, by itself, and the pieces are joined into one zlib stream. */
#include "engine/formats/formats.h"

#include <math.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

#include "engine/formats/saving.h"

enum { STRIP_SIZE = 256 << 10 };

typedef struct {
    stele_saving *to;
    png_structp png;
    uLong checksum;    /* Adler-32 of the strips so far. */
    stele_error fault; /* The first, after which nothing is written. */
} writer;

static void write_bytes(png_structp png, png_bytep bytes, size_t size)
{
    writer *out = png_get_io_ptr(png);
    if (!out->fault.status) stele_staged_write(out->to->file, bytes, size, &out->fault);
}

static void write_chunk(const writer *out, const char *name, const void *bytes, size_t size)
{
    png_write_chunk(out->png, (png_const_bytep)name, bytes, size);
}

#define WRITE_RECORD(out, name, head, record)                                                      \
    write_record(out, name, head, sizeof(head) - 1, record)

/* A chunk that holds `head` and then the record; or none, if that is NULL. */
static void write_record(const writer *out, const char *name, const char *head, size_t head_size,
                         GBytes *record)
{
    if (!record) return;
    size_t size = g_bytes_get_size(record);
    png_write_chunk_start(out->png, (png_const_bytep)name, (png_uint_32)(head_size + size));
    png_write_chunk_data(out->png, (png_const_bytep)head, head_size);
    png_write_chunk_data(out->png, g_bytes_get_data(record, NULL), size);
    png_write_chunk_end(out->png);
}

/* png_set_iCCP would refuse many a profile that cameras and scanners embed. */
static void write_profile(const writer *out, GBytes *profile)
{
    uLongf size = compressBound(g_bytes_get_size(profile));
    Bytef *room = g_malloc(size);
    compress(room, &size, g_bytes_get_data(profile, NULL), g_bytes_get_size(profile));
    g_autoptr(GBytes) deflated = g_bytes_new_take(room, size);
    WRITE_RECORD(out, "iCCP", "ICC profile\0\0", deflated);
}

static void write_resolution(const writer *out, const stele_records *records)
{
    png_byte fields[9] = {[8] = PNG_RESOLUTION_METER};
    png_save_uint_32(fields, (png_uint_32)lround(records->across / 0.0254));
    png_save_uint_32(fields + 4, (png_uint_32)lround(records->down / 0.0254));
    write_chunk(out, "pHYs", fields, sizeof fields);
}

/* PNG has no chunk for it, but ExifTool, Exiv2 and ImageMagick agree on this text. */
static void write_iptc(const writer *out, GBytes *iptc)
{
    size_t size = 0;
    const guint8 *bytes = g_bytes_get_data(iptc, &size);
    g_autoptr(GString) text = g_string_append_c(g_string_new("Raw profile type iptc"), '\0');
    g_string_append_printf(text, "\niptc\n%8zu", size);
    for (size_t i = 0; i < size; i++)
        g_string_append_printf(text, i % 36 ? "%02x" : "\n%02x", bytes[i]);
    g_string_append_c(text, '\n');
    write_chunk(out, "tEXt", text->str, text->len);
}

static void write_records(const writer *out, const stele_records *records)
{
    for (guint i = 0; records->native && i < records->native->len; i++) {
        const GByteArray *chunk = records->native->pdata[i];
        write_chunk(out, (const char *)chunk->data, chunk->data + 4, chunk->len - 4);
    }
    if (!records->native && records->profile) write_profile(out, records->profile);
    if (!records->native && records->across) write_resolution(out, records);
    g_autoptr(GBytes) exif = stele_records_exif(records);
    WRITE_RECORD(out, "eXIf", "", exif);
    if (records->iptc) write_iptc(out, records->iptc);
    WRITE_RECORD(out, "iTXt", "XML:com.adobe.xmp\0\0\0\0\0", records->xmp);
}

/* Each byte less that of the pixel before, as PNG's Sub filter has it. */
static void filter_row(guint8 *filtered, guint8 *row, size_t size, const stele_saving *to)
{
    size_t depth = (size_t)stele_saving_depth(to), wide = depth == 16 ? size / 2 : 0;
    size_t step = MAX((size_t)to->image->Bands * depth / 8, 1);
    guint16 *samples = (void *)row;
#pragma omp simd
    for (size_t i = 0; i < wide; i++)
        samples[i] = GUINT16_TO_BE(samples[i]);
    *filtered++ = PNG_FILTER_VALUE_SUB;
    memcpy(filtered, row, step);
#pragma omp simd
    for (size_t i = step; i < size; i++)
        filtered[i] = row[i] - row[i - step];
}

/* Appends bare blocks that end on a whole byte, so that more can follow unless these are the last.
 * false when memory ran out. */
static bool deflate_strip(GByteArray *piece, guint8 *bytes, size_t size, bool last)
{
    enum { BARE = -MAX_WBITS, MEMORY_LEVEL = 8, FLUSH_SIZE = 16 };
    z_stream stream = {.next_in = bytes, .avail_in = (uInt)size};
    /* With Sub, far quicker on photographs than libpng's defaults, for about the same size. */
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, BARE, MEMORY_LEVEL, Z_DEFAULT_STRATEGY))
        return false;
    guint start = piece->len;
    stream.avail_out = (uInt)deflateBound(&stream, size) + FLUSH_SIZE;
    stream.next_out = g_byte_array_set_size(piece, start + stream.avail_out)->data + start;
    deflate(&stream, last ? Z_FINISH : Z_SYNC_FLUSH);
    g_byte_array_set_size(piece, start + (guint)stream.total_out);
    deflateEnd(&stream);
    return true;
}

static stele_status write_strip(void *context, stele_strip strip, guint8 *rows, stele_error *err)
{
    static const guint8 zlib_header[] = {0x78, 0x01};
    writer *out = context;
    size_t row_size = stele_saving_row_size(out->to),
           size = (size_t)strip.box.height * (1 + row_size);
    g_autofree guint8 *filtered = g_malloc(size);
    for (size_t y = 0; y < (size_t)strip.box.height; y++)
        filter_row(filtered + y * (1 + row_size), rows + y * row_size, row_size, out->to);

    bool last = strip.box.y + strip.box.height == out->to->image->Ysize;
    g_autoptr(GByteArray) piece = g_byte_array_new();
    if (strip.box.y == 0) g_byte_array_append(piece, zlib_header, sizeof zlib_header);
    if (!deflate_strip(piece, filtered, size, last)) return stele_fail_memory(err);
    uLong checksum = adler32_z(adler32(0, NULL, 0), filtered, size);

    stele_strip_await_turn(strip);
    out->checksum = adler32_combine(out->checksum, checksum, (z_off_t)size);
    guint32 trailer = GUINT32_TO_BE((guint32)out->checksum);
    if (last) g_byte_array_append(piece, (const guint8 *)&trailer, sizeof trailer);
    write_chunk(out, "IDAT", piece->data, piece->len);
    if (last) write_chunk(out, "IEND", NULL, 0);
    *err = out->fault;
    return err->status;
}

stele_status stele_save_png(stele_saving *to, stele_error *err)
{
    static const int types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGB_ALPHA};
    /* No long jump is set, since libpng is given nothing that it could refuse. */
    writer out = {to, png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL),
                  .checksum = adler32(0, NULL, 0)};
    png_infop info = png_create_info_struct(out.png);
    stele_status status = info ? STELE_OK : stele_fail_memory(err);
    if (!status) {
        png_set_write_fn(out.png, &out, write_bytes, NULL);
        png_set_IHDR(out.png, info, to->image->Xsize, to->image->Ysize, stele_saving_depth(to),
                     types[to->image->Bands - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE,
                     PNG_FILTER_TYPE_BASE);
        png_write_info(out.png, info);
        write_records(&out, to->records);
        int rows = (int)MAX(STRIP_SIZE / stele_saving_row_size(to), 1);
        status = stele_saving_strips(to, rows, write_strip, &out, err);
    }
    png_destroy_write_struct(&out.png, &info);
    return status;
}
