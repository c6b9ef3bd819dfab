/* Samples as files hold them: of any depth, and in strips. */
#ifndef STELE_ENGINE_FORMATS_SAMPLES_H
#define STELE_ENGINE_FORMATS_SAMPLES_H

#include <stdbool.h>
#include <vips/vips.h>

/* From one depth to another. Deepening and coming back gives the same sample. */
static inline unsigned stele_sample_rescale(unsigned sample, int from, int to)
{
    unsigned old_full = (1U << from) - 1, new_full = (1U << to) - 1;
    return from == to ? sample : (sample * new_full + old_full / 2) / old_full;
}

static inline size_t stele_row_size(const VipsImage *image, int depth)
{
    return ((size_t)image->Xsize * (size_t)image->Bands * (size_t)depth + 7) / 8;
}

/* A row at `depth` bits a sample, high bits first: `samples` if they are so already, else `room`,
 * which holds stele_row_size. */
const void *stele_row_pack(const VipsImage *image, const void *samples, int depth, guint8 *room);

typedef struct {
    int width, height, bands, depth;
    int colours;    /* 1, 3 or 4; 0 for a colour space that Stele does not take. */
    int strip_rows; /* How many are decoded at once. */
    /* Fills `rows` rows of 8 or 16 bits a sample. false, with libvips's error set, on failure. */
    bool (*decode)(void *context, int top, int rows, void *samples);
    void *context;
    GDestroyNotify release; /* Called on the context when the image goes, or cannot be made. */
} stele_strips;

/* The caller owns the result, which is to be read from top to bottom. NULL on failure. */
VipsImage *stele_strips_image(stele_strips strips);

#endif
