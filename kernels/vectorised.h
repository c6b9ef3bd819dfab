/* Marks a function whose loops should use the widest vectors, in one portable build. */
#ifndef STELE_KERNELS_VECTORISED_H
#define STELE_KERNELS_VECTORISED_H

#if defined(__x86_64__) && !defined(__clang__)
#define STELE_VECTORISED                                                                           \
    __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#define STELE_HAS_WIDE_VECTORS __builtin_cpu_supports("avx512f")
#else
#define STELE_VECTORISED
#define STELE_HAS_WIDE_VECTORS false
#endif

/* For the few products that are most of a job's arithmetic. Checked value by value, they would make
 * the tests five times as slow under sanitizers; their callers are still checked. */
#define STELE_INNER_PRODUCT STELE_VECTORISED STELE_UNCHECKED

/* For what is inlined into those, whose arrays GCC would otherwise leave poisoned on the stack. */
#define STELE_UNCHECKED __attribute__((no_sanitize("address", "undefined")))
#define STELE_INLINED STELE_UNCHECKED __attribute__((always_inline)) static inline

/* Calls an inlined function with its last argument made constant: how many columns to sum at once.
 * The sums must stay in registers, and AVX-512 has room for four times as many as AVX2. */
#define STELE_BY_WIDTH(wide, narrow, function, ...)                                                \
    (STELE_HAS_WIDE_VECTORS ? function(__VA_ARGS__, wide) : function(__VA_ARGS__, narrow))

#endif
