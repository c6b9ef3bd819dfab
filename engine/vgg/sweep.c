#include "engine/vgg/sweep.h"

#include <stdlib.h>

#include "kernels/integers.h"

/* Each window recomputes a margin of 54 px, and needs about 300 bytes a pixel. */
enum { MOST_WINDOW_EDGE = 640 };

typedef struct {
    stele_vgg *vgg;
    const stele_sweep *sweep;
    stele_box picture;
    /* Layers write to these in turn. They outlive a window, since fresh pages cost as much as a
     * shallow layer. */
    stele_arena stores[2];
    void *memory[2];
    size_t sizes[2];
} sweeper;

static stele_box on_grid(stele_box window, const stele_layer *layer)
{
    int scale = layer->scale;
    return (stele_box){window.x / scale, window.y / scale, window.width / scale,
                       window.height / scale};
}

/* Works back from the deepest layer to what each must hold. */
static void find_held(stele_region **held, const sweeper *s, stele_box window)
{
    stele_region *read = stele_region_new();
    for (int l = s->vgg->layer_count - 1; l >= 0; l--) {
        const stele_layer *layer = &s->vgg->layers[l];
        const stele_region *wanted = s->sweep->wanted[l];
        stele_region *part =
            wanted ? stele_region_clip(wanted, on_grid(window, layer)) : stele_region_new();
        held[l] = stele_region_union(part, read);
        stele_backend_has(s->vgg->backend, held[l]);
        stele_region_free(part);
        stele_region_replace(&read, l ? stele_layer_reads(layer, held[l], s->picture) : NULL);
    }
}

static stele_tensor room_for(sweeper *s, int l, size_t rows)
{
    const stele_layer *layer = &s->vgg->layers[l];
    stele_tensor tensor = {NULL, layer->type, (int)rows, layer->channels};
    size_t size = rows * stele_row_size(tensor);
    int turn = l % 2;
    if (size > s->sizes[turn]) {
        stele_arena_release(&s->stores[turn]);
        s->memory[turn] = stele_arena_memory(&s->stores[turn], size);
        s->sizes[turn] = size;
    }
    tensor.data = s->memory[turn];
    return tensor;
}

static stele_status load_input(const sweeper *s, stele_tensor input, const stele_region *held,
                               stele_error *err)
{
    const stele_canvas *canvas = s->sweep->canvas;
    stele_box box = stele_region_bounds(held);
    float *rgb = malloc((size_t)box.width * (size_t)box.height * stele_row_size(input));
    if (!rgb) return stele_fail_memory(err);
    stele_status status = canvas->read(canvas->context, box, rgb, err);
    /* Packed in place: no row moves later. */
    float *packed = rgb;
    for (size_t i = 0; !status && i < held->run_count; i++) {
        stele_run run = held->runs[i];
        size_t start = (size_t)(run.y - box.y) * (size_t)box.width + (size_t)(run.x0 - box.x);
        const float *pixel = rgb + start * STELE_COLOURS;
        for (int x = run.x0; x < run.x1; x++)
            for (int c = 0; c < STELE_COLOURS; c++)
                *packed++ = *pixel++ - stele_vgg_mean[c];
    }
    if (!status)
        STELE_DO(s->vgg->backend, upload, input.data, rgb, held->area * stele_row_size(input));
    free(rgb);
    return status;
}

static stele_status run_window(sweeper *s, stele_box box, stele_error *err)
{
    stele_backend *backend = s->vgg->backend;
    stele_region *held[STELE_MOST_LAYERS] = {0};
    stele_arena arena = {.backend = backend};
    stele_tensor before = {0};
    stele_status status = STELE_OK;

    find_held(held, s, box);
    for (int l = 0; l < s->vgg->layer_count; l++) {
        if (status || backend->fault || !held[l] || !held[l]->area) break;
        stele_layer *layer = &s->vgg->layers[l];
        stele_window window = {l, on_grid(box, layer), room_for(s, l, held[l]->area), held[l],
                               &arena};
        if (l == 0) {
            status = load_input(s, window.values, held[l], err);
        } else {
            stele_layout from = {.live = held[l - 1]};
            stele_link link = stele_layer_link(layer, STELE_FORWARD, from, held[l], &arena);
            stele_link_run(&link, before, (stele_sink){.out = window.values});
        }
        if (!status && s->sweep->wanted[l]) s->sweep->visit(s->sweep->context, &window);
        stele_arena_release(&arena);
        before = window.values;
    }
    for (int l = 0; l < s->vgg->layer_count; l++)
        stele_region_free(held[l]);
    stele_status fault = stele_backend_check(backend, err);
    return fault ? fault : status;
}

/* Equal windows, each a whole number of positions in every layer. */
static int window_edge(int length)
{
    int edge = stele_ceil_div(length, stele_ceil_div(length, MOST_WINDOW_EDGE));
    return stele_ceil_div(edge, STELE_DEEPEST_SCALE) * STELE_DEEPEST_SCALE;
}

stele_status stele_sweep_run(stele_vgg *vgg, const stele_sweep *sweep, const stele_watch *watch,
                             stele_error *err)
{
    sweeper s = {vgg,
                 sweep,
                 {0, 0, sweep->canvas->width, sweep->canvas->height},
                 .stores = {{.backend = vgg->backend}, {.backend = vgg->backend}}};
    int width = window_edge(s.picture.width), height = window_edge(s.picture.height);
    int across = stele_ceil_div(s.picture.width, width);
    int count = across * stele_ceil_div(s.picture.height, height);

    stele_status status = stele_backend_check(vgg->backend, err);
    for (int i = 0; !status && i < count; i++) {
        stele_box box = {i % across * width, i / across * height, width, height};
        status = stele_watch_tell(watch, (stele_progress){sweep->stage, i, count}, err);
        if (!status) status = run_window(&s, box, err);
    }
    stele_arena_release(&s.stores[0]);
    stele_arena_release(&s.stores[1]);
    return status;
}

stele_mix stele_window_gather(const stele_window *window, const stele_region *part)
{
    int *sources = stele_index_tiles((stele_layout){.live = window->held}, part, 1, 0);
    return (stele_mix){
        .in = window->values,
        .rows = (int)part->area,
        .width = 1,
        .sources = stele_arena_adopt(window->arena, sources, part->area * sizeof(int)),
        .scale = 1,
    };
}
