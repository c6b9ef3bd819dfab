/* What outlives a job: back ends, weights and what is known of exemplars. */
#ifndef STELE_ENGINE_ENGINE_H
#define STELE_ENGINE_ENGINE_H

#include "engine/exemplars.h"
#include "engine/models/models.h"
#include "engine/options.h"

/* Use from one thread at a time. */
typedef struct stele_engine stele_engine;

/* gpu is the index of the GPU to use where options.device allows one, or -1 for none. */
stele_status stele_engine_open(stele_engine **out, int gpu, stele_error *err);

/* Accepts NULL. */
void stele_engine_close(stele_engine *engine);

/* The back end for `device`, one of STELE_DEVICE_*; the engine keeps it. A GPU is checked against
 * the CPU before its first use: one that fails is an error for STELE_DEVICE_CUDA, and is passed
 * over for STELE_DEVICE_AUTO. Jobs call this themselves; call it sooner to learn the answer. */
stele_status stele_engine_backend(stele_backend **out, stele_engine *engine, int device,
                                  stele_error *err);

/* Borrowed from the engine. */
stele_exemplar_cache *stele_engine_exemplars(stele_engine *engine);

/* The back end and type that the options ask for, for the graphs of engine/nn/. As above, with a
 * check of training too. Call it before stele_engine_network: a GPU that fails it is closed. */
stele_status stele_engine_trainer(stele_backend **backend, stele_type *type, stele_engine *engine,
                                  const stele_options *options, stele_error *err);

/* All borrowed from the engine. */
typedef struct {
    const stele_backbone *backbone;
    const stele_device *device;
    stele_type type;
    stele_vgg *vgg;
} stele_network;

/* Starts to read the weights of the options' backbone on another thread, unless it has them. Any
 * failure is left for stele_engine_network to find again. Always await it before the job ends. */
void stele_engine_prefetch(stele_engine *engine, const stele_options *options);
void stele_engine_await(stele_engine *engine);

/* The network that the options' backbone, device and precision ask for. */
stele_status stele_engine_network(stele_network *out, stele_engine *engine,
                                  const stele_options *options, stele_error *err);

/* One of LPIPS's networks, in the options' precision. The engine keeps it. */
struct stele_trunk;
stele_status stele_engine_trunk(const struct stele_trunk **out, stele_engine *engine, int network,
                                const stele_options *options, stele_error *err);

/* Closes the back ends, which STELE_ERR_DEVICE leaves unfit, so that the next job opens fresh ones.
 */
void stele_engine_recover(stele_engine *engine);

#endif
