/* What a job needs of its worker, as words that each end in a space: "device:cuda ",
 * "backbone:vgg19 ", "model:NAME ". Jobs with the same needs wait in one line. */
#ifndef STELE_SERVER_JOBS_NEEDS_H
#define STELE_SERVER_JOBS_NEEDS_H

#include "server/jobs/queue.h"

/* For g_free. */
char *stele_needs_of(const stele_new_job *new_job);

/* Whether a worker on this machine has them all. */
bool stele_needs_are_met(const char *needs, bool has_gpu);

/* Tells the other daemons, in the table `means`, which backbones this machine has. */
void stele_backbones_announce(stele_queue *queue);

/* The best backbone of the workers last heard from, or NULL if none ever was. *name is static. */
stele_status stele_backbones_best_announced(stele_queue *queue, const char **name,
                                            stele_error *err);

#endif
