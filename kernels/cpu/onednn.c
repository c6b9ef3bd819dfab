#include "kernels/cpu/onednn.h"

#include <dnnl.h>
#include <dnnl_debug.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

struct stele_onednn {
    stele_backend *backend;
    dnnl_engine_t engine;
    int threads;
    dnnl_stream_t streams[];
};

typedef struct {
    dnnl_memory_t in, out, scratchpad;
} thread_memory;

/* A product is a 1 x 1 convolution, which unlike matmul keeps its weights packed on every ISA. */
struct stele_products {
    stele_onednn *onednn;
    dnnl_primitive_t multiply, pack;
    dnnl_memory_t plain; /* Stands for whichever matrix is being packed. */
    int matrix_count;
    dnnl_memory_t *matrices;
    thread_memory each[];
};

static bool ok(stele_onednn *onednn, dnnl_status_t status)
{
    if (status == dnnl_success) return true;
    stele_fault fault = status == dnnl_out_of_memory ? STELE_FAULT_MEMORY : STELE_FAULT_DEVICE;
#pragma omp critical
    stele_backend_fail(onednn->backend, fault, "oneDNN", dnnl_status2str(status));
    return false;
}

/* Skips the call once a fault has stuck. */
#define TRY(onednn, call) (!(onednn)->backend->fault && ok(onednn, call))

#if DNNL_VERSION_MAJOR >= 3
#define DESCRIPTION(d) (d)
#define describe dnnl_memory_desc_create_with_tag
#define forget dnnl_memory_desc_destroy
#else
#define DESCRIPTION(d) (&(d))
#define describe dnnl_memory_desc_init_by_tag
#define forget(d) (void)(d)
#endif

static dnnl_status_t describe_product(dnnl_primitive_desc_t *out, dnnl_engine_t engine,
                                      const dnnl_memory_desc_t parts[3],
                                      dnnl_primitive_attr_t attributes)
{
    const dnnl_dims_t stride = {1, 1}, none = {0, 0};
#if DNNL_VERSION_MAJOR >= 3
    return dnnl_convolution_forward_primitive_desc_create(
        out, engine, dnnl_forward_inference, dnnl_convolution_direct, parts[0], parts[1], NULL,
        parts[2], stride, none, none, none, attributes);
#else
    dnnl_convolution_desc_t convolution;
    dnnl_status_t status = dnnl_convolution_forward_desc_init(
        &convolution, dnnl_forward_inference, dnnl_convolution_direct, &parts[0], &parts[1], NULL,
        &parts[2], stride, none, none);
    if (status) return status;
    return dnnl_primitive_desc_create(out, &convolution, attributes, engine, NULL);
#endif
}

static bool has_instructions(unsigned set)
{
    return (dnnl_get_effective_cpu_isa() & set) == set;
}

bool stele_onednn_has_avx512(void)
{
    return has_instructions(dnnl_cpu_isa_avx512_core);
}

stele_onednn *stele_onednn_open(stele_backend *backend, int threads)
{
    const dnnl_version_t *version = dnnl_version();
    snprintf(backend->device.libraries, sizeof backend->device.libraries, "oneDNN %d.%d.%d",
             version->major, version->minor, version->patch);
    /* Plain AVX-512 can emulate bf16, but more slowly than it does fp32. */
    backend->device.fastest =
        has_instructions(dnnl_cpu_isa_avx512_core_bf16) ? STELE_BF16 : STELE_F32;

    stele_onednn *onednn = calloc(1, sizeof *onednn + (size_t)threads * sizeof(dnnl_stream_t));
    if (!stele_backend_has(backend, onednn)) return onednn;
    onednn->backend = backend;
    onednn->threads = threads;
    ok(onednn, dnnl_engine_create(&onednn->engine, dnnl_cpu, 0));
    for (int t = 0; t < threads; t++)
        (void)TRY(onednn,
                  dnnl_stream_create(&onednn->streams[t], onednn->engine, dnnl_stream_in_order));
    return onednn;
}

void stele_onednn_close(stele_onednn *onednn)
{
    if (!onednn) return;
    for (int t = 0; t < onednn->threads; t++)
        dnnl_stream_destroy(onednn->streams[t]);
    if (onednn->engine) dnnl_engine_destroy(onednn->engine);
    free(onednn);
}

static void make_memory(stele_onednn *onednn, dnnl_memory_t *out, dnnl_primitive_desc_t primitive,
                        dnnl_query_t part, bool own)
{
    /* oneDNN spells "allocate it yourself" as the address -1. */
    void *handle = own ? DNNL_MEMORY_ALLOCATE : NULL; /* NOLINT(performance-no-int-to-ptr) */
    (void)TRY(onednn, dnnl_memory_create(out, dnnl_primitive_desc_query_md(primitive, part, 0),
                                         onednn->engine, handle));
}

static void make_primitives(stele_products *products, stele_filter_shape shape, int rows)
{
    stele_onednn *onednn = products->onednn;
    dnnl_data_type_t type = shape.type == STELE_BF16 ? dnnl_bf16 : dnnl_f32;
    const dnnl_dims_t in = {1, shape.inputs, 1, rows}, out = {1, shape.outputs, 1, rows},
                      matrix = {shape.outputs, shape.inputs, 1, 1};
    dnnl_memory_desc_t parts[4] = {0};
    dnnl_primitive_attr_t attributes = NULL;
    dnnl_primitive_desc_t multiply = NULL, pack = NULL;

    /* With a scratchpad for each thread, one primitive serves them all at once. */
    (void)(TRY(onednn, describe(&parts[0], 4, in, type, dnnl_nhwc)) &&
           TRY(onednn, describe(&parts[1], 4, matrix, type, dnnl_format_tag_any)) &&
           TRY(onednn, describe(&parts[2], 4, out, dnnl_f32, dnnl_nhwc)) &&
           TRY(onednn, describe(&parts[3], 4, matrix, dnnl_f32, dnnl_oihw)) &&
           TRY(onednn, dnnl_primitive_attr_create(&attributes)) &&
           TRY(onednn,
               dnnl_primitive_attr_set_scratchpad_mode(attributes, dnnl_scratchpad_mode_user)));

    /* A primitive is blocked for as many threads as there are when it is made. */
    int threads = omp_get_max_threads();
    omp_set_num_threads(1);
    (void)(TRY(onednn, describe_product(&multiply, onednn->engine, parts, attributes)) &&
           TRY(onednn, dnnl_primitive_create(&products->multiply, multiply)));
    omp_set_num_threads(threads);

    (void)(TRY(onednn, dnnl_reorder_primitive_desc_create(
                           &pack, DESCRIPTION(parts[3]), onednn->engine,
                           dnnl_primitive_desc_query_md(multiply, dnnl_query_weights_md, 0),
                           onednn->engine, NULL)) &&
           TRY(onednn, dnnl_primitive_create(&products->pack, pack)));

    make_memory(onednn, &products->plain, pack, dnnl_query_src_md, false);
    for (int m = 0; m < products->matrix_count; m++)
        make_memory(onednn, &products->matrices[m], multiply, dnnl_query_weights_md, true);
    for (int t = 0; t < onednn->threads; t++) {
        thread_memory *memory = &products->each[t];
        make_memory(onednn, &memory->in, multiply, dnnl_query_src_md, false);
        make_memory(onednn, &memory->out, multiply, dnnl_query_dst_md, false);
        make_memory(onednn, &memory->scratchpad, multiply, dnnl_query_scratchpad_md, true);
    }

    dnnl_primitive_desc_destroy(pack);
    dnnl_primitive_desc_destroy(multiply);
    dnnl_primitive_attr_destroy(attributes);
    for (int i = 0; i < 4; i++)
        forget(parts[i]);
}

stele_products *stele_products_open(stele_onednn *onednn, stele_filter_shape shape, int rows,
                                    int matrices)
{
    stele_products *products =
        calloc(1, sizeof *products + (size_t)onednn->threads * sizeof(thread_memory));
    if (!stele_backend_has(onednn->backend, products)) {
        free(products);
        return NULL;
    }
    products->onednn = onednn;
    products->matrices = calloc((size_t)matrices, sizeof(dnnl_memory_t));
    if (!stele_backend_has(onednn->backend, products->matrices)) return products;
    products->matrix_count = matrices;
    make_primitives(products, shape, rows);
    return products;
}

void stele_products_set(stele_products *products, int matrix, const float *values)
{
    stele_onednn *onednn = products->onednn;
    dnnl_exec_arg_t arguments[] = {{DNNL_ARG_FROM, products->plain},
                                   {DNNL_ARG_TO, products->matrices[matrix]}};
    (void)(TRY(onednn, dnnl_memory_set_data_handle(products->plain, (void *)values)) &&
           TRY(onednn, dnnl_primitive_execute(products->pack, onednn->streams[0], 2, arguments)));
}

void stele_products_run(const stele_products *products, int matrix, float *out, void *in)
{
    stele_onednn *onednn = products->onednn;
    int thread = omp_get_thread_num();
    const thread_memory *memory = &products->each[thread];
    dnnl_exec_arg_t arguments[] = {{DNNL_ARG_SRC, memory->in},
                                   {DNNL_ARG_WEIGHTS, products->matrices[matrix]},
                                   {DNNL_ARG_DST, memory->out},
                                   {DNNL_ARG_SCRATCHPAD, memory->scratchpad}};
    (void)(ok(onednn, dnnl_memory_set_data_handle(memory->in, in)) &&
           ok(onednn, dnnl_memory_set_data_handle(memory->out, out)) &&
           ok(onednn,
              dnnl_primitive_execute(products->multiply, onednn->streams[thread], 4, arguments)));
}

void stele_products_close(stele_products *products)
{
    if (!products) return;
    for (int t = 0; t < products->onednn->threads; t++) {
        dnnl_memory_destroy(products->each[t].in);
        dnnl_memory_destroy(products->each[t].out);
        dnnl_memory_destroy(products->each[t].scratchpad);
    }
    for (int m = 0; m < products->matrix_count; m++)
        dnnl_memory_destroy(products->matrices[m]);
    dnnl_memory_destroy(products->plain);
    dnnl_primitive_destroy(products->pack);
    dnnl_primitive_destroy(products->multiply);
    free(products->matrices);
    free(products);
}

void stele_cpu_warm_up(void)
{
    enum { SIDE = 16 };
    float zeros[SIDE * SIDE] = {0}, out[SIDE * SIDE];
    (void)dnnl_sgemm('T', 'N', SIDE, SIDE, SIDE, 1, zeros, SIDE, zeros, SIDE, 0, out, SIDE);
}

void stele_onednn_sgemm(stele_onednn *onednn, bool transposed, int m, int n, int k, float alpha,
                        const float *a, const float *b, float beta, float *c)
{
    ok(onednn, dnnl_sgemm(transposed ? 'T' : 'N', 'N', m, n, k, alpha, a, transposed ? m : k, b, n,
                          beta, c, n));
}
