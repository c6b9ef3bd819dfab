/* TIFF's directories of tags, which are also what EXIF is made of. */
#ifndef STELE_ENGINE_FORMATS_TAGS_H
#define STELE_ENGINE_FORMATS_TAGS_H

#include <glib.h>

typedef struct {
    guint16 id, type; /* TIFFTAG_* and TIFF_*, from <tiff.h>. */
    guint32 count;
    void *values; /* In this machine's byte order. */
} stele_tag;

enum { STELE_TAGS_EXIF, STELE_TAGS_GPS, STELE_TAGS_MAIN, STELE_TAG_GROUPS };

/* All zero is empty. */
typedef struct {
    GArray *groups[STELE_TAG_GROUPS]; /* Of stele_tag, in order of id. */
} stele_tags;

/* Adds the first directory of a TIFF or BigTIFF, with its EXIF and GPS directories. Passes over
 * whatever is broken. */
void stele_tags_read(stele_tags *tags, const void *bytes, size_t size);

/* These three work on the main directory. Setting copies the values. */
void stele_tags_set(stele_tags *tags, int id, int type, size_t count, const void *values);
const stele_tag *stele_tags_find(const stele_tags *tags, int id);
int stele_tags_short(const stele_tags *tags, int id, int otherwise);

/* Whether it tells of the photograph, and not of how its file was laid out; and a copy of such. */
bool stele_tag_is_descriptive(const stele_tag *tag, int group);
stele_tags stele_tags_descriptive(const stele_tags *tags);

/* A TIFF's header and directories, in this machine's byte order. NULL if there are no tags. */
GBytes *stele_tags_write(const stele_tags *tags, bool big);

/* Leaves them all zero. */
void stele_tags_release(stele_tags *tags);

#endif
