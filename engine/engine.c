#include "engine/engine.h"

#include <glib.h>
#include <malloc.h>
#include <string.h>

#include "engine/mesa/selfcheck.h"
#include "engine/metrics/trunk.h"
#include "engine/nn/selfcheck.h"

enum { TYPES = STELE_BF16 + 1 };

typedef struct {
    stele_backend *backend;
    stele_vgg *networks[STELE_BACKBONES][TYPES];
    stele_trunk *trunks[STELE_LPIPS_NETWORKS][TYPES]; /* The CPU's alone. */
} processor;

struct stele_engine {
    int gpu_index;
    processor cpu, gpu;
    stele_error gpu_failure; /* Kept, so that a machine without a GPU looks for one only once. */
    bool gpu_has_trained;
    stele_error training_failure; /* Of the GPU's check, which is likewise made once. */
    stele_backbone *backbones[STELE_BACKBONES];
    GThread *loader; /* While there is one, it alone may use `backbones` and `loading`. */
    int loading;
    stele_exemplar_cache exemplars;
};

stele_status stele_engine_open(stele_engine **out, int gpu, stele_error *err)
{
    /* Planes of a few megabytes come and go by the hundred. Mapping each afresh would cost a tenth
     * of a job's time in page faults. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    mallopt(M_TOP_PAD, 64 << 20);
    mallopt(M_ARENA_MAX, 1); /* Else each thread would keep what it has freed from the others. */
    *out = g_try_new0(stele_engine, 1);
    if (!*out) return stele_fail_memory(err);
    (*out)->gpu_index = gpu;
    if (gpu < 0)
        stele_fail(&(*out)->gpu_failure, STELE_ERR_DEVICE, "device", "this worker has no GPU");
    return STELE_OK;
}

static void close_processor(processor *closing)
{
    for (int backbone = 0; backbone < STELE_BACKBONES; backbone++)
        for (int type = 0; type < TYPES; type++)
            stele_vgg_close(closing->networks[backbone][type]);
    for (int network = 0; network < STELE_LPIPS_NETWORKS; network++)
        for (int type = 0; type < TYPES; type++)
            stele_trunk_close(closing->trunks[network][type]);
    stele_backend_close(closing->backend);
    *closing = (processor){0};
}

void stele_engine_recover(stele_engine *engine)
{
    close_processor(&engine->gpu);
    close_processor(&engine->cpu);
}

void stele_engine_close(stele_engine *engine)
{
    if (!engine) return;
    stele_engine_recover(engine);
    for (int backbone = 0; backbone < STELE_BACKBONES; backbone++)
        stele_backbone_close(engine->backbones[backbone]);
    stele_exemplar_cache_clear(&engine->exemplars);
    g_free(engine);
}

stele_exemplar_cache *stele_engine_exemplars(stele_engine *engine)
{
    return &engine->exemplars;
}

static stele_status open_cpu(stele_engine *engine, stele_error *err)
{
    char reason[STELE_REASON_SIZE] = "";
    if (!engine->cpu.backend) engine->cpu.backend = stele_cpu_open(reason);
    if (engine->cpu.backend) return STELE_OK;
    return stele_fail(err, STELE_ERR_DEVICE, "device", "the CPU cannot be used: %s", reason);
}

static stele_status open_gpu(stele_engine *engine)
{
    stele_error *failure = &engine->gpu_failure;
    if (engine->gpu.backend || failure->status) return failure->status;
    char reason[STELE_REASON_SIZE] = "";
    engine->gpu.backend = stele_cuda_open(engine->gpu_index, reason);
    if (!engine->gpu.backend)
        return stele_fail(failure, STELE_ERR_DEVICE, "device", "no GPU can be used: %s", reason);
    if (open_cpu(engine, failure) ||
        stele_selfcheck(engine->gpu.backend, engine->cpu.backend, failure))
        close_processor(&engine->gpu);
    return failure->status;
}

static stele_status open_processor(processor **out, stele_engine *engine, int device,
                                   stele_error *err)
{
    bool on_gpu = device != STELE_DEVICE_CPU && open_gpu(engine) == STELE_OK;
    *out = on_gpu ? &engine->gpu : &engine->cpu;
    if (on_gpu) return STELE_OK;
    if (device != STELE_DEVICE_CUDA) return open_cpu(engine, err);
    *err = engine->gpu_failure;
    return err->status;
}

stele_status stele_engine_backend(stele_backend **out, stele_engine *engine, int device,
                                  stele_error *err)
{
    processor *chosen = NULL;
    stele_status status = open_processor(&chosen, engine, device, err);
    *out = status ? NULL : chosen->backend;
    return status;
}

static stele_type type_for(const stele_backend *backend, const stele_options *options)
{
    return options->precision == STELE_PRECISION_FP32 ? STELE_F32
                                                      : stele_backend_device(backend)->fastest;
}

static stele_status check_gpu_training(stele_engine *engine, stele_error *err)
{
    if (engine->gpu_has_trained) return STELE_OK;
    stele_error *failure = &engine->training_failure;
    if (failure->status != STELE_ERR_DEVICE) {
        engine->gpu_has_trained =
            !stele_training_selfcheck(engine->gpu.backend, engine->cpu.backend, failure);
        if (engine->gpu_has_trained) return STELE_OK;
        close_processor(
            &engine->gpu); /* A fault may have stuck, and MESA may still use it afresh. */
    }
    *err = *failure;
    return err->status;
}

stele_status stele_engine_trainer(stele_backend **backend, stele_type *type, stele_engine *engine,
                                  const stele_options *options, stele_error *err)
{
    stele_status status = stele_engine_backend(backend, engine, options->device, err);
    if (!status && *backend == engine->gpu.backend && (status = check_gpu_training(engine, err))) {
        *backend = NULL;
        if (options->device != STELE_DEVICE_CUDA)
            status = stele_engine_backend(backend, engine, STELE_DEVICE_CPU, err);
    }
    if (!status) *type = type_for(*backend, options);
    return status;
}

static stele_status choose_backbone(int *index, const stele_options *options, stele_error *err)
{
    const char *name = NULL;
    if (stele_backbone_choose(&name, stele_options_backbone(options), err)) return err->status;
    *index = 0;
    while (strcmp(stele_backbone_names[*index], name) != 0)
        ++*index;
    return STELE_OK;
}

static stele_status open_backbone(stele_engine *engine, int index, stele_error *err)
{
    stele_backbone **backbone = &engine->backbones[index];
    return *backbone ? STELE_OK : stele_backbone_open(backbone, stele_backbone_names[index], err);
}

static void *load(void *context)
{
    stele_engine *engine = context;
    open_backbone(engine, engine->loading, &(stele_error){0});
    stele_cpu_warm_up();
    return NULL;
}

void stele_engine_prefetch(stele_engine *engine, const stele_options *options)
{
    if (!choose_backbone(&engine->loading, options, &(stele_error){0}) &&
        !engine->backbones[engine->loading])
        engine->loader = g_thread_try_new("weights", load, engine, NULL);
}

void stele_engine_await(stele_engine *engine)
{
    if (engine->loader) g_thread_join(g_steal_pointer(&engine->loader));
}

stele_status stele_engine_network(stele_network *out, stele_engine *engine,
                                  const stele_options *options, stele_error *err)
{
    int index = 0;
    processor *chosen = NULL;
    stele_engine_await(engine);
    stele_status status = choose_backbone(&index, options, err);
    if (!status) status = open_backbone(engine, index, err);
    if (!status) status = open_processor(&chosen, engine, options->device, err);
    if (status) return status;

    const stele_backbone *backbone = engine->backbones[index];
    const stele_device *device = stele_backend_device(chosen->backend);
    stele_type type = type_for(chosen->backend, options);
    stele_vgg **vgg = &chosen->networks[index][type];
    if (!*vgg) status = stele_vgg_open(vgg, chosen->backend, &backbone->weights, type, err);
    *out = (stele_network){backbone, device, type, *vgg};
    return status;
}

stele_status stele_engine_trunk(const stele_trunk **out, stele_engine *engine, int network,
                                const stele_options *options, stele_error *err)
{
    if (open_cpu(engine, err)) return err->status;
    stele_backend *backend = engine->cpu.backend;
    stele_type type =
        options->precision == STELE_PRECISION_FP32 ? STELE_F32 : backend->device.fastest;
    stele_trunk **trunk = &engine->cpu.trunks[network][type];
    stele_status status = *trunk ? STELE_OK : stele_trunk_open(trunk, network, backend, type, err);
    *out = *trunk;
    return status;
}
