/* All that a file says besides its samples, in a form that any other format can take. */
#ifndef STELE_ENGINE_FORMATS_RECORDS_H
#define STELE_ENGINE_FORMATS_RECORDS_H

#include <sys/types.h>

#include "engine/formats/tags.h"
#include "engine/image/handle.h"

enum { STELE_LARGEST_RECORD = 16 << 20 };

/* What a file may have that a result does not. */
typedef enum {
    STELE_OMITS_COPIES = 1 << 0,
    STELE_OMITS_PALETTE = 1 << 1,
    STELE_OMITS_MAKER_NOTES = 1 << 2,
    STELE_OMITS_PHOTOSHOP = 1 << 3,
    STELE_OMITS_TAGS = 1 << 4,
    STELE_OMITS_XMP = 1 << 5,
    STELE_OMITS_TEXT = 1 << 6,
} stele_omission;

/* All zero says nothing. */
typedef struct stele_records {
    int depth;           /* Bits in a sample; they are scaled to 8 or 16 in memory. */
    bool premultiplied;  /* Its colours are stored times its alpha. */
    double across, down; /* Pixels to the inch, or 0. */
    bool metric;         /* The file gave them by the centimetre. */
    GBytes *profile, *xmp, *iptc;
    stele_tags tags;

    /* Chunks or boxes that only the same format can hold: four letters, and then the content. */
    GPtrArray *native;
    bool native_words, native_colours; /* Whether they say what the fields above do not. */

    unsigned omitted; /* Of stele_omission. */
    bool several;     /* It has other pages or frames. */
    bool seekable;    /* Any box of it can be read, without decoding the rest. */
} stele_records;

/* Takes from libvips whatever the format's own reader has not found. */
void stele_records_complete(stele_records *records, VipsImage *image);

/* Each takes its record with or without the wrapping that JPEG and Photoshop give it. */
void stele_records_add_exif(stele_records *records, const void *bytes, size_t size);
void stele_records_add_iptc(stele_records *records, const void *bytes, size_t size);

void stele_records_add_native(stele_records *records, const char *name, GBytes *content);

/* The caller owns each of these. NULL where there is nothing to say, or nothing to read. */
GBytes *stele_records_exif(const stele_records *records);
GBytes *stele_record_read(int fd, off_t offset, size_t size);

/* What a result lacks, in words. The caller frees it. NULL if it lacks nothing. */
char *stele_records_omissions(const stele_records *records);

void stele_records_release(stele_records *records);

/* A big-endian number, as PNG, JPEG 2000 and Photoshop write them. */
static inline guint64 stele_big_endian(const void *bytes, int size)
{
    guint64 number = 0;
    for (int i = 0; i < size; i++)
        number = number << 8 | ((const guint8 *)bytes)[i];
    return number;
}

#endif
