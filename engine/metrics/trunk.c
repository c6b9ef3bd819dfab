#include "engine/metrics/trunk.h"

#include <string.h>

#include "engine/models/catalogue.h"
#include "engine/models/models.h"

static const char *const names[STELE_LPIPS_NETWORKS][2] = {
    [STELE_ON_VGG] = {"vgg16", "lpips-vgg"},
    [STELE_ON_ALEXNET] = {"alexnet", "lpips-alex"},
};

static float *floats_of(const stele_stored_tensor *tensor)
{
    float *values = g_new(float, stele_stored_count(tensor));
    stele_stored_to_floats(values, tensor);
    return values;
}

/* From [outputs][inputs][kernel][kernel] to [outputs][3][3][side][side][inputs]. For g_free. */
static float *order_filter(const stele_trunk_stage *stage, const stele_stored_tensor *weight)
{
    stele_fold fold = stele_stage_fold(stage);
    size_t inputs = (size_t)weight->shape[1], kernel = (size_t)stage->kernel;
    int places = fold.side * fold.side;
    g_autofree float *given = floats_of(weight);
    float *ordered = g_new0(float, (size_t)stage->channels * 9 * (size_t)places * inputs);
#pragma omp parallel for
    for (size_t output = 0; output < (size_t)stage->channels; output++)
        for (int at = 0; at < 9 * places; at++) {
            int tap = at / places, place = at % places;
            int y = tap / 3 * stage->stride + place / fold.side * fold.spacing;
            int x = tap % 3 * stage->stride + place % fold.side * fold.spacing;
            if (y >= stage->kernel || x >= stage->kernel) continue;
            const float *from = given + (output * inputs * kernel + (size_t)y) * kernel + x;
            float *to = ordered + (output * 9 * (size_t)places + (size_t)at) * inputs;
            for (size_t input = 0; input < inputs; input++)
                to[input] = from[input * kernel * kernel];
        }
    return ordered;
}

/* `weight` is followed by its bias. */
static void add_convolution(stele_trunk *trunk, stele_trunk_stage stage,
                            const stele_stored_tensor *weight)
{
    int side = stele_stage_fold(&stage).side;
    stage.channels = weight->shape[0];
    stage.bias = floats_of(weight + 1);
    g_autofree float *ordered = order_filter(&stage, weight);
    stele_filter_shape shape = {side * side * weight->shape[1], stage.channels, stage.type};
    STELE_DO(trunk->backend, filter_open, &stage.filter, shape, ordered);
    trunk->stages[trunk->count++] = stage;
}

static void add_pooling(stele_trunk *trunk, int kernel)
{
    const stele_trunk_stage *last = &trunk->stages[trunk->count - 1];
    trunk->stages[trunk->count++] = (stele_trunk_stage){
        .kernel = kernel, .stride = 2, .channels = last->channels, .type = last->type};
}

static bool add_head(stele_trunk *trunk, const stele_stored_tensor *head)
{
    stele_trunk_stage *last = &trunk->stages[trunk->count - 1];
    last->head = floats_of(head);
    return head->shape[1] == last->channels;
}

/* false if the heads do not fit. */
static bool add_stages(stele_trunk *trunk, stele_lpips_network network,
                       const stele_features *layers, const stele_features *heads, stele_type type)
{
    const stele_stored_tensor *weight = layers->tensors;
    bool vgg = network == STELE_ON_VGG;
    for (int tap = 0; tap < STELE_LPIPS_TAPS; tap++) {
        stele_alexnet_layer form =
            vgg ? (stele_alexnet_layer){0, 3, 1, 1, tap > 0} : stele_alexnet_layers[tap];
        stele_trunk_stage stage = {
            .kernel = form.kernel, .stride = form.stride, .pad = form.pad, .type = type};
        if (form.pooled) add_pooling(trunk, vgg ? 2 : 3);
        for (int i = 0; i < (vgg ? layers->depth[tap] : 1); i++, weight += 2)
            add_convolution(trunk, stage, weight);
        if (!add_head(trunk, &heads->tensors[tap])) return false;
    }
    return true;
}

static stele_status open_model(stele_model *model, stele_weights_used *used, const char *name,
                               stele_error *err)
{
    if (!stele_model_installed(name))
        return stele_fail(err, STELE_ERR_MODEL, NULL,
                          "%s is not installed: run `stele models fetch %s`", name,
                          g_str_equal(name, "alexnet") ? name : "lpips");
    if (stele_model_open(model, name, err)) return err->status;
    used->name = name;
    memcpy(used->sha256, model->sha256, sizeof used->sha256);
    return STELE_OK;
}

stele_status stele_trunk_open(stele_trunk **out, stele_lpips_network network,
                              stele_backend *backend, stele_type type, stele_error *err)
{
    stele_trunk *trunk = *out = g_new0(stele_trunk, 1);
    *trunk = (stele_trunk){
        backend, {{.stride = 1, .channels = STELE_COLOURS, .type = STELE_F32}}, .count = 1};
    stele_model layers = {0}, heads = {0};
    stele_status status = open_model(&heads, &trunk->weights[1], names[network][1], err);
    if (!status) status = open_model(&layers, &trunk->weights[0], names[network][0], err);
    if (!status && network == STELE_ON_VGG &&
        !stele_features_network(&layers.features, STELE_FEATURE_BLOCKS))
        status = stele_fail(err, STELE_ERR_MODEL, NULL,
                            "vgg16.safetensors lacks some of VGG16's five blocks: move it away, "
                            "and run `stele models fetch lpips`");
    if (!status && !add_stages(trunk, network, &layers.features, &heads.features, type))
        status = stele_fail(err, STELE_ERR_MODEL, NULL, "the heads of %s do not fit %s",
                            names[network][1], names[network][0]);
    if (!status) status = stele_backend_check(backend, err);
    stele_model_close(&layers);
    stele_model_close(&heads);
    if (status) g_clear_pointer(out, stele_trunk_close);
    return status;
}

void stele_trunk_close(stele_trunk *trunk)
{
    for (int i = 0; trunk && i < trunk->count; i++) {
        trunk->backend->ops->filter_close(trunk->backend, trunk->stages[i].filter);
        g_free(trunk->stages[i].bias);
        g_free(trunk->stages[i].head);
    }
    g_free(trunk);
}
