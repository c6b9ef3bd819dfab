/* A lettered slab from which a chip has taken RAT of FRATRI, as files for a restoration. */
#ifndef STELE_TESTS_SUPPORT_SLAB_H
#define STELE_TESTS_SUPPORT_SLAB_H

#include "tests/support/restorations.h"

enum { SLAB_LETTER_HEIGHT = 32 };

typedef struct {
    raster truth;
    stele_box chip;
    stele_box lost[3]; /* Where the three letters were. */
    restoration job;   /* By auto, with no reading. */
} slab;

/* Valid until the test ends. */
slab slab_chipped(void);

/* The path of its reading, with `word` in place of FRATRI. */
const char *slab_reading(const char *word);

/* The path of the boxes of its surviving letters. */
const char *slab_boxes(void);

#endif
