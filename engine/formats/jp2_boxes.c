/* The boxes around a JPEG 2000 codestream. OpenJPEG neither gives nor takes most of them. */
#include "engine/formats/jp2.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "engine/image/rows.h"

enum { UUID_SIZE = 16, MOST_BOXES = 1000, ENUMERATED = 1, RESTRICTED_ICC = 2 };

static const char xmp_uuid[] = "\xbe\x7a\xcf\xcb\x97\xa9\x42\xe8\x9c\x71\x99\x94\x91\xe3\xaf\xac";
static const char iptc_uuid[] = "\x33\xc7\xa4\xd2\xb8\x1d\x47\x23\xa0\xba\xf1\xa3\xe0\x97\xad\x38";
static const char exif_uuid[] = "JpgTiffExif->JP2";

static bool has_uuid(const guint8 *bytes, size_t size, const char *uuid)
{
    return size > UUID_SIZE && memcmp(bytes, uuid, UUID_SIZE) == 0;
}

/* Returns whether the box was one of the records that other formats have too. */
static bool read_record(stele_records *records, const guint8 *bytes, size_t size)
{
    if (has_uuid(bytes, size, exif_uuid)) {
        stele_records_add_exif(records, bytes + UUID_SIZE, size - UUID_SIZE);
    } else if (has_uuid(bytes, size, iptc_uuid)) {
        stele_records_add_iptc(records, bytes + UUID_SIZE, size - UUID_SIZE);
    } else if (memmem(bytes, size, "adobe:ns:meta/", 14) || has_uuid(bytes, size, xmp_uuid)) {
        size_t skip = has_uuid(bytes, size, xmp_uuid) ? UUID_SIZE : 0;
        g_bytes_unref(records->xmp);
        records->xmp = g_bytes_new(bytes + skip, size - skip);
    } else {
        return false;
    }
    return true;
}

/* A file counts by the metre, as a fraction and a power of ten. */
static double per_inch(const guint8 *fraction, guint8 power)
{
    double denominator = (double)stele_big_endian(fraction + 2, 2);
    if (!denominator) return 0;
    return 0.0254 * (double)stele_big_endian(fraction, 2) / denominator * pow(10, (gint8)power);
}

static void read_box(stele_jp2_header *header, stele_records *records, const char *name,
                     GBytes *content)
{
    size_t size = 0;
    const guint8 *bytes = g_bytes_get_data(content, &size);
    if (g_str_equal(name, "colr") && size >= 7) {
        if (*bytes == ENUMERATED && !header->space)
            header->space = (int)stele_big_endian(bytes + 3, 4);
        if (*bytes != ENUMERATED && !records->profile)
            records->profile = g_bytes_new(bytes + 3, size - 3);
    } else if (g_str_equal(name, "pclr") && size >= 4) {
        records->omitted |= STELE_OMITS_PALETTE;
        header->palette_bands = bytes[2];
        header->palette_depth = (bytes[3] & 0x7F) + 1;
    } else if (size == 10 &&
               (g_str_equal(name, "resc") || (g_str_equal(name, "resd") && !records->across))) {
        records->down = per_inch(bytes, bytes[8]);
        records->across = per_inch(bytes + 4, bytes[9]);
    } else if (strstr("uuid,xml ,jp2i", name) && !read_record(records, bytes, size)) {
        stele_records_add_native(records, name, content);
        records->native_words = true;
    }
}

/* OpenJPEG only warns of a codestream that stops between two tiles. */
static bool ends_codestream(int fd, off_t end)
{
    char tail[16];
    return pread(fd, tail, sizeof tail, end - (off_t)sizeof tail) == sizeof tail &&
           memmem(tail, sizeof tail, "\xff\xd9", 2);
}

stele_jp2_header stele_jp2_boxes_read(stele_records *records, int fd)
{
    stele_jp2_header header = {0};
    guint64 at = 0, file_size = (guint64)lseek(fd, 0, SEEK_END);
    char head[16];
    for (int i = 0; i < MOST_BOXES && pread(fd, head, sizeof head, (off_t)at) == sizeof head; i++) {
        bool bare = at == 0 && *head; /* A codestream without boxes. */
        guint64 size = bare ? 0 : stele_big_endian(head, 4), skip = size == 1 ? 16 : 8;
        bool unsized = size == 0;
        if (size <= 1) size = size ? stele_big_endian(head + 8, 8) : file_size - at;
        char name[] = {head[4], head[5], head[6], head[7], '\0'};
        if (bare || g_str_equal(name, "jp2c"))
            header.cut_short =
                size > file_size - at || (unsized && !ends_codestream(fd, (off_t)file_size));
        if (bare || size < skip || size > file_size - at || strlen(name) < 4) break;
        bool holds_boxes = g_str_equal(name, "jp2h") || g_str_equal(name, "res ");
        g_autoptr(GBytes) content = holds_boxes || g_str_equal(name, "jp2c")
                                        ? NULL
                                        : stele_record_read(fd, (off_t)(at + skip), size - skip);
        if (content) read_box(&header, records, name, content);
        at += holds_boxes ? skip : size;
    }
    return header;
}

static void add_number(GByteArray *file, guint32 number, int size)
{
    guint32 big = GUINT32_TO_BE(number);
    g_byte_array_append(file, (const guint8 *)&big + 4 - size, (guint)size);
}

/* Returns what end_box needs. */
static guint begin_box(GByteArray *file, const char *name)
{
    add_number(file, 0, 4);
    return g_byte_array_append(file, (const guint8 *)name, 4)->len - 8;
}

static void end_box(GByteArray *file, guint start)
{
    memcpy(file->data + start, &(guint32){GUINT32_TO_BE(file->len - start)}, 4);
}

static void add_box(GByteArray *file, const char *name, const void *head, guint head_size,
                    GBytes *rest)
{
    guint start = begin_box(file, name);
    g_byte_array_append(file, head, head_size);
    if (rest) g_byte_array_append(file, g_bytes_get_data(rest, NULL), g_bytes_get_size(rest));
    end_box(file, start);
}

/* Over 254, so that a whole number of pixels to the inch is exact. */
static void add_resolution(GByteArray *file, const stele_records *records)
{
    guint outer = begin_box(file, "res "), inner = begin_box(file, "resc");
    double values[] = {records->down, records->across};
    int powers[2];
    for (int i = 0; i < 2; i++) {
        int shift = (int)floor(log10(G_MAXUINT16 / fmax(values[i], 1e-3)));
        add_number(file, (guint32)lround(values[i] * pow(10, shift)), 2);
        add_number(file, 254, 2);
        powers[i] = 4 - shift;
    }
    add_number(file, (guint32)powers[0], 1);
    add_number(file, (guint32)powers[1], 1);
    end_box(file, inner);
    end_box(file, outer);
}

static void add_channels(GByteArray *file, guint32 colours)
{
    guint start = begin_box(file, "cdef");
    add_number(file, colours + 1, 2);
    for (guint32 band = 0; band <= colours; band++) {
        add_number(file, band, 2);
        add_number(file, band == colours, 2);                /* Whether it is alpha, */
        add_number(file, band == colours ? 0 : band + 1, 2); /* and else which colour. */
    }
    end_box(file, start);
}

static void add_header(GByteArray *file, const stele_records *records, const VipsImage *image,
                       int depth)
{
    int colours = stele_image_colours(image);
    guint outer = begin_box(file, "jp2h"), inner = begin_box(file, "ihdr");
    add_number(file, (guint32)image->Ysize, 4);
    add_number(file, (guint32)image->Xsize, 4);
    add_number(file, (guint32)image->Bands, 2);
    g_byte_array_append(file, (guint8[]){depth - 1, 7, 0, 0}, 4);
    end_box(file, inner);
    guint8 colour[7] = {records->profile ? RESTRICTED_ICC : ENUMERATED,
                        [6] = colours == 1 ? STELE_JP2_GREY : STELE_JP2_SRGB};
    add_box(file, "colr", colour, records->profile ? 3 : 7, records->profile);
    if (image->Bands > colours) add_channels(file, (guint32)colours);
    if (records->across) add_resolution(file, records);
    end_box(file, outer);
}

GByteArray *stele_jp2_boxes_write(const stele_records *records, const VipsImage *image, int depth)
{
    GByteArray *file = g_byte_array_new();
    add_box(file, "jP  ", "\r\n\x87\n", 4, NULL);
    add_box(file, "ftyp", "jp2 \0\0\0\0jp2 ", 12, NULL);
    add_header(file, records, image, depth);
    g_autoptr(GBytes) exif = stele_records_exif(records);
    if (exif) add_box(file, "uuid", exif_uuid, UUID_SIZE, exif);
    if (records->iptc) add_box(file, "uuid", iptc_uuid, UUID_SIZE, records->iptc);
    if (records->xmp) add_box(file, "uuid", xmp_uuid, UUID_SIZE, records->xmp);
    for (guint i = 0; records->native && i < records->native->len; i++) {
        const GByteArray *box = records->native->pdata[i];
        add_box(file, (const char *)box->data, box->data + 4, box->len - 4, NULL);
    }
    begin_box(file, "jp2c");
    return file;
}
