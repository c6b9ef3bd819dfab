/* libvips decodes a JPEG, and passes on all its records but the comment. */
#include "engine/formats/formats.h"

#include <string.h>
#include <tiff.h>
#include <unistd.h>

#include "engine/formats/records.h"
#include "engine/image/library.h"

enum { MARKER = 0xFF, COMMENT = 0xFE, START_OF_SCAN = 0xDA, MOST_SEGMENTS = 1000 };

/* It serves as the description, unless there is one. */
static void take_comment(stele_records *records, GBytes *comment)
{
    g_autofree char *text = g_strndup(g_bytes_get_data(comment, NULL), g_bytes_get_size(comment));
    if (stele_tags_find(&records->tags, TIFFTAG_IMAGEDESCRIPTION))
        records->omitted |= STELE_OMITS_TEXT;
    else
        stele_tags_set(&records->tags, TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, strlen(text) + 1,
                       text);
}

VipsImage *stele_load_jpeg(int fd, stele_records *records)
{
    VipsImage *image = stele_vips_load("jpegload_source", fd);
    if (!image) return NULL;
    stele_records_complete(records, image);
    guint8 head[4];
    off_t at = 2;
    for (int i = 0; i < MOST_SEGMENTS && pread(fd, head, sizeof head, at) == sizeof head &&
                    head[0] == MARKER && head[1] != START_OF_SCAN;
         i++) {
        size_t size = stele_big_endian(head + 2, 2); /* It counts its own two bytes. */
        g_autoptr(GBytes) comment =
            head[1] == COMMENT ? stele_record_read(fd, at + 4, size - 2) : NULL;
        if (comment) take_comment(records, comment);
        at += 2 + (off_t)size;
    }
    return image;
}
