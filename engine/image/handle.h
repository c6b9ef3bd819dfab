/* The name of libvips's images alone, for headers that only pass them on: <vips/vips.h> takes
 * longer to read than most of our files take to compile. */
#ifndef STELE_ENGINE_IMAGE_HANDLE_H
#define STELE_ENGINE_IMAGE_HANDLE_H

typedef struct _VipsImage VipsImage; /* NOLINT(clang-diagnostic-reserved-identifier) */

#endif
