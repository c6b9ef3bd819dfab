/* Opening a back end: all that code outside the numerical core needs of kernels/. */
#ifndef STELE_KERNELS_DEVICE_H
#define STELE_KERNELS_DEVICE_H

#include <stddef.h>

typedef struct stele_backend stele_backend;

typedef enum { STELE_F32, STELE_BF16 } stele_type;

typedef struct {
    const char *kind;   /* "cpu" or "cuda". */
    char model[128];    /* Such as "NVIDIA H100 80GB HBM3", or "2 threads". */
    char libraries[96]; /* Such as "oneDNN 2.6.3". */
    stele_type fastest; /* What `precision=auto` means here. */
} stele_device;

enum { STELE_REASON_SIZE = 256 };

/* The caller owns the result. NULL on failure, with the cause in `reason`. */
stele_backend *stele_cpu_open(char reason[STELE_REASON_SIZE]);

/* As above, for the GPU numbered `index`. Loads libstele-cuda.so from the program's own folder. */
stele_backend *stele_cuda_open(int index, char reason[STELE_REASON_SIZE]);

/* 0, with the cause in `reason`, when the module, the driver or a GPU is absent.
 * This starts CUDA in the calling process. */
int stele_cuda_count(char reason[STELE_REASON_SIZE]);

const stele_device *stele_backend_device(const stele_backend *backend);

/* Accepts NULL. Everything made on the back end must have been released. */
void stele_backend_close(stele_backend *backend);

/* Has oneDNN compile its matrix products, which would hold up the first one for 20 ms. Optional,
 * and safe on any thread. */
void stele_cpu_warm_up(void);

#endif
