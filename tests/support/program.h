/* Running the programs that were built beside the tests. */
#ifndef STELE_TESTS_SUPPORT_PROGRAM_H
#define STELE_TESTS_SUPPORT_PROGRAM_H

/* The absolute path of a file in the build folder, such as "stele". Valid until the test ends. */
const char *built_path(const char *name);

typedef struct {
    int status;            /* The exit status, or 128 and the signal's number. */
    const char *out, *err; /* Valid until the test ends. */
} program_result;

/* Runs argv, which ends with NULL, in the test's environment, and waits for it.
 * A sanitizer's report on its standard error fails the test. */
program_result run_program(const char *const *argv);

/* RUN_STELE("models", "list") */
#define RUN_STELE(...) run_program((const char *[]){built_path("stele"), __VA_ARGS__, NULL})

#endif
