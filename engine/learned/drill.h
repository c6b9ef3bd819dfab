/* Teaching a network to mend patches, and having it mend a plate. */
#ifndef STELE_ENGINE_LEARNED_DRILL_H
#define STELE_ENGINE_LEARNED_DRILL_H

#include "engine/learned/lessons.h"
#include "engine/learned/pupil.h"

typedef struct stele_drill stele_drill;

/* One that does not `teach` only takes the loss. `backbone` is needed for a perceptual one. Borrows
 * the pupil. On success the caller owns *out; on failure it is NULL. */
stele_status stele_drill_open(stele_drill **out, const stele_pupil *pupil,
                              const stele_backbone *backbone, bool teach, stele_error *err);

/* Accepts NULL. */
void stele_drill_close(stele_drill *drill);

/* The loss on the lessons' batch of this number; then, if `learn`, a step that lowers it. That of a
 * GAN leaves out the critic's opinion, which changes as the critic learns. */
stele_status stele_drill_step(float *loss, stele_drill *drill, const stele_lessons *lessons,
                              int number, bool learn, stele_error *err);

/* Writes the network's version of the plate's damage into three planes of its size. */
stele_status stele_pupil_mend(stele_plane colour[3], const stele_pupil *pupil,
                              const stele_plate *plate, const stele_watch *watch, stele_error *err);

#endif
