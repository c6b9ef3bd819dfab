/* Whether faint letters survive under the mask, place by place. */
#ifndef STELE_ENGINE_FILL_TRACES_H
#define STELE_ENGINE_FILL_TRACES_H

#include "engine/fill/hand.h"

/* `sound` and `damaged` are the picture outside its mask and under it. *out has their size, and is
 * 1 where the latter holds traces, else 0. Always release *out. */
stele_status stele_traces_find(stele_plane *out, const stele_hand *hand, const stele_sketch *sound,
                               const stele_sketch *damaged, const stele_watch *watch,
                               stele_error *err);

#endif
