/* What every libFuzzer target shares. */
#ifndef STELE_TESTS_FUZZ_FUZZ_H
#define STELE_TESTS_FUZZ_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "engine/error.h"
#include "engine/file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

/* A file in memory with these bytes, until the next call. */
static inline stele_file fuzz_file(const uint8_t *data, size_t size)
{
    static int fd = -1;
    static char path[32];
    if (fd < 0) fd = memfd_create("fuzz", MFD_CLOEXEC);
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
    REQUIRE(ftruncate(fd, 0) == 0 && pwrite(fd, data, size, 0) == (ssize_t)size);
    return (stele_file){path, "fuzz"};
}

/* Whether the input was taken. A refusal must say why. */
static inline int fuzz_accepted(stele_status status, const stele_error *err)
{
    REQUIRE(!status || (err->status == status && *err->detail));
    return !status;
}

#endif
