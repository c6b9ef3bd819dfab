/* A queue of the test's own: on PostgreSQL and S3 while those run, else on SQLite and a folder.
 * Each file in it is one letter. */
#ifndef STELE_TESTS_QUEUE_FIXTURE_H
#define STELE_TESTS_QUEUE_FIXTURE_H

#include "server/jobs/claims.h"
#include "tests/service/client.h"
#include "tests/service/process.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

#define ASSERT_OK(call) ck_assert_msg((call) == STELE_OK, "%s", err.detail)

extern stele_folder folder;
extern stele_queue *queue;
extern stele_queue_settings settings;
extern _Thread_local stele_error err;

void set_up_queue(void);
void close_queue(void);

/* Closes the queue, and opens it with the settings as they now are. */
stele_status reopen_queue(void);

stele_job_file stage(const char *role, char content);

/* Gives the job its options and one input. */
stele_status try_to_add(stele_new_job wanted, char content, stele_job *job);
stele_job add(stele_new_job wanted, char content);

stele_job find(const char *id);

/* Of a restoration, on a CPU. Its id is empty if no job was waiting. */
stele_claim claim(void);

void succeed(stele_claim claimed, char content);
void give_up(stele_claim claimed, stele_strikes strikes);

/* 0 where there is none. */
char input_of(const char *id);
char result_of(const char *id);

int count_blobs(void);

/* Runs one statement, and gives the column `n` of its first row. */
json_int_t run_sql(const char *sql);

/* The tests that every database and store must pass. */
void add_job_tests(TCase *tests);
void add_claim_tests(TCase *tests);
void add_blob_tests(TCase *tests);
void add_holding_tests(TCase *tests);

#endif
