/* The CPU back end's table, and its memory. */
#include <stdio.h>
#include <stdlib.h>

#include "kernels/cpu/cpu.h"
#include "kernels/pages.h"

const float stele_cpu_zeros[STELE_CPU_MOST_CHANNELS];

static void allocate(stele_backend *backend, void **out, size_t bytes)
{
    void *memory = stele_pages_allocate(bytes + 1);
    stele_backend_has(backend, memory);
    if (memory) *out = memory;
}

static void release(stele_backend *, void *memory)
{
    free(memory);
}

char *stele_cpu_scratch(stele_cpu *cpu, size_t bytes)
{
    if (bytes <= cpu->scratch_size) return cpu->scratch;
    void *larger = NULL;
    allocate(&cpu->base, &larger, bytes);
    if (!larger) return NULL;
    free(cpu->scratch);
    cpu->scratch_size = bytes;
    return cpu->scratch = larger;
}

static void clear(stele_backend *, void *memory, size_t bytes)
{
    memset(memory, 0, bytes);
}

static void copy(stele_backend *, void *to, const void *from, size_t bytes)
{
    memcpy(to, from, bytes);
}

/* Every operation already uses every core. */
static void lane(stele_backend *, stele_device_lane)
{
}

static void repeat(stele_backend *, stele_recording **, void (*work)(void *), void *context)
{
    work(context);
}

static void recording_close(stele_backend *, stele_recording *)
{
}

static void close_cpu(stele_backend *backend)
{
    stele_cpu *cpu = (stele_cpu *)backend;
    stele_onednn_close(cpu->onednn);
    free(cpu->scratch);
    free(cpu);
}

static const stele_backend_ops ops = {
    .allocate = allocate,
    .allocate_shared = allocate,
    .filter_open = stele_cpu_filter_open,
    .plan_open = stele_cpu_plan_open,
    .release = release,
    .release_shared = release,
    .filter_close = stele_cpu_filter_close,
    .plan_close = stele_cpu_plan_close,
    .recording_close = recording_close,
    .close = close_cpu,
    .clear = clear,
    .upload = copy,
    .download = copy,
    .convolve = stele_cpu_convolve,
    .mix = stele_cpu_mix,
    .gram = stele_cpu_gram,
    .multiply = stele_cpu_multiply,
    .match = stele_cpu_match,
    .search_step = stele_cpu_search_step,
    .search_measure = stele_cpu_search_measure,
    .dense_plan = stele_cpu_dense_plan,
    .dense = stele_cpu_dense,
    .rowwise = stele_cpu_rowwise,
    .lane = lane,
    .repeat = repeat,
};

stele_backend *stele_cpu_open(char reason[STELE_REASON_SIZE])
{
    stele_cpu *cpu = calloc(1, sizeof *cpu);
    if (!cpu) {
        snprintf(reason, STELE_REASON_SIZE, "out of memory");
        return NULL;
    }
    stele_backend *backend = &cpu->base;
    backend->ops = &ops;
    backend->part_positions = 256;
    backend->device.kind = "cpu";
    cpu->threads = omp_get_max_threads();
    snprintf(backend->device.model, sizeof backend->device.model, "%d thread%s", cpu->threads,
             cpu->threads == 1 ? "" : "s");
    cpu->has_avx512 = stele_onednn_has_avx512();
    cpu->onednn = stele_onednn_open(backend, cpu->threads);
    if (!backend->fault) return backend;
    snprintf(reason, STELE_REASON_SIZE, "%s", backend->reason);
    close_cpu(backend);
    return NULL;
}
