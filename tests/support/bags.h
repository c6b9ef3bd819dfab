/* Zipped BagIt bags, unpacked and checked. All of it is valid until the test ends. */
#ifndef STELE_TESTS_SUPPORT_BAGS_H
#define STELE_TESTS_SUPPORT_BAGS_H

#include <glib.h>

/* Each file's GString by its path in the bag. Asserts the manifests and the payload's size. */
GHashTable *unpack_valid_bag(const void *zip, size_t size);

/* Asserts that it is there. */
const char *bagged(GHashTable *bag, const char *path);

#endif
