/* Which of a reading's lines goes on which ribbon. */
#ifndef STELE_ENGINE_ALIGN_ORDER_H
#define STELE_ENGINE_ALIGN_ORDER_H

#include "engine/align/path.h"

typedef struct {
    stele_passage text; /* All the passages' signs. */
    const stele_passage *passages;
    int passage_count;
    const stele_ribbon *ribbons; /* Scored, from the top down. */
    int ribbon_count;
    const stele_watch *watch;
} stele_order_task;

/* Sets chosen[ribbon] to its passage, or -1. They keep their order, and either side may have more.
 * One that falls on a ribbon with other writing is chosen too, so that it can be refused. */
stele_status stele_order_choose(int *chosen, const stele_order_task *task, stele_error *err);

#endif
