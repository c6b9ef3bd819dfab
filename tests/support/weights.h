/* Narrow seeded networks, which stand in for trained ones wherever pictures are not judged. */
#ifndef STELE_TESTS_SUPPORT_WEIGHTS_H
#define STELE_TESTS_SUPPORT_WEIGHTS_H

#include "engine/models/features.h"

/* Points STELE_MODELS at an empty scratch folder, and returns that. */
const char *use_empty_models(void);

/* Points STELE_MODELS at that folder, puts "vgg19" or "vgg16" in it, and returns the folder. */
const char *use_seeded_models(const char *name);

/* All five blocks of "vgg19" or "vgg16", 16 to 128 wide. Valid until the test ends. */
stele_features seeded_features(const char *name, uint64_t seed);

#endif
