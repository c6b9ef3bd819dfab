/* A real PostgreSQL and a real S3 server (SeaweedFS's `weed`, from PATH), on loopback. They die
 * with the process that starts them. */
#ifndef STELE_TESTS_QUEUE_SERVERS_H
#define STELE_TESTS_QUEUE_SERVERS_H

/* An unchecked fixture, so that all of a case's tests share them. It sets the AWS_* variables. */
void start_servers(void);
void stop_servers(void);

bool servers_are_running(void);

/* As after a crash. The new ones end with the calling test, so it must be its case's last. */
void restart_servers(void);

/* Sends SIGSTOP or SIGCONT to all of PostgreSQL's processes. */
void signal_postgres(int signal);

/* URLs of an empty database and an empty store. Valid until the test ends. */
const char *new_database(void);
const char *new_store(void);

int count_objects(const char *store);

#endif
