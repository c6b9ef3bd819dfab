#include "kernels/cuda/cudnn_plans.h"

#include <stdlib.h>
#include <string.h>

#include "kernels/integers.h"

typedef cudnnBackendDescriptor_t descriptor;

enum { MOST_CANDIDATES = 128, BATCH_VALUES = 1 << 20, MOST_PLANS = 4096 };

struct cudnn_plan {
    cudnn_plan *next;
    stele_dense dense;
    descriptor execution;
    int64_t workspace_size;
};

struct cudnn_plans {
    stele_backend *backend;
    cudnnHandle_t handle;
    descriptor profile; /* In place of a handle, when offline. */
    cudnn_plan *first;  /* The latest to be found. */
};

typedef struct {
    cudnnBackendAttributeName_t name;
    cudnnBackendAttributeType_t type;
    int64_t count;
    const void *values;
} attribute;

#define ATTRIBUTE(name, type, count, values) {CUDNN_ATTR_##name, CUDNN_TYPE_##type, count, values}
#define PART(name, part) ATTRIBUTE(name, BACKEND_DESCRIPTOR, 1, &(part))

static const int64_t IDS[] = {'x', 'w', 'y'};

static bool ok(const cudnn_plans *plans, cudnnStatus_t status)
{
    if (!status) return true;
    bool memory = status == CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED ||
                  status == CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED;
    stele_backend_fail(plans->backend, memory ? STELE_FAULT_MEMORY : STELE_FAULT_DEVICE, "cuDNN",
                       cudnnGetErrorString(status));
    return false;
}

static void forget(descriptor part)
{
    if (part) cudnnBackendDestroyDescriptor(part);
}

/* Creates, fills and finalises. The attributes end with one that has no values. */
static cudnnStatus_t try_describe(descriptor *out, cudnnBackendDescriptorType_t type,
                                  const attribute *attributes)
{
    *out = NULL;
    cudnnStatus_t status = cudnnBackendCreateDescriptor(type, out);
    for (const attribute *a = attributes; !status && a->values; a++)
        status = cudnnBackendSetAttribute(*out, a->name, a->type, a->count, a->values);
    if (!status) status = cudnnBackendFinalize(*out);
    if (status) {
        forget(*out);
        *out = NULL;
    }
    return status;
}

static descriptor describe(const cudnn_plans *plans, cudnnBackendDescriptorType_t type,
                           const attribute *attributes)
{
    descriptor out = NULL;
    if (!plans->backend->fault) ok(plans, try_describe(&out, type, attributes));
    return out;
}

#define DESCRIBE(plans, type, ...)                                                                 \
    describe(plans, CUDNN_BACKEND_##type##_DESCRIPTOR, (attribute[]){__VA_ARGS__, {0}})

static cudnn_plans *new_plans(stele_backend *backend)
{
    cudnn_plans *plans = calloc(1, sizeof *plans);
    stele_backend_has(backend, plans);
    if (plans) plans->backend = backend;
    return plans;
}

cudnn_plans *cudnn_plans_open(stele_backend *backend, cudaStream_t stream)
{
    cudnn_plans *plans = new_plans(backend);
    if (plans && ok(plans, cudnnCreate(&plans->handle)) &&
        ok(plans, cudnnSetStream(plans->handle, stream)))
        return plans;
    cudnn_plans_close(plans);
    return NULL;
}

cudnn_plans *cudnn_plans_open_offline(stele_backend *backend, const char *profile)
{
    cudnn_plans *plans = new_plans(backend);
    if (!plans) return NULL;
    plans->profile = DESCRIBE(
        plans, DEVICEPROP,
        ATTRIBUTE(DEVICEPROP_JSON_REPRESENTATION, CHAR, (int64_t)strlen(profile), profile));
    if (plans->profile) return plans;
    cudnn_plans_close(plans);
    return NULL;
}

static void forget_plans(cudnn_plan *first)
{
    for (cudnn_plan *plan = first, *next; plan; plan = next) {
        next = plan->next;
        forget(plan->execution);
        free(plan);
    }
}

void cudnn_plans_close(cudnn_plans *plans)
{
    if (!plans) return;
    forget_plans(plans->first);
    forget(plans->profile);
    if (plans->handle) cudnnDestroy(plans->handle);
    free(plans);
}

int cudnn_batch(stele_filter_shape shape, int tiles)
{
    int most = BATCH_VALUES / stele_max(shape.inputs, shape.outputs);
    int even = stele_ceil_div(tiles, stele_ceil_div(tiles, most));
    /* Eight sizes to an octave waste an eighth at worst. */
    int step = 8;
    while (16 * step < even)
        step *= 2;
    return stele_ceil_div(even, step) * step;
}

stele_dense cudnn_tiles(stele_filter_shape shape, int batch)
{
    int edge = CUDNN_TILE_EDGE + 2;
    return (stele_dense){STELE_FIND_Y, shape.type,    batch,       edge,        edge,
                         shape.inputs, shape.outputs, .kernel = 3, .stride = 1, .dilation = 1};
}

stele_dense cudnn_widened(stele_dense dense)
{
    int step = dense.type == STELE_BF16 ? 8 : 1;
    dense.inputs = stele_ceil_div(dense.inputs, step) * step;
    dense.outputs = stele_ceil_div(dense.outputs, step) * step;
    return dense;
}

/* Dimensions are always named as N, C, H, W; the strides make it NHWC. */
static descriptor describe_tensor(const cudnn_plans *plans, int which, stele_type type,
                                  int64_t count, int64_t channels, int64_t height, int64_t width)
{
    cudnnDataType_t data_type = type == STELE_BF16 ? CUDNN_DATA_BFLOAT16 : CUDNN_DATA_FLOAT;
    const int64_t dimensions[] = {count, channels, height, width}, alignment = 16;
    const int64_t strides[] = {height * width * channels, 1, width * channels, channels};
    return DESCRIBE(plans, TENSOR, ATTRIBUTE(TENSOR_DATA_TYPE, DATA_TYPE, 1, &data_type),
                    ATTRIBUTE(TENSOR_DIMENSIONS, INT64, 4, dimensions),
                    ATTRIBUTE(TENSOR_STRIDES, INT64, 4, strides),
                    ATTRIBUTE(TENSOR_UNIQUE_ID, INT64, 1, &IDS[which]),
                    ATTRIBUTE(TENSOR_BYTE_ALIGNMENT, INT64, 1, &alignment));
}

/* The three operations have the same attributes under different names. */
#define OPERATION(kind, prefix, x_name, w_name, y_name)                                            \
    DESCRIBE(plans, OPERATION_CONVOLUTION_##kind,                                                  \
             PART(OPERATION_CONVOLUTION_##prefix##_##x_name, x),                                   \
             PART(OPERATION_CONVOLUTION_##prefix##_##w_name, w),                                   \
             PART(OPERATION_CONVOLUTION_##prefix##_##y_name, y),                                   \
             PART(OPERATION_CONVOLUTION_##prefix##_CONV_DESC, convolution),                        \
             ATTRIBUTE(OPERATION_CONVOLUTION_##prefix##_ALPHA, FLOAT, 1, &one),                    \
             ATTRIBUTE(OPERATION_CONVOLUTION_##prefix##_BETA, FLOAT, 1, &zero))

static descriptor describe_graph(const cudnn_plans *plans, const stele_dense *d)
{
    const cudnnDataType_t accumulate = CUDNN_DATA_FLOAT;
    const cudnnConvolutionMode_t mode = CUDNN_CROSS_CORRELATION;
    const int64_t axes = 2, margins[] = {d->margin, d->margin};
    const int64_t dilations[] = {d->dilation, d->dilation}, strides[] = {d->stride, d->stride};
    const float one = 1, zero = 0;
    descriptor x = describe_tensor(plans, 0, d->type, d->images, d->inputs, d->height, d->width);
    descriptor w = describe_tensor(plans, 1, d->type, d->outputs, d->inputs, d->kernel, d->kernel);
    descriptor y = describe_tensor(plans, 2, d->type, d->images, d->outputs,
                                   stele_dense_side(d, d->height), stele_dense_side(d, d->width));
    descriptor convolution =
        DESCRIBE(plans, CONVOLUTION, ATTRIBUTE(CONVOLUTION_COMP_TYPE, DATA_TYPE, 1, &accumulate),
                 ATTRIBUTE(CONVOLUTION_CONV_MODE, CONVOLUTION_MODE, 1, &mode),
                 ATTRIBUTE(CONVOLUTION_SPATIAL_DIMS, INT64, 1, &axes),
                 ATTRIBUTE(CONVOLUTION_PRE_PADDINGS, INT64, 2, margins),
                 ATTRIBUTE(CONVOLUTION_POST_PADDINGS, INT64, 2, margins),
                 ATTRIBUTE(CONVOLUTION_DILATIONS, INT64, 2, dilations),
                 ATTRIBUTE(CONVOLUTION_FILTER_STRIDES, INT64, 2, strides));
    descriptor operation = d->goal == STELE_FIND_Y ? OPERATION(FORWARD, FORWARD, X, W, Y)
                           : d->goal == STELE_FIND_X
                               ? OPERATION(BACKWARD_DATA, BWD_DATA, DX, W, DY)
                               : OPERATION(BACKWARD_FILTER, BWD_FILTER, X, DW, DY);
    descriptor graph = DESCRIBE(
        plans, OPERATIONGRAPH, PART(OPERATIONGRAPH_OPS, operation),
        ATTRIBUTE(OPERATIONGRAPH_HANDLE, HANDLE, 1, plans->handle ? &plans->handle : NULL));
    const descriptor parts[] = {operation, convolution, y, w, x};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        forget(parts[i]);
    return graph;
}

/* fp32 on tensor cores would be TF32, though no note says that it rounds its inputs. */
static bool is_exact_enough(descriptor candidate, stele_type type)
{
    descriptor engine = NULL;
    cudnnBackendNumericalNote_t notes[CUDNN_NUMERICAL_NOTE_TYPE_COUNT];
    int64_t count = 0;
    bool fit = !cudnnBackendCreateDescriptor(CUDNN_BACKEND_ENGINE_DESCRIPTOR, &engine) &&
               !cudnnBackendGetAttribute(candidate, CUDNN_ATTR_ENGINECFG_ENGINE,
                                         CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, &count, &engine) &&
               !cudnnBackendGetAttribute(engine, CUDNN_ATTR_ENGINE_NUMERICAL_NOTE,
                                         CUDNN_TYPE_NUMERICAL_NOTE, CUDNN_NUMERICAL_NOTE_TYPE_COUNT,
                                         &count, notes);
    /* Every other note is of some loss: of precision, or of repeatability. */
    for (int64_t i = 0; fit && i < count; i++)
        fit = notes[i] == CUDNN_NUMERICAL_NOTE_STRICT_NAN_PROP ||
              (notes[i] == CUDNN_NUMERICAL_NOTE_TENSOR_CORE && type == STELE_BF16);
    forget(engine);
    return fit;
}

/* The best-ranked engine that builds, or NULL. */
static descriptor choose_engine(const cudnn_plans *plans, descriptor graph,
                                cudnnBackendHeurMode_t mode, stele_type type)
{
    const descriptor *profile = plans->profile ? &plans->profile : NULL;
    descriptor ranking = DESCRIBE(plans, ENGINEHEUR, PART(ENGINEHEUR_OPERATION_GRAPH, graph),
                                  ATTRIBUTE(ENGINEHEUR_MODE, HEUR_MODE, 1, &mode),
                                  ATTRIBUTE(ENGINEHEUR_DEVICEPROP, BACKEND_DESCRIPTOR, 1, profile));
    descriptor candidates[MOST_CANDIDATES] = {0}, execution = NULL;
    int64_t count = 0;
    for (int i = 0; i < MOST_CANDIDATES; i++)
        ok(plans, cudnnBackendCreateDescriptor(CUDNN_BACKEND_ENGINECFG_DESCRIPTOR, &candidates[i]));
    if (!plans->backend->fault)
        ok(plans, cudnnBackendGetAttribute(ranking, CUDNN_ATTR_ENGINEHEUR_RESULTS,
                                           CUDNN_TYPE_BACKEND_DESCRIPTOR, MOST_CANDIDATES, &count,
                                           candidates));
    const attribute device =
        profile ? (attribute)PART(EXECUTION_PLAN_DEVICEPROP, *profile)
                : (attribute)ATTRIBUTE(EXECUTION_PLAN_HANDLE, HANDLE, 1, &plans->handle);
    for (int i = 0; i < MOST_CANDIDATES; i++) {
        if (i < count && !execution && is_exact_enough(candidates[i], type))
            try_describe(
                &execution, CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR,
                (attribute[]){device, PART(EXECUTION_PLAN_ENGINE_CONFIG, candidates[i]), {0}});
        forget(candidates[i]);
    }
    forget(ranking);
    return execution;
}

static void build(const cudnn_plans *plans, cudnn_plan *plan)
{
    descriptor graph = describe_graph(plans, &plan->dense);
    plan->execution = choose_engine(plans, graph, CUDNN_HEUR_MODE_A, plan->dense.type);
    if (!plan->execution)
        plan->execution = choose_engine(plans, graph, CUDNN_HEUR_MODE_FALLBACK, plan->dense.type);
    forget(graph);
    int64_t count;
    if (plan->execution)
        ok(plans,
           cudnnBackendGetAttribute(plan->execution, CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE,
                                    CUDNN_TYPE_INT64, 1, &count, &plan->workspace_size));
    else
        ok(plans, CUDNN_STATUS_NOT_SUPPORTED);
}

static cudnn_plan *new_plan(cudnn_plans *plans, const stele_dense *dense)
{
    cudnn_plan *plan = calloc(1, sizeof *plan);
    if (stele_backend_has(plans->backend, plan)) {
        plan->dense = *dense;
        build(plans, plan);
    }
    if (!plans->backend->fault) return plan;
    forget_plans(plan);
    return NULL;
}

const cudnn_plan *cudnn_plans_find(cudnn_plans *plans, const stele_dense *dense,
                                   size_t *workspace_size)
{
    cudnn_plan **place = &plans->first;
    for (int kept = 1; *place && memcmp(&(*place)->dense, dense, sizeof *dense) != 0; kept++) {
        place = &(*place)->next;
        if (kept < MOST_PLANS) continue;
        forget_plans(*place);
        *place = NULL;
    }
    cudnn_plan *plan = *place ? *place : new_plan(plans, dense);
    if (!plan) return NULL;
    *place = plan->next;
    plan->next = plans->first;
    *workspace_size = (size_t)plan->workspace_size;
    return plans->first = plan;
}

void cudnn_plans_run(cudnn_plans *plans, const cudnn_plan *plan, void *x, void *filter, void *y,
                     void *workspace)
{
    void *pointers[] = {x, filter, y};
    descriptor pack =
        DESCRIBE(plans, VARIANT_PACK, ATTRIBUTE(VARIANT_PACK_UNIQUE_IDS, INT64, 3, IDS),
                 ATTRIBUTE(VARIANT_PACK_DATA_POINTERS, VOID_PTR, 3, pointers),
                 ATTRIBUTE(VARIANT_PACK_WORKSPACE, VOID_PTR, 1, &workspace));
    if (pack) ok(plans, cudnnBackendExecute(plans->handle, plan->execution, pack));
    forget(pack);
}
