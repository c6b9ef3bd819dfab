#include "engine/image/rows.h"

#include <omp.h>
#include <stdatomic.h>
#include <string.h>

#include "engine/image/library.h"
#include "engine/image/walk.h"

enum { STRIP_ROWS = 32 };

static int fill_region(VipsRegion *tile, void *, void *region, void *, gboolean *)
{
    vips_region_black(tile);
    for (stele_walk walk = stele_walk_start(region, stele_tile_box(tile)); stele_walk_next(&walk);)
        memset(VIPS_REGION_ADDR(tile, walk.run.x0, walk.run.y), G_MAXUINT8,
               (size_t)(walk.run.x1 - walk.run.x0));
    return 0;
}

VipsImage *stele_region_image(const stele_region *region, int width, int height)
{
    stele_vips_form form = {width, height, 1, VIPS_FORMAT_UCHAR, VIPS_INTERPRETATION_B_W};
    return stele_vips_generate(form, fill_region, (void *)region, NULL);
}

stele_status stele_rows_visit(VipsImage *image, stele_box box, stele_row_visitor *visit,
                              void *context, stele_error *err)
{
    VipsRegion *strip = vips_region_new(image);
    stele_status status = strip ? STELE_OK : stele_fail_memory(err);
    for (int row = 0; !status && row < box.height; row++) {
        VipsRect rows = {box.x, box.y + row, box.width, MIN(STRIP_ROWS, box.height - row)};
        if (row % STRIP_ROWS == 0 && vips_region_prepare(strip, &rows))
            status = stele_fail_memory(err);
        else
            status = visit(context, rows.top, VIPS_REGION_ADDR(strip, box.x, rows.top), err);
    }
    g_clear_object(&strip);
    return status;
}

/* Not `omp ordered`, which spins: on a busy machine that doubled the time of a master's writing. */
struct stele_turns {
    GMutex lock;
    GCond passed;
    int next_row;
};

void stele_strip_await_turn(stele_strip strip)
{
    g_mutex_lock(&strip.turns->lock);
    while (strip.turns->next_row != strip.box.y)
        g_cond_wait(&strip.turns->passed, &strip.turns->lock);
    g_mutex_unlock(&strip.turns->lock);
}

static void pass_turn(stele_strip strip)
{
    stele_strip_await_turn(strip);
    g_mutex_lock(&strip.turns->lock);
    strip.turns->next_row += strip.box.height;
    g_cond_broadcast(&strip.turns->passed);
    g_mutex_unlock(&strip.turns->lock);
}

stele_status stele_strips_visit(const VipsImage *image, int rows, stele_strip_visitor *visit,
                                void *context, const stele_watch *watch, const char *stage,
                                stele_error *err)
{
    int height = image->Ysize;
    atomic_bool failed = false;
    struct stele_turns turns = {.next_row = 0};
    g_mutex_init(&turns.lock);
    g_cond_init(&turns.passed);
#pragma omp parallel for schedule(static, 1) if (height > rows)
    for (int top = 0; top < height; top += rows) {
        const stele_watch *own = omp_get_thread_num() == 0 ? watch : NULL;
        stele_strip strip = {{0, top, image->Xsize, MIN(rows, height - top)}, &turns};
        stele_error failure;
        bool fails =
            !failed && (stele_watch_tell(own, (stele_progress){stage, top, height}, &failure) ||
                        visit(context, strip, &failure));
        if (fails && !atomic_exchange(&failed, true)) *err = failure;
        pass_turn(strip);
    }
    g_cond_clear(&turns.passed);
    g_mutex_clear(&turns.lock);
    return failed ? err->status : STELE_OK;
}
