/* A network has learnt only the face, so left to itself it paints face across a backdrop too. */
#ifndef STELE_ENGINE_LEARNED_BACKDROP_H
#define STELE_ENGINE_LEARNED_BACKDROP_H

#include "engine/fill/fill.h"

/* Where narrow damage lies between pixels that are far darker or paler than writing, gives it their
 * colour. Wide damage is lost face wherever it is. false when memory ran out. */
bool stele_backdrop_follow(stele_fill *fill, const stele_field *field);

#endif
