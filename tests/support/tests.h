/* Registration: a file of tests joins its program just by being linked. */
#ifndef STELE_TESTS_SUPPORT_TESTS_H
#define STELE_TESTS_SUPPORT_TESTS_H

#include <check.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

#ifdef __SANITIZE_ADDRESS__
enum { SANITIZED = 1 };
#else
enum { SANITIZED = 0 };
#endif

/* The end of a loop whose every row restores or aligns a whole picture. Sanitizers make those ten
 * times as slow, so under them the first row stands for the rest. */
#define SLOW(rows) (SANITIZED ? 1 : (rows))

void tests_register(const char *name, const char *file, void (*fill)(TCase *));

/* TESTS(options) { tcase_add_test(tests, ...); }   Run one alone with CK_RUN_CASE=options. */
#define TESTS(name)                                                                                \
    static void fill_##name(TCase *tests);                                                         \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        tests_register(#name, __FILE__, fill_##name);                                              \
    }                                                                                              \
    static void fill_##name(TCase *tests)

#endif
