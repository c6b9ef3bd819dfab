#include "engine/mesa/grams.h"

#include <stdlib.h>

#include "engine/mesa/tally.h"

static void visit(void *context, const stele_window *window)
{
    const stele_tally *tallies = context;
    for (int tap = 0; tap < STELE_TAPS; tap++)
        stele_tally_add(&tallies[tap], window);
}

stele_status stele_grams_measure(stele_grams *out, stele_vgg *vgg, const stele_canvas *canvas,
                                 const stele_region *region, int taps, const stele_watch *watch,
                                 stele_error *err)
{
    stele_arena arena = {.backend = vgg->backend};
    stele_tally tallies[STELE_TAPS] = {0};
    stele_sweep sweep = {canvas, .visit = visit, .context = tallies, .stage = "exemplars"};
    stele_box picture = {0, 0, canvas->width, canvas->height};
    for (int tap = 0; tap < taps; tap++) {
        tallies[tap] = stele_tally_open(vgg, tap, picture, region, &arena);
        sweep.wanted[tallies[tap].layer] = tallies[tap].positions;
    }

    *out = (stele_grams){0};
    stele_status status = stele_sweep_run(vgg, &sweep, watch, err);
    for (int tap = 0; tap < taps; tap++) {
        if (!status && tallies[tap].total_weight > 0) {
            out->channels[tap] = tallies[tap].channels;
            out->matrix[tap] = stele_tally_download(&tallies[tap], vgg->backend);
        }
        stele_region_free(tallies[tap].positions);
    }
    if (!status) status = stele_backend_check(vgg->backend, err);
    stele_arena_release(&arena);
    if (status) stele_grams_release(out);
    return status;
}

void stele_grams_release(stele_grams *grams)
{
    for (int tap = 0; tap < STELE_TAPS; tap++)
        free(grams->matrix[tap]);
    *grams = (stele_grams){0};
}
