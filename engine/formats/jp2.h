/* JPEG 2000, through OpenJPEG: libvips fails on tiles in several parts, and loses every record. */
#ifndef STELE_ENGINE_FORMATS_JP2_H
#define STELE_ENGINE_FORMATS_JP2_H

#include "engine/formats/records.h"

/* The colour spaces that a file can name by number. */
enum { STELE_JP2_CMYK = 12, STELE_JP2_SRGB = 16, STELE_JP2_GREY = 17, STELE_JP2_SYCC = 18 };

/* What the boxes around the codestream say of it; 0 where they do not. */
typedef struct {
    int space;
    int palette_bands, palette_depth;
    bool cut_short;
} stele_jp2_header;

/* Stops quietly where the file is broken, since the decoder will say so. */
stele_jp2_header stele_jp2_boxes_read(stele_records *records, int fd);

/* All that comes before the codestream. The caller owns it. Its last box runs to the file's end. */
GByteArray *stele_jp2_boxes_write(const stele_records *records, const VipsImage *image, int depth);

#endif
