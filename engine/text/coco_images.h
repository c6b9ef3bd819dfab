/* Which of a COCO file's images is which of the pictures given. */
#ifndef STELE_ENGINE_TEXT_COCO_IMAGES_H
#define STELE_ENGINE_TEXT_COCO_IMAGES_H

#include <jansson.h>

#include "engine/text/coco.h"

/* found[i] is the member of `images` that describes pictures[i], borrowed, or NULL. */
stele_status stele_coco_match_images(const json_t **found, const stele_coco_picture *pictures,
                                     int count, const json_t *images, const char *input,
                                     stele_error *err);

#endif
