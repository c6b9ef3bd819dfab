#include "engine/metrics/flow.h"

#include <string.h>

#include "engine/image/boxes.h"
#include "engine/image/rows.h"
#include "engine/vgg/vgg.h"

/* A convolution waits for this many rows, so that its filter is not read for too few positions. */
enum { LEAST_ROWS = 16 };

typedef struct {
    stele_box grid, own;  /* All of a stage's positions, and the strip's share. */
    stele_region *needed; /* All that will be computed. */
    int top, bottom;      /* The rows that are held. */
    stele_tensor values[STELE_MOST_FLOWING];
    size_t room; /* In positions. */
} band;

static int extent_after(const stele_trunk_stage *stage, int extent)
{
    int span = extent + 2 * stage->pad - stage->kernel;
    return span < 0 ? 0 : span / stage->stride + 1;
}

bool stele_flow_fits(const stele_trunk *trunk, int width, int height)
{
    int extent = MIN(width, height);
    for (int s = 1; s < trunk->count; s++)
        extent = extent_after(&trunk->stages[s], extent);
    return extent > 0;
}

/* How far past the inputs that it stands over a position reads. */
static int reach_of(const stele_trunk_stage *stage)
{
    return MAX(stage->pad, stage->kernel - stage->pad - stage->stride);
}

/* Forwards, where each tap can differ; then backwards, what those positions are made from. */
static bool plan(band *bands, const stele_flow *flow)
{
    const stele_trunk_stage *stages = flow->trunk->stages;
    bands[0].grid = (stele_box){0, 0, flow->pictures[0]->width, flow->pictures[0]->height};
    bands[0].needed = stele_region_new();
    stele_region *changed = stele_region_copy(flow->unequal);
    for (int s = 1, scale = 1; s < flow->trunk->count; s++) {
        stele_box before = bands[s - 1].grid;
        stele_box grid = bands[s].grid = (stele_box){0, 0, extent_after(&stages[s], before.width),
                                                     extent_after(&stages[s], before.height)};
        scale *= stages[s].stride;
        bands[s].own =
            stele_box_intersect(grid, (stele_box){flow->left / scale, 0,
                                                  (flow->right - flow->left) / scale, grid.height});
        stele_region_replace(&changed, stele_region_dilate(changed, reach_of(&stages[s]),
                                                           before.width, before.height));
        stele_region_replace(&changed, stele_region_shrink(changed, stages[s].stride));
        bands[s].needed =
            stages[s].head ? stele_region_clip(changed, bands[s].own) : stele_region_new();
    }
    stele_region_free(changed);
    for (int s = flow->trunk->count - 1; s > 0; s--) {
        band *before = &bands[s - 1];
        stele_region *read = stele_region_enlarge(bands[s].needed, stages[s].stride);
        stele_region_replace(&read, stele_region_dilate(read, reach_of(&stages[s]),
                                                        before->grid.width, before->grid.height));
        stele_region_replace(&before->needed, stele_region_union(before->needed, read));
        stele_region_free(read);
    }
    return bands[0].needed;
}

/* How many of the needed positions lie above a row. */
static size_t count_above(const band *of, int row)
{
    size_t run = stele_region_seek(of->needed, 0, row);
    return run < of->needed->run_count ? of->needed->runs[run].first : of->needed->area;
}

static stele_region *rows_of(const band *of, int top, int bottom)
{
    return stele_region_clip(of->needed, (stele_box){0, top, of->grid.width, bottom - top});
}

/* Keeps the first `kept` positions. */
static void make_room(stele_tensor *values, size_t kept, size_t room, stele_backend *backend)
{
    void *larger = NULL;
    STELE_DO(backend, allocate, &larger, room * stele_row_size(*values));
    if (!larger) return;
    if (kept) memcpy(larger, values->data, kept * stele_row_size(*values));
    backend->ops->release(backend, values->data);
    values->data = larger;
}

/* Adds the rows up to `bottom`, and points `fresh` at the room for them. false after a fault. */
static bool extend(band *to, stele_tensor *fresh, const stele_trunk_stage *stage,
                   const stele_flow *flow, int bottom)
{
    size_t kept = count_above(to, to->bottom) - count_above(to, to->top);
    size_t wanted = count_above(to, bottom) - count_above(to, to->top);
    bool grows = wanted >= to->room;
    if (grows) to->room = wanted + wanted / 4 + 1;
    for (int i = 0; i < flow->count; i++) {
        stele_tensor *values = &to->values[i];
        *values = (stele_tensor){values->data, stage->type, (int)wanted, stage->channels};
        if (grows) make_room(values, kept, to->room, flow->trunk->backend);
        if (flow->trunk->backend->fault) return false;
        fresh[i] = *values;
        fresh[i].data = (char *)values->data + kept * stele_row_size(*values);
    }
    to->bottom = bottom;
    return true;
}

static void drop_above(band *from, int pictures, int top)
{
    top = CLAMP(top, from->top, from->bottom);
    size_t dropped = count_above(from, top) - count_above(from, from->top);
    size_t kept = count_above(from, from->bottom) - count_above(from, top);
    for (int i = 0; i < pictures && kept; i++) {
        char *data = from->values[i].data;
        size_t size = stele_row_size(from->values[i]);
        memmove(data, data + dropped * size, kept * size);
    }
    from->top = top;
}

/* As the networks were trained: less ImageNet's mean, over its deviation. */
static stele_status read_pixels(float *values, const stele_picture *picture,
                                const stele_region *part, stele_error *err)
{
    stele_box box = stele_region_bounds(part);
    g_autofree float *rgb = g_new(float, 3 * (size_t)box.width * (size_t)box.height);
    if (stele_picture_read(picture, box, rgb, err)) return err->status;
    for (const stele_run *run = part->runs; run < part->runs + part->run_count; run++) {
        const float *pixel =
            rgb + 3 * ((size_t)(run->y - box.y) * (size_t)box.width + (size_t)(run->x0 - box.x));
        for (int x = run->x0; x < run->x1; x++)
            for (int c = 0; c < 3; c++)
                *values++ = (*pixel++ - stele_vgg_mean[c]) * stele_vgg_gains[c];
    }
    return STELE_OK;
}

static stele_status feed(band *input, const stele_flow *flow, stele_error *err)
{
    int bottom = MIN(input->bottom + LEAST_ROWS, input->grid.height);
    stele_tensor fresh[STELE_MOST_FLOWING];
    stele_region *part = rows_of(input, input->bottom, bottom);
    if (!part) return stele_fail_memory(err);
    bool ready = extend(input, fresh, flow->trunk->stages, flow, bottom) && part->area;
    stele_status status = stele_backend_check(flow->trunk->backend, err);
    for (int i = 0; !status && ready && i < flow->count; i++)
        status = read_pixels(fresh[i].data, flow->pictures[i], part, err);
    stele_region_free(part);
    return status;
}

/* Computes the rows whose inputs have all come, if they are enough or the last. */
static void advance(band *next, band *before, const stele_trunk_stage *stage,
                    const stele_flow *flow)
{
    bool last = before->bottom == before->grid.height;
    int top = next->bottom;
    int bottom =
        last ? next->grid.height : extent_after(stage, before->bottom - stage->pad) / 2 * 2;
    if (bottom - top < (last || !stage->filter ? 1 : LEAST_ROWS)) return;

    stele_backend *backend = flow->trunk->backend;
    stele_region *from = rows_of(before, before->top, before->bottom),
                 *onto = rows_of(next, top, bottom);
    stele_tensor fresh[STELE_MOST_FLOWING];
    if (stele_backend_has(backend, from) && stele_backend_has(backend, onto) &&
        extend(next, fresh, stage, flow, bottom) && onto->area) {
        stele_stage_run(stage, backend, flow->count, before->values, from, fresh, onto);
        stele_tap_rows rows = {
            stage, next->grid, {next->own.x, top, next->own.width, bottom - top}, onto, fresh};
        if (stage->head && !backend->fault) flow->visit(flow->context, &rows);
    }
    stele_region_free(onto);
    stele_region_free(from);
    drop_above(before, flow->count, bottom * stage->stride - stage->pad);
}

stele_status stele_flow_run(const stele_flow *flow, const stele_watch *watch, stele_error *err)
{
    const stele_trunk *trunk = flow->trunk;
    band bands[STELE_MOST_STAGES] = {0}, *deepest = &bands[trunk->count - 1];
    stele_status status = plan(bands, flow) ? STELE_OK : stele_fail_memory(err);
    while (!status && bands->bottom < bands->grid.height) {
        status = stele_watch_tell(
            watch, (stele_progress){"scoring", bands->bottom, bands->grid.height}, err);
        if (!status) status = feed(bands, flow, err);
        if (status) break;
        for (int s = 1; s < trunk->count; s++)
            advance(&bands[s], &bands[s - 1], &trunk->stages[s], flow);
        deepest->top = deepest->bottom; /* No stage reads it. */
        status = stele_backend_check(trunk->backend, err);
    }
    for (band *each = bands; each <= deepest; each++) {
        stele_region_free(each->needed);
        for (int i = 0; i < flow->count; i++)
            trunk->backend->ops->release(trunk->backend, each->values[i].data);
    }
    return status;
}
