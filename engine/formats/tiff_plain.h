/* Most masters are uncompressed rows, which can be read where they lie with no decoded copy. */
#ifndef STELE_ENGINE_FORMATS_TIFF_PLAIN_H
#define STELE_ENGINE_FORMATS_TIFF_PLAIN_H

#include <vips/vips.h>

#include "engine/formats/tags.h"

/* An image like `decoded`, of which any box can be read. The caller owns it. NULL unless the file
 * holds just those samples, all there and in one piece. */
VipsImage *stele_tiff_plain(const VipsImage *decoded, const stele_tags *tags, int fd);

#endif
