/* Photographs a stone under a raking lamp. */
#ifndef STELE_SAMPLE_CAMERA_H
#define STELE_SAMPLE_CAMERA_H

#include <stdint.h>

#include "sample/stone.h"

/* Rows of 8-bit sRGB, FINENESS times smaller than the stone. For g_free(). */
uint8_t *photograph(const stone *slab);

#endif
