/* Marks a function whose loops should use the widest vectors, in one portable build. */
#ifndef STELE_KERNELS_VECTORISED_H
#define STELE_KERNELS_VECTORISED_H

#if defined(__x86_64__) && !defined(__clang__)
#define STELE_VECTORISED                                                                           \
    __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define STELE_VECTORISED
#endif

/* For the few products that are most of a job's arithmetic. Checked value by value, they would make
 * the tests five times as slow under sanitizers; their callers are still checked. */
#define STELE_INNER_PRODUCT STELE_VECTORISED STELE_UNCHECKED

/* For what is inlined into those, whose arrays GCC would otherwise leave poisoned on the stack. */
#define STELE_UNCHECKED __attribute__((no_sanitize("address", "undefined")))

#endif
