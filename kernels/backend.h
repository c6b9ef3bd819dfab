/* One table of tensor operations, filled by cpu/ and by cuda/.
 *
 * As on a CUDA stream, work may finish after its call returns and the first fault sticks: later
 * operations do nothing, so numerical code checks once. */
#ifndef STELE_KERNELS_BACKEND_H
#define STELE_KERNELS_BACKEND_H

#include "kernels/dense.h"
#include "kernels/index.h"
#include "kernels/rowwise.h"
#include "kernels/tensor.h"

typedef struct stele_filter stele_filter;
typedef struct stele_plan stele_plan;
typedef struct stele_recording stele_recording;

typedef enum {
    STELE_LANE_MAIN, /* Return to the main lane, without waiting for the side. */
    STELE_LANE_SIDE, /* What follows comes after the main lane's work so far, beside its next. */
    STELE_LANE_JOIN, /* The main lane waits for the side. */
} stele_device_lane;

typedef struct {
    /* These leave *out alone on a fault. Shared memory is small, and the host may use it too
     * whenever no work is queued. Neither kind starts zeroed. */
    void (*allocate)(stele_backend *, void **out, size_t bytes);
    void (*allocate_shared)(stele_backend *, void **out, size_t bytes);
    /* weights is on the host, as [outputs][3][3][inputs], and is not kept. */
    void (*filter_open)(stele_backend *, stele_filter **out, stele_filter_shape,
                        const float *weights);
    /* Plans a convolution onto the positions `onto`, which is not empty. Borrows the filter. */
    void (*plan_open)(stele_backend *, stele_plan **out, stele_filter *, stele_layout from,
                      const stele_region *onto);

    /* These accept NULL, and work after a fault too. */
    void (*release)(stele_backend *, void *);
    void (*release_shared)(stele_backend *, void *);
    void (*filter_close)(stele_backend *, stele_filter *);
    void (*plan_close)(stele_backend *, stele_plan *);
    void (*recording_close)(stele_backend *, stele_recording *);
    void (*close)(stele_backend *);

    void (*clear)(stele_backend *, void *memory, size_t bytes);
    /* The host's memory may be reused on return. */
    void (*upload)(stele_backend *, void *memory, const void *host, size_t bytes);
    /* Waits for queued work. */
    void (*download)(stele_backend *, void *host, const void *memory, size_t bytes);

    void (*convolve)(stele_backend *, const stele_plan *, stele_tensor in, const stele_sink *);
    void (*mix)(stele_backend *, const stele_mix *, const stele_sink *);
    /* sum = scale * transpose(a) b, added to what is there if `accumulate`. */
    void (*gram)(stele_backend *, float *sum, stele_tensor a, stele_tensor b, float scale,
                 bool accumulate);
    /* out = a b, with b square. */
    void (*multiply)(stele_backend *, stele_tensor out, stele_tensor a, stele_tensor b);
    void (*match)(stele_backend *, const stele_match *);
    /* Carries out the orders, and makes the next trial. */
    void (*search_step)(stele_backend *, const stele_search *);
    /* Once the trial's gradient is known: stores its s and y, and takes the dot products. */
    void (*search_measure)(stele_backend *, const stele_search *);

    /* Comes before a convolution's first run, which then allocates nothing. */
    void (*dense_plan)(stele_backend *, size_t *workspace_size, const stele_dense *);
    void (*dense)(stele_backend *, const stele_dense *, const stele_dense_data *);
    /* Call it through STELE_ROWS. */
    void (*rowwise)(stele_backend *, stele_row_operation, int rows, const void *arguments);

    void (*lane)(stele_backend *, stele_device_lane);
    /* Does `work` and waits for it. work must queue the same operations every time, for a back end
     * may record them in *recording, which starts NULL, and replay that instead. */
    void (*repeat)(stele_backend *, stele_recording **recording, void (*work)(void *),
                   void *context);
} stele_backend_ops;

typedef enum { STELE_FAULT_NONE, STELE_FAULT_MEMORY, STELE_FAULT_DEVICE } stele_fault;

/* A back end's own state follows this in a larger struct. */
struct stele_backend {
    const stele_backend_ops *ops;
    stele_device device;
    int part_positions; /* How many a row operation should sum by itself. */
    stele_fault fault;
    char reason[STELE_REASON_SIZE];
};

/* Calls an operation unless a fault has stuck. */
#define STELE_DO(backend, operation, ...)                                                          \
    ((backend)->fault ? (void)0 : (backend)->ops->operation(backend, __VA_ARGS__))

/* Keeps the first fault. */
void stele_backend_fail(stele_backend *backend, stele_fault fault, const char *what,
                        const char *why);

/* Makes a failed host allocation the back end's fault. false after any fault. */
static inline bool stele_backend_has(stele_backend *backend, const void *allocation)
{
    if (!allocation) stele_backend_fail(backend, STELE_FAULT_MEMORY, "host", "out of memory");
    return allocation && !backend->fault;
}

#endif
