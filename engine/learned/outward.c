#include "engine/learned/outward.h"

#include "engine/image/boxes.h"
#include "engine/learned/predict.h"

/* A patch is three cells each way, and only its middle one is kept. */
enum { SIDE = STELE_PATCH_SIDE, CELL = SIDE / 3 };

typedef struct {
    stele_plane inputs[STELE_PLATE_INPUTS]; /* All borrowed, but for the lost. */
    stele_graph *graph;
    stele_node *patch, *made;
    GArray *cells; /* Of stele_box: those with damage that is still to fill. */
} filling;

static GArray *damaged_cells(const stele_plate *plate)
{
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(stele_box));
    for (stele_box cell = {0, 0, CELL, CELL}; cell.y < plate->planes->height; cell.y += CELL)
        for (cell.x = 0; cell.x < plate->planes->width; cell.x += CELL)
            if (stele_plate_damage_within(plate, cell).width) g_array_append_val(cells, cell);
    return cells;
}

static float shown_round(const filling *state, stele_box cell)
{
    return 1 - stele_plane_mean_in(&state->inputs[STELE_PLATE_LOST], stele_box_grow(cell, CELL));
}

static stele_status fill_cell(filling *state, stele_box cell, stele_error *err)
{
    stele_plane *lost = &state->inputs[STELE_PLATE_LOST];
    stele_box box = stele_box_grow(cell, CELL);
    float values[SIDE * SIDE * STELE_PLATE_INPUTS];
    stele_planes_cut(values, state->inputs, STELE_PLATE_INPUTS, box);
    stele_node_write(state->patch, values);
    if (stele_graph_run(state->graph, err) || stele_node_read(values, state->made, err))
        return err->status;
    cell = stele_box_intersect(cell, stele_plane_box(lost));
    stele_tile_paste(state->inputs, cell, box, values);
    stele_plane_set_in(lost, cell, 0);
    return STELE_OK;
}

/* Moves to the end of the cells those that have most to go by, and returns how many others. */
static guint choose_wave(const filling *state)
{
    stele_box *cells = &g_array_index(state->cells, stele_box, 0);
    guint others = 0;
    float *shown = g_new(float, state->cells->len);
    float most = 0;
    for (guint i = 0; i < state->cells->len; i++) {
        shown[i] = shown_round(state, cells[i]);
        most = MAX(most, shown[i]);
    }
    for (guint i = 0; i < state->cells->len; i++) {
        if (shown[i] >= most / 2) continue;
        stele_box other = cells[i];
        cells[i] = cells[others];
        cells[others++] = other;
    }
    g_free(shown);
    return others;
}

static stele_status fill_cells(filling *state, const stele_watch *watch, stele_error *err)
{
    GArray *cells = state->cells;
    int count = (int)cells->len;
    while (cells->len)
        for (guint others = choose_wave(state); cells->len > others;
             g_array_set_size(cells, cells->len - 1))
            if (stele_watch_tell(watch, (stele_progress){"mending", count - (int)cells->len, count},
                                 err) ||
                fill_cell(state, g_array_index(cells, stele_box, cells->len - 1), err))
                return err->status;
    return STELE_OK;
}

stele_status stele_outward_fill(stele_plane colour[3], const stele_learner *learner,
                                const stele_plate *plate, const stele_plane *shown,
                                const stele_plane *grain, const stele_watch *watch,
                                stele_error *err)
{
    stele_plane lost = stele_plane_new(shown->width, shown->height);
    if (!lost.values) return stele_fail_memory(err);
    for (size_t i = 0; i < stele_plane_area(&lost); i++) {
        lost.values[i] = shown->values[i] < 0.95F || stele_plate_damage(plate, i) > 0;
        for (int c = 0; c < 3; c++)
            colour[c].values[i] *= 1 - lost.values[i];
    }
    filling state = {{colour[0], colour[1], colour[2], lost, *grain},
                     .cells = damaged_cells(plate)};
    stele_status status =
        stele_graph_open(&state.graph, learner->backend, learner->type, NULL, err);
    if (!status) {
        state.patch = stele_nn_input(state.graph, (stele_shape){1, SIDE, SIDE, STELE_PLATE_INPUTS});
        state.made = stele_predict(learner, state.patch);
        status = stele_graph_finish(state.graph, NULL, err);
    }
    if (!status) status = fill_cells(&state, watch, err);
    for (int c = 0; c < 3; c++)
        stele_plane_add(&colour[c], -1, grain);
    stele_graph_close(state.graph);
    g_array_unref(state.cells);
    stele_plane_release(&lost);
    return status;
}
