/* The file formats, each a row of the table in formats.c. A file's is judged by its first bytes,
 * and never by its name. */
#ifndef STELE_ENGINE_FORMATS_FORMATS_H
#define STELE_ENGINE_FORMATS_FORMATS_H

#include "engine/error.h"
#include "engine/image/handle.h"
#include "kernels/region.h"

struct stele_records;
struct stele_saving;

/* Reads the header and fills the records, which the caller always releases. The caller owns the
 * image, which decodes from top to bottom and needs `fd` no longer. NULL, with libvips's error
 * set, if the file is broken. */
typedef VipsImage *stele_loader(int fd, struct stele_records *records);

/* Writes grey, RGB or CMYK, with or without alpha, and loses nothing. The same picture and records
 * always give the same bytes. */
typedef stele_status stele_saver(struct stele_saving *to, stele_error *err);

/* A box of an image from the format's loader, halved up to `halvings` times, for which only so much
 * is decoded. The caller owns it. NULL once the image is no longer the loader's own. */
typedef VipsImage *stele_narrower(VipsImage *image, stele_box box, int halvings);

stele_loader stele_load_png, stele_load_jpeg, stele_load_tiff, stele_load_jp2;
stele_saver stele_save_png, stele_save_tiff, stele_save_jp2;
stele_narrower stele_narrow_jp2;

typedef struct {
    size_t offset, size;
    const char *bytes;
} stele_signature;

/* Each list ends with NULL. */
typedef struct {
    const char *name, *media_type;
    const char *extensions[5]; /* The usual one first. */
    const char *variants[5];   /* Extensions that promise something else than `save` writes. */
    const stele_signature *signatures[5];
    stele_loader *load;
    stele_narrower *narrow; /* NULL where a part takes as long to decode as the whole. */
    stele_saver *save;      /* NULL for one that is only read. */
    bool lossy;             /* Whether its files may be. Ours never are. */
    bool holds_cmyk;
} stele_format;

/* The format that a choice of the option `format` names, and the choice's word, which is the
 * subtype of its media type. Both are NULL just past the last. */
const stele_format *stele_format_written(int choice);
const char *stele_format_choice(int choice);

typedef enum {
    STELE_NAMES_NO_PICTURE,
    STELE_NAMES_UNREAD, /* A picture of another format, such as HEIF. */
    STELE_NAMES_READ,
    STELE_NAMES_WRITTEN /* And read too. */
} stele_naming;

/* What a path's extension promises. Only a written format sets *choice. Either may be NULL. */
stele_naming stele_format_naming(const char *path, int *choice);

typedef enum {
    STELE_READ_NAMES,
    STELE_WRITTEN_EXTENSIONS,
    STELE_WRITTEN_TYPES
} stele_format_listing;

/* Such as ".png, .tif or .jp2", for a message. The caller frees it with g_free. */
char *stele_formats_list(stele_format_listing listing);

/* *format is static. A refusal begins with `label`, says what the file is, and blames `input`. */
stele_status stele_format_sniff(const stele_format **format, int fd, const char *input,
                                const char *label, stele_error *err);

#endif
