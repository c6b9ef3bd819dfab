#include "engine/fill/hand.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/image/boxes.h"
#include "engine/random.h"
#include "kernels/vectorised.h"

enum { LAGS = STELE_HAND_LAGS, MARGIN = STELE_SKETCH_MARGIN, STEP = 2, BLOCK = 48 };
/* The search's cost is the damage times the places, so much damage gets fewer of them. */
enum {
    FEWEST_PLACES = 16000,
    MOST_PLACES = 64000,
    LITTLE_DAMAGE = 10 /* Square letter heights. */
};

/* No letter is cut twice alike, so a little writing is made into more. */
static const stele_scaling stretches[] = {{1, 1},        {1.12F, 1.04F}, {0.89F, 0.96F},
                                          {1.05F, 0.9F}, {0.95F, 1.1F},  {1.25F, 1.2F},
                                          {0.8F, 0.83F}, {1.25F, 1},     {0.8F, 1}};

static const float least_contrast = 1e-3F;

/* Divides by the root mean square, which it returns. */
static float normalise(stele_sketch *sketch)
{
    double energy = 0, count = 0;
    float *grey = sketch->grey.values;
    for (size_t i = 0; i < stele_plane_area(&sketch->grey); i++) {
        energy += sketch->share.values[i] * grey[i] * grey[i];
        count += sketch->share.values[i];
    }
    float contrast = fmaxf((float)sqrt(energy / fmax(count, 1)), least_contrast);
    for (size_t i = 0; i < stele_plane_area(&sketch->grey); i++)
        grey[i] /= contrast;
    return contrast;
}

/* Sums the products of pixels that are `dy` rows apart, for each lag across. */
STELE_VECTORISED static void sum_products(double *sums, const stele_plane *grey, int dy)
{
    enum {
        LANES = STELE_HAND_SPAN + 1,
        WAYS = 2
    }; /* Whole vectors, and sums that need not wait. */
    memset(sums, 0, STELE_HAND_SPAN * sizeof *sums);
    for (int y = MARGIN; y < grey->height - MARGIN; y++) {
        const float *row = stele_plane_row(grey, y), *other = stele_plane_row(grey, y + dy) - LAGS;
        float parts[WAYS][LANES] = {{0}};
        for (int x = MARGIN; x < grey->width - MARGIN; x += WAYS) /* The margin adds only zeros. */
#pragma GCC unroll 2
            for (int way = 0; way < WAYS; way++)
#pragma omp simd
                for (int lag = 0; lag < LANES; lag++)
                    parts[way][lag] += row[x + way] * other[x + way + lag];
        for (int way = 0; way < WAYS; way++)
            for (int lag = 0; lag < STELE_HAND_SPAN; lag++)
                sums[lag] += parts[way][lag];
    }
}

/* Every lag is divided by the same count, which keeps the covariance positive definite. */
static void measure_covariance(stele_covariance *out, const stele_sketch *sketch)
{
    double sums[LAGS + 1][STELE_HAND_SPAN];
#pragma omp parallel for
    for (int dy = 0; dy <= LAGS; dy++)
        sum_products(sums[dy], &sketch->grey, dy);
    for (int dy = 0; dy <= LAGS; dy++)
        for (int dx = -LAGS; dx <= LAGS; dx++)
            out->at[LAGS + dy][LAGS + dx] = out->at[LAGS - dy][LAGS - dx] =
                (float)(sums[dy][LAGS + dx] / fmax(sums[0][LAGS], 1));
}

/* Adds the windows that are all but wholly intact. */
static bool add_places(GArray *places, const stele_sketch *sketch, int index)
{
    stele_plane whole = stele_plane_blur(&sketch->share, 5);
    if (!whole.values) return false;
    for (int y = MARGIN; y < whole.height - MARGIN; y += STEP)
        for (int x = MARGIN; x < whole.width - MARGIN; x += STEP)
            if (stele_plane_row(&whole, y)[x] > 0.95F)
                g_array_append_vals(places, &(stele_hand_place){index, x, y}, 1);
    stele_plane_release(&whole);
    return true;
}

static int afford_places(const stele_field *field)
{
    const stele_plane *damage = &field->damage;
    float pixels = stele_plane_mean_in(damage, stele_plane_box(damage)) * stele_plane_area(damage);
    float letters = pixels / (field->letter_height * field->letter_height);
    return (int)fmaxf(MOST_PLACES / fmaxf(letters / LITTLE_DAMAGE, 1), FEWEST_PLACES);
}

/* Keeps whole blocks, since a match is only as good as its alignment. */
static int thin_places(stele_hand_place *places, int count, int most)
{
    int kept = 0;
    for (int i = 0; i < count; i++) {
        stele_hand_place place = places[i];
        stele_random random = {(uint64_t)place.sketch << 40 | (uint64_t)(place.y / BLOCK) << 20 |
                               (uint64_t)(place.x / BLOCK)};
        if (stele_random_below(&random, count) < most) places[kept++] = place;
    }
    return kept;
}

static bool add_sketch(stele_hand *hand, GArray *places, const stele_field *field,
                       stele_scaling stretch)
{
    int index = hand->sketch_count++;
    stele_sketch *sketch = &hand->sketches[index];
    if (!stele_sketch_make(sketch, field, &field->intact, stretch)) return false;
    float contrast = normalise(sketch);
    if (places->len == 0 && (index == 0 || contrast > least_contrast)) {
        hand->contrast = contrast;
        measure_covariance(&hand->covariance, sketch);
    }
    return add_places(places, sketch, index);
}

stele_status stele_hand_collect(stele_hand *out, const stele_fields *fields, float zoom,
                                const stele_watch *watch, stele_error *err)
{
    int afforded = afford_places(&fields->items[0]);
    int most = fields->count * (int)G_N_ELEMENTS(stretches);
    *out = (stele_hand){.sketches = g_new0(stele_sketch, most)};
    GArray *places = g_array_new(false, false, sizeof(stele_hand_place));
    stele_status status = STELE_OK;
    for (int i = 0; !status && i < most; i++) {
        if (i >= fields->count && (int)places->len > afforded * 3 / 4) break;
        status = stele_watch_tell(watch, (stele_progress){"mending", 0, 0}, err);
        stele_scaling stretch = stretches[i / fields->count];
        if (!status && !add_sketch(out, places, &fields->items[i % fields->count],
                                   (stele_scaling){zoom * stretch.x, zoom * stretch.y}))
            status = stele_fail_memory(err);
    }
    int count = (int)places->len;
    out->places = (stele_hand_place *)g_array_free(places, false);
    out->place_count = thin_places(out->places, count, afforded);
    return status;
}

void stele_hand_release(stele_hand *hand)
{
    for (int i = 0; i < hand->sketch_count; i++)
        stele_sketch_release(&hand->sketches[i]);
    g_free(hand->sketches);
    g_free(hand->places);
    *hand = (stele_hand){0};
}
