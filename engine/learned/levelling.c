#include "engine/learned/levelling.h"

#include <math.h>

#include "engine/fill/clear.h"
#include "engine/fill/sketch.h"
#include "engine/image/mean.h"

enum { LETTER = STELE_SKETCH_LETTER };

/* Of the strength of blank surface's own relief: a mark this faint is lost in it. */
static const float faint_share = 0.5F;

static stele_plane mixture(const stele_plane colour[3], const float weights[3])
{
    stele_plane sum = stele_plane_new(colour->width, colour->height);
    for (int c = 0; c < 3; c++)
        stele_plane_add(&sum, weights[c], &colour[c]);
    return sum;
}

static bool has_any(const stele_plane *plane)
{
    for (size_t i = 0; i < stele_plane_area(plane); i++)
        if (plane->values[i] > 0) return true;
    return false;
}

static stele_plane find_blank(const stele_plate *plate)
{
    stele_plane intact =
        stele_plane_threshold(stele_plane_copy(&plate->planes[STELE_PLATE_KNOWN]), 0.99F);
    if (!intact.values || !has_any(&intact)) return intact;
    float unit = plate->contrast, roughness = 0;
    stele_face_cells face = {mixture(plate->planes, (float[]){unit / 3, unit / 3, unit / 3}),
                             mixture(plate->planes, (float[]){unit, -unit, 0}), intact, intact,
                             LETTER};
    stele_plane blank = {0};
    if (face.grey.values && face.redness.values) blank = stele_clear_find(&face, &roughness);
    stele_plane_release(&face.grey);
    stele_plane_release(&face.redness);
    stele_plane_release(&intact);
    return blank;
}

static bool level(stele_plate *plate)
{
    for (int c = 0; c < 3; c++) {
        stele_plane *truth = &plate->planes[STELE_PLATE_TRUTH + c];
        if (truth->values) stele_plane_replace(&plate->planes[c], *truth);
        *truth = (stele_plane){0};
    }
    plate->blank = find_blank(plate);
    if (!plate->blank.values) return false;
    for (int c = 0; c < 3 && has_any(&plate->blank); c++) {
        stele_plane tone =
            stele_mean_where(&plate->planes[c], &plate->blank, STELE_TONE_REACH * LETTER);
        stele_plane_add(&plate->planes[c], -1, &tone);
        stele_plane_release(&tone);
        if (!plate->planes[c].values) return false;
    }
    return true;
}

bool stele_plates_level(stele_plates *plates)
{
    for (int i = 0; i < plates->count; i++)
        if (!level(&plates->items[i])) return false;
    return true;
}

void stele_levelled_subdue(stele_plane colour[3], const stele_plate *plate)
{
    size_t area = stele_plane_area(colour);
    for (int c = 0; c < 3; c++) {
        const float *relief = plate->planes[c].values, *blank = plate->blank.values;
        double squares = 0, count = 1;
        for (size_t i = 0; i < area; i++) {
            squares += blank[i] * relief[i] * relief[i];
            count += blank[i];
        }
        float most = faint_share * (float)sqrt(squares / count);
        for (size_t i = 0; i < area; i++)
            colour[c].values[i] = CLAMP(colour[c].values[i], -most, most);
    }
}

stele_plane stele_levelled_grain(const stele_fill *fill, const stele_field *field,
                                 const stele_plate *plate)
{
    const stele_plane *green = &fill->surface[1];
    stele_plane relief =
        stele_mean_nearby(green, &field->damage, STELE_TONE_REACH * field->letter_height, 1e-4F);
    for (size_t i = 0; relief.values && i < stele_plane_area(&relief); i++)
        relief.values[i] =
            field->damage.values[i] * (green->values[i] - relief.values[i]) / plate->contrast;
    stele_plane_replace(&relief, stele_sketch_reduce(&relief, field, (stele_scaling){1, 1}));
    return relief;
}
