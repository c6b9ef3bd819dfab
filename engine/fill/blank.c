#include "engine/fill/blank.h"

#include <math.h>

#include "engine/fill/clear.h"
#include "engine/fill/tone.h"
#include "engine/image/boxes.h"
#include "engine/image/mean.h"
#include "kernels/integers.h"

static const float faintest = 1e-3F;
static const float most_stretch = 2.5F;
/* Relief that is stronger than this beside the letters could pass for their traces. A copy is
 * weakened to that, but keeps this much, or it would look smoothed. */
static const float harmless_roughness = 0.09F, least_kept = 0.65F;

static stele_plane redness(const stele_cells *cells)
{
    stele_plane red = stele_cells_reduce(cells, &cells->field->detail[0]);
    stele_plane green = stele_cells_reduce(cells, &cells->field->detail[1]);
    stele_plane_add(&red, -1, &green);
    stele_plane_release(&green);
    return red;
}

static bool find_clear(stele_blank *blank, float *roughness)
{
    float height = blank->cells.letter_height;
    stele_face_cells face = {
        .grey = stele_cells_reduce(&blank->cells, &blank->cells.field->grey),
        .redness = redness(&blank->cells),
        .intact = stele_plane_threshold(
            stele_cells_reduce(&blank->cells, &blank->cells.field->intact), 0.999F),
        .near = stele_plane_threshold(stele_plane_blur(&blank->damage, height), 0.01F),
        .letter_height = height};
    bool ok = face.grey.values && face.intact.values && face.near.values;
    if (ok && stele_plane_mean_in(&face.intact, stele_plane_box(&face.intact)) > 0) {
        blank->clear = stele_clear_find(&face, roughness);
        ok = blank->clear.values;
        for (size_t i = 0; ok && i < stele_plane_area(&blank->clear); i++)
            blank->clear_count += blank->clear.values[i] == 1;
    }
    stele_plane_release(&face.grey);
    stele_plane_release(&face.redness);
    stele_plane_release(&face.intact);
    stele_plane_release(&face.near);
    return ok;
}

static float measure_stretch(const stele_plane *smooth, const stele_plane *clear)
{
    double across = faintest, down = faintest;
    for (int y = 1; y < smooth->height; y++) {
        const float *row = stele_plane_row(smooth, y), *above = row - smooth->width;
        const float *weight = stele_plane_row(clear, y);
        for (int x = 1; x < smooth->width; x++) {
            across += weight[x] * (row[x] - row[x - 1]) * (row[x] - row[x - 1]);
            down += weight[x] * (row[x] - above[x]) * (row[x] - above[x]);
        }
    }
    return CLAMP((float)(down / across), 1 / most_stretch, most_stretch);
}

static bool find_relief(stele_blank *blank, float roughness)
{
    const stele_cells *cells = &blank->cells;
    float sigma = STELE_THINNEST_STROKE * cells->letter_height;
    float kept = CLAMP(harmless_roughness / roughness, least_kept, 1);
    blank->relief = stele_plane_new(blank->clear.width, blank->clear.height);
    for (int c = 0; blank->relief.values && c < 3; c++) {
        stele_plane *base = &blank->base[c];
        const float *tone = blank->tone[c].values;
        *base = stele_cells_reduce(cells, &cells->field->detail[c]);
        for (size_t i = 0; base->values && i < stele_plane_area(base); i++) {
            base->values[i] -= tone[i];
            blank->relief.values[i] += base->values[i] / 3;
        }
        stele_plane_replace(base, stele_plane_blur(base, sigma));
        if (!base->values) return false;
        for (size_t i = 0; i < stele_plane_area(base); i++)
            base->values[i] = tone[i] + (1 - kept) * base->values[i];
    }
    stele_plane smooth = stele_plane_blur(&blank->relief, sigma);
    if (!smooth.values) return false;
    blank->stretch = measure_stretch(&smooth, &blank->clear);
    stele_plane_release(&smooth);
    return true;
}

/* The steps from one pixel of each cell to the next across and down. */
static stele_plane steps(const stele_blank *blank)
{
    const stele_cells *cells = &blank->cells;
    const stele_plane *grey = &cells->field->grey;
    stele_plane out = stele_plane_new(blank->clear.width, blank->clear.height);
    for (int y = 0; out.values && y < out.height; y++) {
        int top = cells->box.y + y * cells->side;
        const float *row = stele_plane_row(grey, top);
        const float *below = stele_plane_row(grey, stele_min(top + 1, grey->height - 1));
        for (int x = 0; x < out.width; x++) {
            int at = cells->box.x + x * cells->side, next = stele_min(at + 1, grey->width - 1);
            stele_plane_row(&out, y)[x] =
                fabsf(row[next] - row[at]) + fabsf(below[at] - row[at]) + faintest;
        }
    }
    return out;
}

static bool find_grain(stele_blank *blank)
{
    float height = blank->cells.letter_height;
    stele_plane fine = steps(blank);
    blank->grain = stele_mean_where(&fine, &blank->clear, STELE_TONE_REACH * height);
    blank->grain_around = stele_mean_where(&fine, &blank->clear, height);
    stele_plane_release(&fine);
    return blank->grain.values && blank->grain_around.values;
}

bool stele_blank_find(stele_blank *out, stele_cells cells, const stele_lighting *lighting)
{
    *out = (stele_blank){
        .cells = cells,
        .damage = stele_plane_threshold(stele_cells_reduce(&cells, &cells.field->damage), 0)};
    float roughness = 0;
    if (!find_clear(out, &roughness)) return false;
    if (!out->clear_count) return true;
    return stele_tone_find(out, lighting) && find_relief(out, roughness) && find_grain(out);
}

void stele_blank_release(stele_blank *blank)
{
    stele_plane_release(&blank->damage);
    stele_plane_release(&blank->clear);
    for (int c = 0; c < 3; c++) {
        stele_plane_release(&blank->tone[c]);
        stele_plane_release(&blank->base[c]);
    }
    stele_plane_release(&blank->relief);
    stele_plane_release(&blank->grain);
    stele_plane_release(&blank->grain_around);
    *blank = (stele_blank){0};
}
