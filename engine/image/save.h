/* Writing a picture without loss. The same picture always gives the same bytes. */
#ifndef STELE_ENGINE_IMAGE_SAVE_H
#define STELE_ENGINE_IMAGE_SAVE_H

#include "engine/image/picture.h"
#include "engine/staged.h"

/* Settles *format, one of STELE_FORMAT_* or unset, and refuses if that cannot hold the picture's
 * colours. Needs only the header. */
stele_status stele_save_choose(int *format, const stele_picture *picture, stele_error *err);

/* Whether the picture has EXIF, IPTC or XMP records or smaller copies, which are not written. */
bool stele_save_drops_records(const stele_picture *picture);

/* Writes grey or RGB of 8 or 16 bits, with or without alpha. The file gets the colour profile and
 * resolution of `like`, unless that is NULL. */
stele_status stele_save_png(const stele_staged *file, VipsImage *image, const stele_picture *like,
                            const stele_watch *watch, stele_error *err);

/* As above, with the image's own profile and resolution. */
stele_status stele_save_tiff(const stele_staged *file, VipsImage *image, const stele_watch *watch,
                             stele_error *err);

#endif
