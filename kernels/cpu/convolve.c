/* Filters and plans: which kernel a convolution gets, and the rows that it reads and writes. */
#include <stdlib.h>

#include "kernels/colour.h"
#include "kernels/cpu/cpu.h"

void stele_cpu_filter_open(stele_backend *backend, stele_filter **out, stele_filter_shape shape,
                           const float *weights)
{
    if (stele_max(shape.inputs, shape.outputs) > STELE_CPU_MOST_CHANNELS) {
        stele_backend_fail(backend, STELE_FAULT_DEVICE, "convolution", "too many channels");
        return;
    }
    stele_filter *filter = calloc(1, sizeof *filter);
    if (stele_backend_has(backend, filter)) {
        filter->shape = shape;
        if (stele_is_colour_filter(shape)) {
            filter->colour_weights = stele_colour_weights(shape, weights);
            stele_backend_has(backend, filter->colour_weights);
        } else {
            stele_cpu_winograd_prepare((stele_cpu *)backend, filter, weights);
        }
    }
    if (backend->fault)
        stele_cpu_filter_close(backend, filter);
    else
        *out = filter;
}

void stele_cpu_filter_close(stele_backend *, stele_filter *filter)
{
    if (!filter) return;
    stele_products_close(filter->winograd);
    free(filter->colour_weights);
    free(filter);
}

void stele_cpu_plan_open(stele_backend *backend, stele_plan **out, stele_filter *filter,
                         stele_layout from, const stele_region *onto)
{
    int edge = filter->winograd ? STELE_WINOGRAD_EDGE : 1;
    stele_region *tiles = stele_region_shrink(onto, edge);
    stele_plan *plan = tiles ? calloc(1, sizeof *plan) : NULL;
    if (stele_backend_has(backend, plan)) {
        plan->filter = filter;
        plan->tiles = (int)tiles->area;
        plan->sources = stele_index_tiles(from, tiles, edge, 1);
        if (stele_backend_has(backend, plan->sources) && edge > 1) {
            plan->targets = stele_index_tiles((stele_layout){.live = onto}, tiles, edge, 0);
            stele_backend_has(backend, plan->targets);
        }
    }
    stele_region_free(tiles);
    if (backend->fault)
        stele_cpu_plan_close(backend, plan);
    else
        *out = plan;
}

void stele_cpu_plan_close(stele_backend *, stele_plan *plan)
{
    if (!plan) return;
    free(plan->sources);
    free(plan->targets);
    free(plan);
}

void stele_cpu_convolve(stele_backend *backend, const stele_plan *plan, stele_tensor in,
                        const stele_sink *sink)
{
    if (plan->filter->winograd)
        stele_cpu_winograd((stele_cpu *)backend, plan, in, sink);
    else
        stele_cpu_colour((stele_cpu *)backend, plan, in, sink);
}
