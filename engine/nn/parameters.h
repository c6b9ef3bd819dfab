/* A network's named arrays on one back end, with Adam's state. Each is made when a graph first asks
 * for it, and any number of graphs may share them. Names and layouts are PyTorch's. */
#ifndef STELE_ENGINE_NN_PARAMETERS_H
#define STELE_ENGINE_NN_PARAMETERS_H

#include <stdint.h>

#include "engine/error.h"
#include "kernels/device.h"

typedef struct stele_parameters stele_parameters;

enum { STELE_ARRAY_NAME_SIZE = 64 };

/* On the host. A filter is [outputs][inputs][rows][columns]. */
typedef struct {
    char name[STELE_ARRAY_NAME_SIZE];
    int rank, shape[4];
    float *values;
} stele_array;

size_t stele_array_count(const stele_array *array);

/* Where trained values come from, such as a checkpoint. `read` fills the values of the array with
 * that name and shape, or fails; STELE_ERR_ABSENT says that there is none of that name. */
typedef struct {
    stele_status (*read)(void *context, const stele_array *array, stele_error *err);
    void *context;
} stele_array_source;

/* Values come from `source`, with Adam's state if it has that, or for NULL are drawn from the seed.
 * On success the caller owns *out; on failure it is NULL. Borrows backend, and the source's context
 * for as long as graphs are being built. */
stele_status stele_parameters_open(stele_parameters **out, stele_backend *backend, uint64_t seed,
                                   const stele_array_source *source, stele_error *err);

/* Accepts NULL. Close its graphs first. */
void stele_parameters_close(stele_parameters *parameters);

/* How many of Adam's steps they have taken, those before a checkpoint included. */
int stele_parameters_steps(const stele_parameters *parameters);

typedef enum {
    STELE_LIST_STATE,     /* The weights and Adam's state: all that is needed to resume exactly. */
    STELE_LIST_GRADIENTS, /* Of the last step, under the weights' names. */
} stele_listing;

/* Copies to the host. On success *out is one allocation for free(), and ends with an array whose
 * values are NULL. */
stele_status stele_parameters_list(stele_array **out, stele_parameters *parameters,
                                   stele_listing listing, stele_error *err);

#endif
