/* What befell the sample: weathered patches where the letters faintly survive, and scratches. */
#ifndef STELE_SAMPLE_DAMAGE_H
#define STELE_SAMPLE_DAMAGE_H

#include "sample/stone.h"

/* Returns the photograph's mask, 1 where the stone was harmed and else 0, for the caller. */
stele_plane stone_damage(stone *slab);

#endif
