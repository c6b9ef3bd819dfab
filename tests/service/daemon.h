/* The real `stele serve`, on a port and a data folder of the test's own. */
#ifndef STELE_TESTS_SERVICE_DAEMON_H
#define STELE_TESTS_SERVICE_DAEMON_H

#include <glib.h>
#include <sys/resource.h>

#include "kernels/region.h"
#include "tests/service/client.h"
#include "tests/service/process.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

/* The fields of a quick job, and of one that outlasts any test. */
#define STONE "image=@image.png", "mask=@mask.png"
#define QUICK "iterations=3", "layer_weights=equal", "letter_height=24"
#define ENDLESS                                                                                    \
    "image=@large.png", "mask=@large-mask.png", "exemplar=@other.png", "method=mesa-paper",        \
        "layer_weights=equal", "precision=fp32", "init=noise", "iterations=100000", "tolerance=0"

extern const stele_box stone_damage; /* What mask.png covers. */

/* Fixtures: pictures, seeded weights and a ready daemon; then a stop, which must be clean. */
void set_up_service(void);
void tear_down_service(void);

/* Returns once the daemon listens. */
void start_daemon(void);
const char *start_daemon_at(const char *address); /* Gives what it printed. */

/* Sends the signal, and waits for the daemon's end. */
void stop_daemon(int signal);

void restart_with(const char *variable, const char *value);

/* Its writes past this offset in any file fail, as on a full disk. Its log starts afresh. */
void limit_daemons_files(rlim_t bytes);

/* The process id of the daemon's latest worker, once one other than `old` is ready. */
int await_worker(int old);

/* Queues a job, and returns its path. */
const char *submit(const char *const *form);

/* The job, once it has this status. Fails if it ends with another. */
json_t *await_status(const char *job, const char *status);

reply output_of(const char *job, const char *name);

/* The path of the job that a waiting request made. */
const char *job_of(reply restored);

/* Of a file in the scratch folder. */
const char *base64_of(const char *name);

/* Runs a quick job, which must succeed. */
reply restore_stone(void);

#endif
