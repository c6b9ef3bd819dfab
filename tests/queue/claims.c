/* Which job a worker gets, and how its attempt ends. */
#include <string.h>

#include "server/jobs/needs.h"
#include "tests/queue/fixture.h"
#include "tests/support/weights.h"

static const stele_new_job plain;

START_TEST(only_the_latest_claim_may_finish)
{
    stele_job job = add(plain, 'a');
    stele_claim stale = claim();
    ASSERT_OK(reopen_queue());
    stele_claim current = claim();
    ck_assert(stele_claim_has_lapsed(queue, &stale) && !stele_claim_has_lapsed(queue, &current));
    succeed(stale, 'x');
    give_up(stale, STELE_MAX_STRIKES);
    ck_assert_int_eq(find(job.id).status, STELE_JOB_RUNNING);
    succeed(current, 'y');
    succeed(current, 'z');
    ck_assert_int_eq(result_of(job.id), 'y');
    ck_assert_int_eq(find(job.id).attempts, 2);
    AWAIT(count_blobs() == 2);
}
END_TEST

START_TEST(a_lease_is_renewed_until_its_claim_is_dropped)
{
    settings.lease = 100 * G_TIME_SPAN_MILLISECOND;
    ASSERT_OK(reopen_queue());
    stele_job job = add(plain, 'a');
    stele_claim claimed = claim();
    json_int_t first = run_sql("SELECT started AS n FROM jobs") + settings.lease;
    AWAIT(run_sql("SELECT lease AS n FROM jobs") > first);
    stele_claim_drop(queue, &claimed);
    AWAIT(find(job.id).status == STELE_JOB_ACCEPTED);
    ck_assert_int_eq(run_sql("SELECT strikes AS n FROM jobs"), 0);
}
END_TEST

START_TEST(strikes_add_up_to_quarantine)
{
    stele_job job = add(plain, 'a');
    const stele_strikes strikes[] = {STELE_CRASHED, STELE_BLAMELESS, STELE_SUSPECT, STELE_CRASHED,
                                     STELE_SUSPECT, STELE_BLAMELESS, STELE_SUSPECT};
    for (int i = 0; i < COUNT(strikes); i++) {
        ck_assert_int_eq(find(job.id).status, STELE_JOB_ACCEPTED);
        give_up(claim(), strikes[i]);
    }
    ck_assert_int_eq(find(job.id).status, STELE_JOB_FAILED);
    ck_assert_str_eq(find(job.id).error.detail, "it died");
    ck_assert_str_eq(claim().id, "");
}
END_TEST

START_TEST(a_job_loses_its_place_at_three_strikes)
{
    stele_job first = add(plain, 'a'), second = add(plain, 'b');
    for (int i = 0; i < STELE_CRASHED; i++) {
        stele_claim claimed = claim();
        ck_assert_str_eq(claimed.id, first.id);
        give_up(claimed, STELE_SUSPECT);
    }
    ck_assert_str_eq(claim().id, second.id);
    ck_assert_str_eq(claim().id, first.id);
}
END_TEST

START_TEST(keys_take_turns_and_priority_orders_each_ones_jobs)
{
    static const struct {
        const char *owner;
        int priority;
    } orders[] = {{"a", 9}, {"a", 1}, {"a", 9}, {"a", 10}, {"b", -5}, {"b", 0}, {"c", 0}};
    for (int i = 0; i < COUNT(orders); i++)
        add((stele_new_job){orders[i].owner, .priority = orders[i].priority}, (char)('0' + i));
    for (const char *expected = "3560421"; *expected; expected++) {
        stele_claim claimed = claim();
        ck_assert_int_eq(input_of(claimed.id), *expected);
        if (_i) succeed(claimed, 'x');
    }
}
END_TEST

START_TEST(a_worker_claims_only_what_it_meets_the_needs_of)
{
    stele_job on_gpu = add((stele_new_job){.device = "cuda"}, 'a');
    stele_job deep = add((stele_new_job){.backbone = "vgg19"}, 'a');
    add((stele_new_job){.backbone = "vgg19", .model = "absent"}, 'a');
    add((stele_new_job){.kind = STELE_KIND_ALIGN}, 'a');
    stele_job last = add(plain, 'a');
    ck_assert_str_eq(claim().id, last.id);
    ck_assert_str_eq(claim().id, "");
    use_seeded_models("vgg19");
    ck_assert_str_eq(claim().id, deep.id);

    stele_claim claimed;
    json_auto_t *task = NULL;
    stele_claimant gpu = {1U << STELE_KIND_RESTORE, .has_gpu = true};
    ASSERT_OK(stele_queue_claim(queue, gpu, &claimed, &task, &err));
    ck_assert_str_eq(claimed.id, on_gpu.id);
    ck_assert(!stele_queue_has_waiting(queue, gpu));
}
END_TEST

START_TEST(daemons_learn_which_backbone_the_workers_have)
{
    const char *name = "";
    ASSERT_OK(stele_backbones_best_announced(queue, &name, &err));
    ck_assert_ptr_null(name);
    run_sql("INSERT INTO means VALUES ('vgg19', 1)");
    use_seeded_models("vgg16");
    stele_backbones_announce(queue);
    ASSERT_OK(stele_backbones_best_announced(queue, &name, &err));
    ck_assert_str_eq(name, "vgg16");
}
END_TEST

START_TEST(a_deadline_ends_waiting_and_running_jobs)
{
    stele_job overdue = add((stele_new_job){.deadline = 1}, 'a');
    stele_job running = add((stele_new_job){.deadline = INT64_MAX}, 'b');
    stele_claim claimed = claim();
    ck_assert_str_eq(claimed.id, running.id);
    run_sql("UPDATE jobs SET deadline = 1");
    AWAIT(stele_claim_has_lapsed(queue, &claimed));
    ck_assert_int_eq(find(overdue.id).error.status, STELE_ERR_DEADLINE);
    ck_assert(strstr(find(running.id).error.detail, "running"));
}
END_TEST

void add_claim_tests(TCase *tests)
{
    tcase_add_test(tests, only_the_latest_claim_may_finish);
    tcase_add_test(tests, a_lease_is_renewed_until_its_claim_is_dropped);
    tcase_add_test(tests, strikes_add_up_to_quarantine);
    tcase_add_test(tests, a_job_loses_its_place_at_three_strikes);
    tcase_add_loop_test(tests, keys_take_turns_and_priority_orders_each_ones_jobs, 0, 2);
    tcase_add_test(tests, a_worker_claims_only_what_it_meets_the_needs_of);
    tcase_add_test(tests, daemons_learn_which_backbone_the_workers_have);
    tcase_add_test(tests, a_deadline_ends_waiting_and_running_jobs);
}
