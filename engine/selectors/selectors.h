/* A mask given as shapes: IIIF or Web Annotation JSON, a bare `#xywh=` fragment, or SVG. */
#ifndef STELE_ENGINE_SELECTORS_SELECTORS_H
#define STELE_ENGINE_SELECTORS_SELECTORS_H

#include "engine/error.h"
#include "kernels/region.h"

/* Whether an ordinary file begins as one of these does. path may be NULL. */
bool stele_selectors_sniff(const char *path);

/* The pixels that the shapes cover, on a picture of width by height. A shape that cannot be drawn
 * is an error, which blames `input`. Nothing is fetched. On success the caller owns *out; on
 * failure it is NULL. */
stele_status stele_selectors_draw(stele_region **out, const char *text, const char *input,
                                  int width, int height, stele_error *err);

#endif
