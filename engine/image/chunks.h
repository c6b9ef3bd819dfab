/* What a PNG says of its colours and pixel size, which libvips does not pass on whole. */
#ifndef STELE_ENGINE_IMAGE_CHUNKS_H
#define STELE_ENGINE_IMAGE_CHUNKS_H

#include <glib.h>
#include <stdbool.h>

enum { STELE_ICCP, STELE_SRGB, STELE_GAMA, STELE_CHRM, STELE_CICP, STELE_PHYS, STELE_CHUNKS };

extern const char *const stele_chunk_names[STELE_CHUNKS];

/* All zero for a file that is no PNG. */
typedef struct {
    GBytes *kept[STELE_CHUNKS]; /* NULL where the file has none. */
    bool animated;
} stele_chunks;

/* Stops quietly where the file is broken, since the decoder will say so. */
void stele_chunks_read(stele_chunks *chunks, int fd);

/* Whether they describe no colours but sRGB's, which a file without them is taken to have. */
bool stele_chunks_mean_srgb(const stele_chunks *chunks);

void stele_chunks_release(stele_chunks *chunks);

#endif
