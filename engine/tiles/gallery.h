/* The pictures that were looked at last, each kept as a pyramid under its hash. One thread. */
#ifndef STELE_ENGINE_TILES_GALLERY_H
#define STELE_ENGINE_TILES_GALLERY_H

#include <stdint.h>

#include "engine/file.h"
#include "engine/tiles/view.h"

typedef struct stele_gallery stele_gallery;

/* After each view, pictures go until the rest fit in `most_bytes` of disk, but never the last one
 * shown. The caller owns the result. */
stele_gallery *stele_gallery_new(uint64_t most_bytes);

/* Gives a picture's size as displayed. Only one that is not in the gallery is read from `file`,
 * which may be deleted afterwards; and as yet only its header. */
stele_status stele_gallery_admit(stele_gallery *gallery, const char *hash, const stele_file *file,
                                 int *width, int *height, stele_error *err);

/* Writes a view of the picture last admitted. If that fails, the picture goes. */
stele_status stele_gallery_render(stele_gallery *gallery, const stele_iiif_view *view,
                                  const char *path, stele_error *err);

/* Lets go of the pictures that were not admitted after this time, by stele_now. */
void stele_gallery_forget(stele_gallery *gallery, double time);

/* Accepts NULL. */
void stele_gallery_free(stele_gallery *gallery);

#endif
