/* What the picture shows, weighed with what its reading says. */
#ifndef STELE_ENGINE_DETECT_WEIGHING_H
#define STELE_ENGINE_DETECT_WEIGHING_H

#include "engine/align/alignment.h"
#include "engine/detect/detect.h"
#include "engine/options.h"

/* Both return a shape of the scene's size, as in shapes.h. */

/* All that was detected. */
stele_plane stele_detection_all(const stele_detection *detection);

/* A reading, aligned in the scene's pixels, adds the places of its lost letters and shields its
 * erased and its sound ones. Of the options, mask_from and erasures count. */
stele_plane stele_detection_weigh(const stele_detection *detection, const stele_reading *reading,
                                  const stele_alignment *alignment, const stele_options *options);

#endif
