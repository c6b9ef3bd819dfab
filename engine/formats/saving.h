/* Writing a picture to a file: what all the formats' savers share. */
#ifndef STELE_ENGINE_FORMATS_SAVING_H
#define STELE_ENGINE_FORMATS_SAVING_H

#include "engine/formats/formats.h"
#include "engine/formats/records.h"
#include "engine/hash.h"
#include "engine/image/rows.h"
#include "engine/staged.h"

/* Borrows what it points to. */
typedef struct stele_saving {
    const stele_staged *file;
    VipsImage *image;
    const stele_records *records;
    const stele_watch *watch;

    /* These are stele_save's own. The hash is NULL, or of the file's first `hashed` bytes. */
    stele_hash *hash;
    off_t hashed;
    GMutex hashing;
} stele_saving;

/* Writes the file, and gives its hash unless `sha256` is NULL. */
stele_status stele_save(stele_saving to, const stele_format *format, char *sha256,
                        stele_error *err);

/* Bits in a sample of the file. */
static inline int stele_saving_depth(const stele_saving *to)
{
    return to->records->depth ? to->records->depth : 8 * (int)VIPS_IMAGE_SIZEOF_ELEMENT(to->image);
}

/* Bytes in a row of such samples. */
static inline size_t stele_saving_row_size(const stele_saving *to)
{
    return (VIPS_IMAGE_N_ELEMENTS(to->image) * (size_t)stele_saving_depth(to) + 7) / 8;
}

/* Gets the strip's rows, and may change them. Samples of 16 bits are in this machine's byte order,
 * and others are packed with high bits first. It is called from several threads at once, and
 * awaits its turn before it appends to the file. */
typedef stele_status stele_strip_writer(void *context, stele_strip strip, guint8 *rows,
                                        stele_error *err);

/* Passes the whole image to `write`, in strips of `rows`. What is in the file by then is hashed
 * meanwhile, and so must be final. */
stele_status stele_saving_strips(stele_saving *to, int rows, stele_strip_writer *write,
                                 void *context, stele_error *err);

#endif
