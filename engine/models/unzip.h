/* One member of a zip file in memory. */
#ifndef STELE_ENGINE_MODELS_UNZIP_H
#define STELE_ENGINE_MODELS_UNZIP_H

#include <glib.h>

/* The first whose path ends so; the caller owns it. NULL if there is none, if it is broken, or if
 * it holds more than `most` bytes. */
GBytes *stele_unzip(GBytes *zip, const char *ending, size_t most);

#endif
