/* A picture from a file: upright, with its samples as the decoder gives them. */
#ifndef STELE_ENGINE_PICTURE_PICTURE_H
#define STELE_ENGINE_PICTURE_PICTURE_H

#include "engine/file.h"
#include "engine/formats/formats.h"
#include "engine/formats/records.h"
#include "engine/image/handle.h"
#include "engine/picture/colour.h"
#include "engine/watch.h"
#include "kernels/region.h"

enum { STELE_LONGEST_SIDE = 100 * 1000 };

typedef struct {
    const char *input; /* Static: "image", "mask" or "exemplar". */
    char label[128];   /* The input and the file's name, with which errors begin. */
    const stele_format *format;
    int width, height; /* As displayed. */
    int colours;       /* 1, 3 or 4 for CMYK. A band after those is alpha. */
    int bands;
    int full;        /* A sample's largest value: 255 or 65535. */
    int orientation; /* EXIF's, in the file: 1 is upright. */
    stele_records records;
    stele_colour_space colour;
    VipsImage *image; /* Its metadata can be read at once, and its pixels after decoding. */
} stele_picture;

/* Reads and checks the header alone. On success the caller owns *out; on failure it is NULL. */
stele_status stele_picture_open(stele_picture **out, const stele_file *file, const char *input,
                                stele_error *err);

/* Before decoding, keeps only a box of the picture, halved up to `halvings` times. false, with
 * nothing changed, unless its format can decode so little for less. */
bool stele_picture_narrow(stele_picture *picture, stele_box box, int halvings);

/* Decodes the whole file once, so that a broken one fails now. A large picture goes to a nameless
 * file in TMPDIR rather than to memory, or is read where it lies. After a failure it can only be
 * closed. */
stele_status stele_picture_decode(stele_picture *picture, const stele_watch *watch,
                                  stele_error *err);

/* From now on a decoded picture reads as sRGB, by its profile; but not if the pixels around
 * `damage` have colours that sRGB lacks. Without damage, which may be NULL, it is only read. */
stele_status stele_picture_manage(stele_picture *picture, const stele_region *damage,
                                  stele_error *err);

/* Makes a decoded picture `scale` times as large. Pixels are worked out as they are read. */
stele_status stele_picture_resample(stele_picture *picture, double scale, stele_error *err);

/* Fills rgb as [y][x][3], from 0 to 1. Grey is repeated and alpha left out. */
stele_status stele_picture_read(const stele_picture *picture, stele_box box, float *rgb,
                                stele_error *err);

/* Fills rgb as [region->area][3]. */
stele_status stele_picture_gather(const stele_picture *picture, const stele_region *region,
                                  float *rgb, stele_error *err);

/* Accepts NULL. */
void stele_picture_close(stele_picture *picture);

#endif
