#include "engine/vgg/pass.h"

#include <stdlib.h>

/* Over all layers. In VGG19 it is six million pixels in one piece, and 4 GB in bf16. */
static const double MOST_VALUES = 2e9;

/* Each layer's positions that lead to one of interest. */
static void find_needed(stele_region **needed, const stele_pass *pass, stele_box picture,
                        const stele_region *const *interest)
{
    stele_region *read = stele_region_new();
    for (int l = pass->count - 1; l > 0; l--) {
        needed[l] = interest[l] ? stele_region_union(interest[l], read) : stele_region_copy(read);
        stele_region_replace(&read, stele_layer_reads(&pass->vgg->layers[l], needed[l], picture));
    }
    stele_region_free(read);
}

/* false when memory ran out. */
static bool find_positions(stele_pass *pass, stele_box picture, const stele_region *pixels,
                           const stele_region *const *interest)
{
    stele_region *needed[STELE_MOST_LAYERS] = {0};
    find_needed(needed, pass, picture, interest);
    pass->stages[0].live = stele_region_copy(pixels);
    bool found = true;
    for (int l = 1; l < pass->count; l++) {
        const stele_layer *layer = &pass->vgg->layers[l];
        stele_stage *stage = &pass->stages[l], *before = stage - 1;
        stele_region *changed = stele_layer_changes(layer, before->live, picture);
        stage->live = stele_region_intersect(changed, needed[l]);
        stele_region *read = stele_layer_reads(layer, stage->live, picture);
        before->fixed = stele_region_subtract(read, before->live);
        found = found && before->fixed;
        stele_region_free(read);
        stele_region_free(changed);
        stele_region_free(needed[l]);
    }
    pass->stages[pass->count - 1].fixed = stele_region_new();
    return found && pass->stages[pass->count - 1].fixed;
}

static size_t row_size(const stele_layer *layer)
{
    return (size_t)layer->channels * stele_type_size(layer->type);
}

static stele_status check_size(const stele_pass *pass, stele_error *err)
{
    double values = 0;
    for (int l = 0; l < pass->count; l++)
        values += (double)(pass->stages[l].live->area + pass->stages[l].fixed->area) *
                  pass->vgg->layers[l].channels;
    if (values <= MOST_VALUES) return STELE_OK;
    return stele_fail(err, STELE_ERR_LIMIT, "mask",
                      "the mask reaches %.1f times as much of the picture as one job may; restore "
                      "it in parts, or at a smaller size",
                      values / MOST_VALUES + 0.05);
}

static void allocate_stages(stele_pass *pass)
{
    /* A gradient is needed only until the next is made, so two buffers serve in turn. */
    size_t sizes[2] = {0};
    for (int l = 1; l < pass->count; l++) {
        size_t size = pass->stages[l].live->area * row_size(&pass->vgg->layers[l]);
        if (size > sizes[l % 2]) sizes[l % 2] = size;
    }
    void *gradients[2] = {stele_arena_memory(&pass->arena, sizes[0]),
                          stele_arena_memory(&pass->arena, sizes[1])};

    for (int l = 0; l < pass->count; l++) {
        const stele_layer *layer = &pass->vgg->layers[l];
        stele_stage *stage = &pass->stages[l];
        stage->values = stele_arena_tensor(&pass->arena, layer->type,
                                           stage->live->area + stage->fixed->area, layer->channels);
        stage->values.rows = (int)stage->live->area;
        stage->gradient = stage->values;
        stage->gradient.data = gradients[l % 2];
    }
}

static void link_stages(stele_pass *pass)
{
    for (int l = 1; l < pass->count; l++) {
        stele_layer *layer = &pass->vgg->layers[l];
        stele_stage *stage = &pass->stages[l], *before = stage - 1;
        stele_layout inputs = {before->live, before->fixed}, outputs = {.live = stage->live};
        stage->forward = stele_layer_link(layer, STELE_FORWARD, inputs, stage->live, &pass->arena);
        stage->backward =
            stele_layer_link(layer, STELE_BACKWARD, outputs, before->live, &pass->arena);
    }
}

static void upload_shift(stele_pass *pass, const float *offset)
{
    size_t count = pass->stages[0].live->area * STELE_COLOURS;
    float *shift = malloc(count * sizeof *shift);
    for (size_t i = 0; shift && i < count; i++)
        shift[i] = (offset ? offset[i] : 0) - stele_vgg_mean[i % STELE_COLOURS];
    pass->shift = stele_arena_adopt(&pass->arena, shift, count * sizeof *shift);
}

stele_status stele_pass_open(stele_pass *pass, stele_vgg *vgg, stele_box picture,
                             const stele_region *pixels, const float *offset,
                             const stele_region *const interest[STELE_MOST_LAYERS],
                             stele_error *err)
{
    *pass = (stele_pass){.vgg = vgg, .arena = {.backend = vgg->backend}, .count = 1};
    for (int l = 1; l < vgg->layer_count; l++)
        if (interest[l]) pass->count = l + 1;
    if (!find_positions(pass, picture, pixels, interest)) return stele_fail_memory(err);
    stele_status status = check_size(pass, err);
    if (status) return status;
    allocate_stages(pass);
    link_stages(pass);
    upload_shift(pass, offset);
    return stele_backend_check(vgg->backend, err);
}

void stele_pass_fix(const stele_pass *pass, const stele_window *window)
{
    if (window->layer >= pass->count) return;
    stele_backend *backend = pass->vgg->backend;
    const stele_stage *stage = &pass->stages[window->layer];
    stele_region *part = stele_region_clip(stage->fixed, window->box);
    if (stele_backend_has(backend, part) && part->area) {
        stele_mix mix = stele_window_gather(window, part);
        int *targets = stele_index_tiles((stele_layout){stage->live, stage->fixed}, part, 1, 0);
        mix.targets = stele_arena_adopt(window->arena, targets, part->area * sizeof(int));
        STELE_DO(backend, mix, &mix, &(stele_sink){.out = stage->values});
    }
    stele_region_free(part);
}

void stele_pass_forward(const stele_pass *pass, int layer, const float *pixels)
{
    const stele_stage *stage = &pass->stages[layer];
    stele_sink sink = {.out = stage->values};
    if (layer > 0) {
        stele_link_run(&stage->forward, stage[-1].values, sink);
        return;
    }
    stele_mix copy = {.in = stage->values, .rows = stage->values.rows, .width = 1, .scale = 1};
    copy.in.data = (void *)pixels;
    sink.add = pass->shift;
    STELE_DO(pass->vgg->backend, mix, &copy, &sink);
}

static const void *gate_of(const stele_pass *pass, int layer)
{
    bool rectified = pass->vgg->layers[layer].kind == STELE_LAYER_CONV;
    return rectified ? pass->stages[layer].values.data : NULL;
}

void stele_pass_backward(const stele_pass *pass, float *pixel_gradient)
{
    int last = pass->count - 1;
    stele_tensor gradient = pass->stages[last].gradient;
    gradient.data = pass->stages[last].pull;
    if (gate_of(pass, last)) {
        stele_mix copy = {.in = gradient, .rows = gradient.rows, .width = 1, .scale = 1};
        stele_sink gated = {.out = gradient, .gate = gate_of(pass, last)};
        STELE_DO(pass->vgg->backend, mix, &copy, &gated);
    }
    for (int l = last - 1; l >= 0; l--) {
        const stele_stage *stage = &pass->stages[l];
        stele_sink sink = {.out = stage->gradient, .add = stage->pull, .gate = gate_of(pass, l)};
        if (l == 0) sink.out.data = pixel_gradient;
        stele_link_run(&stage[1].backward, gradient, sink);
        gradient = sink.out;
    }
}

void stele_pass_release(stele_pass *pass)
{
    stele_arena_release(&pass->arena);
    for (int l = 0; l < pass->count; l++) {
        stele_region_free(pass->stages[l].live);
        stele_region_free(pass->stages[l].fixed);
    }
}
