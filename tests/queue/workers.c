/* The pool and its workers, without a daemon around them. */
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "server/worker/confinement.h"
#include "server/worker/pool.h"
#include "server/worker/worker.h"
#include "tests/queue/fixture.h"
#include "tests/support/program.h"
#include "tests/support/weights.h"

static stele_pool *start_pool(stele_pool_settings wanted)
{
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    use_seeded_models("vgg16");
    wanted.queue = queue;
    wanted.folder = &folder;
    wanted.program = built_path("stele");
    return stele_pool_start(wanted);
}

START_TEST(the_cpu_takes_over_from_gpus_that_do_not_work)
{
    stele_pool *pool = start_pool((stele_pool_settings){.gpus = 2});
    const stele_options options = {.device = STELE_DEVICE_CUDA};
    AWAIT(!stele_pool_check_ready(pool, &err));
    ck_assert_int_eq(stele_pool_choose_needs(pool, &options, &(stele_new_job){0}, &err),
                     STELE_ERR_OPTION);
    stele_pool_stop(pool);
    stele_pool_free(pool);
}
END_TEST

static void note_end(void *status, json_t *, const char *, const stele_error *failure)
{
    *(atomic_int *)status = failure ? (int)failure->status : -1;
}

START_TEST(a_pool_that_takes_no_jobs_still_ends_every_errand)
{
    stele_job job = add((stele_new_job){.kind = STELE_KIND_ALIGN}, 'a');
    stele_pool *pool = start_pool((stele_pool_settings){.takes_no_jobs = true});
    atomic_int ends[2] = {0};
    json_auto_t *task = json_pack("{s:s}", "kind", "unheard-of");
    ASSERT_OK(stele_pool_run_errand(pool, json_copy(task), note_end, &ends[0], &err));
    AWAIT(ends[0]);
    ck_assert_int_eq(ends[0], STELE_ERR_UNSUPPORTED);
    ASSERT_OK(stele_pool_run_errand(pool, json_copy(task), note_end, &ends[1], &err));
    stele_pool_stop(pool);
    ck_assert_int_ne(ends[1], 0);
    ck_assert_int_eq(stele_pool_run_errand(pool, json_copy(task), note_end, NULL, &err),
                     STELE_ERR_UNAVAILABLE);
    ck_assert_int_eq(find(job.id).attempts, 0);
    stele_pool_free(pool);
}
END_TEST

START_TEST(a_later_releases_input_is_not_ignored)
{
    json_auto_t *task =
        json_pack("{s:s, s:s, s:s, s:s, s:[{s:s, s:s}]}", "kind", "restore", "backbone", "",
                  "blobs", "in", "staging", "out", "files", "role", "unheard_of", "hash", "0");
    ck_assert_int_eq(stele_task_run(&(json_t *){NULL}, NULL, task, NULL, &err),
                     STELE_ERR_UNSUPPORTED);
}
END_TEST

static const struct {
    const char *path;
    int flags;
    bool is_allowed;
} reaches[] = {
    {"worker/in/file", O_RDONLY, true},  {"worker/in/file", O_WRONLY, false},
    {"worker/out/file", O_WRONLY, true}, {"worker/tmp/file", O_RDWR, true},
    {"models/file", O_RDONLY, true},     {"models/file", O_WRONLY, false},
    {"neighbour/file", O_RDONLY, false}, {"data/blobs/file", O_RDONLY, false},
};

/* Runs in a process of its own, and ends with the number of the first reach that went wrong. */
static int reach_from_confinement(void)
{
    if (stele_confine(scratch_path("worker"), false, &err)) return -1;
    for (int i = 0; i < COUNT(reaches); i++) {
        bool opened = open(scratch_path(reaches[i].path), reaches[i].flags | O_CLOEXEC) >= 0;
        if (opened != (reaches[i].is_allowed || !stele_can_confine())) return i + 1;
    }
    return 0;
}

START_TEST(a_confined_worker_sees_only_its_folder_and_the_models)
{
    close_queue();
    for (int i = 0; i < COUNT(reaches); i++)
        scratch_write(reaches[i].path, "", 0);
    int child = fork(), status = -1;
    if (!child) _exit(reach_from_confinement());
    waitpid(child, &status, 0);
    ck_assert(WIFEXITED(status));
    ck_assert_int_eq(WEXITSTATUS(status), 0);
}
END_TEST

TESTS(workers)
{
    tcase_add_checked_fixture(tests, set_up_queue, close_queue);
    tcase_add_test(tests, the_cpu_takes_over_from_gpus_that_do_not_work);
    tcase_add_test(tests, a_pool_that_takes_no_jobs_still_ends_every_errand);
    tcase_add_test(tests, a_later_releases_input_is_not_ignored);
    tcase_add_test(tests, a_confined_worker_sees_only_its_folder_and_the_models);
}
