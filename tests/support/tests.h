/* Registration: a file of tests joins its program just by being linked. */
#ifndef STELE_TESTS_SUPPORT_TESTS_H
#define STELE_TESTS_SUPPORT_TESTS_H

#include <check.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* The end of a loop whose every row restores or aligns a whole picture. Sanitizers make those ten
 * times as slow, so under them the first row stands for the rest. */
#ifdef __SANITIZE_ADDRESS__
#define SLOW(rows) 1
#else
#define SLOW(rows) (rows)
#endif

void tests_register(const char *name, void (*fill)(TCase *));

/* TESTS(options) { tcase_add_test(tests, ...); }   Run one alone with CK_RUN_CASE=options. */
#define TESTS(name)                                                                                \
    static void fill_##name(TCase *tests);                                                         \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        tests_register(#name, fill_##name);                                                        \
    }                                                                                              \
    static void fill_##name(TCase *tests)

#endif
