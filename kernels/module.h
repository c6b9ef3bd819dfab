/* What libstele-cuda.so exports. It is built with the program, so nothing here is a stable ABI. */
#ifndef STELE_KERNELS_MODULE_H
#define STELE_KERNELS_MODULE_H

#include "kernels/device.h"

typedef struct {
    int (*count)(char reason[STELE_REASON_SIZE]);
    stele_backend *(*open)(int index, char reason[STELE_REASON_SIZE]);
} stele_module;

#endif
