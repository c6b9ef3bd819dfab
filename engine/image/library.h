/* Starting libvips, and running its pipelines under a watch. */
#ifndef STELE_ENGINE_IMAGE_LIBRARY_H
#define STELE_ENGINE_IMAGE_LIBRARY_H

#include <vips/vips.h>

#include "engine/watch.h"

/* Cheap after the first call. The process must not fork afterwards, except to exec. */
void stele_vips_start(void);

/* The header, by this loader and no other. The caller owns the result; NULL on failure. */
VipsImage *stele_vips_load(const char *loader, int fd);

typedef struct {
    int width, height, bands;
    VipsBandFormat format;
    VipsInterpretation interpretation;
} stele_vips_form;

/* An image whose pixels `fill` makes as they are read, given `context` as its third argument. The
 * caller owns it; NULL on failure. `release`, which may be NULL, gets the context when the image
 * goes or cannot be made. */
VipsImage *stele_vips_generate(stele_vips_form form, VipsGenerateFn fill, void *context,
                               GDestroyNotify release);

typedef struct {
    const stele_watch *watch;
    const char *stage;
    bool cancelled;
} stele_vips_watch;

/* Tells `watching` of progress while `image` is computed, and stops that when it says so. */
void stele_vips_follow(VipsImage *image, stele_vips_watch *watching);
void stele_vips_unfollow(VipsImage *image, stele_vips_watch *watching);

/* Whether libvips's last failure came from a system call, as on a full disk. */
bool stele_vips_system_failed(void);

/* libvips's words for its last failure, on one line; the caller frees them with g_free. */
char *stele_vips_cause(void);

#endif
