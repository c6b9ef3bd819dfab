#include "engine/object/ground.h"

#include <math.h>
#include <stdlib.h>

#include "engine/image/boxes.h"
#include "engine/letters/bands.h"
#include "engine/letters/strips.h"

enum {
    CELLS_IN_LETTER = 11,
    MEDIAN_REACH = 3, /* Cells each way. */
    MOST_CELLS = 1 << 16,
    LEVELS = 256,
    LOWEST_BAND = 11, /* Where the usual letter is STELE_BAND_HEIGHT. */
    HIGHEST_BAND = 32,
};
static const float black = 0.1F; /* Added before a logarithm, so that noise in the dark is small. */
static const float hue_weight = 2;
static const float boldest_mark =
    0.15F; /* So that one hard edge does not outweigh faint letters. */

static stele_plane scaled(const stele_plane *plane, float scale)
{
    return stele_plane_resize(plane, stele_max((int)lroundf((float)plane->width * scale), 1),
                              stele_max((int)lroundf((float)plane->height * scale), 1));
}

/* The levels in a window that slides along a row, and their median, which moves little (Huang). */
typedef struct {
    int bins[LEVELS], count;
    int median, below;
} histogram;

static void count_column(histogram *h, const stele_plane *levels, int x, int y, int change)
{
    if (x < 0 || x >= levels->width) return;
    int last = stele_min(y + MEDIAN_REACH, levels->height - 1);
    for (int row = stele_max(y - MEDIAN_REACH, 0); row <= last; row++) {
        int level = (int)stele_plane_row(levels, row)[x];
        if (level < 0) continue;
        h->bins[level] += change;
        h->count += change;
        if (level < h->median) h->below += change;
    }
}

static int settle(histogram *h)
{
    while (h->below > h->count / 2)
        h->below -= h->bins[--h->median];
    while (h->count && h->below + h->bins[h->median] <= h->count / 2)
        h->below += h->bins[h->median++];
    return h->median;
}

/* `sum` is a colour times `share`. */
static stele_plane median_colour(const stele_plane *sum, const stele_plane *share)
{
    stele_plane levels = stele_plane_resize(sum, share->width, share->height);
    stele_plane out = stele_plane_copy(&levels);
    for (size_t i = 0; out.values && i < stele_plane_area(&out); i++)
        levels.values[i] = share->values[i] < 0.1F
                               ? -1
                               : CLAMP(levels.values[i] / share->values[i], 0, 1) * (LEVELS - 1);
    for (int y = 0; out.values && y < out.height; y++) {
        histogram window = {0};
        for (int x = -MEDIAN_REACH; x < out.width; x++) {
            count_column(&window, &levels, x + MEDIAN_REACH, y, 1);
            count_column(&window, &levels, x - MEDIAN_REACH - 1, y, -1);
            if (x >= 0)
                stele_plane_row(&out, y)[x] = logf((float)settle(&window) / (LEVELS - 1) + black);
        }
    }
    stele_plane_release(&levels);
    return out;
}

/* The overview's green at another scale. */
typedef struct {
    stele_plane grey, missing;
} view;

static bool view_make(view *out, const stele_overview *overview, float scale)
{
    *out = (view){scaled(&overview->colour[1], scale), scaled(&overview->share, scale)};
    if (!out->grey.values || !out->missing.values) return false;
    for (size_t i = 0; i < stele_plane_area(&out->grey); i++) {
        out->grey.values[i] /= fmaxf(out->missing.values[i], 1e-3F);
        out->missing.values[i] = fmaxf(1 - out->missing.values[i], 0);
    }
    return true;
}

static void view_release(view *v)
{
    stele_plane_release(&v->grey);
    stele_plane_release(&v->missing);
}

static bool find_marks(stele_ground *ground, const view *v)
{
    stele_plane marks = stele_plane_resize(&ground->colour[1], v->grey.width, v->grey.height);
    for (size_t i = 0; marks.values && i < stele_plane_area(&marks); i++) {
        float mark = fabsf(v->grey.values[i] - stele_ground_value(marks.values[i]));
        marks.values[i] =
            v->missing.values[i] > 0.5F ? 0 : fminf(mark * mark, boldest_mark * boldest_mark);
    }
    ground->marks = stele_plane_resize(&marks, ground->seen.width, ground->seen.height);
    stele_plane_release(&marks);
    return ground->marks.values;
}

static bool add_writing(stele_ground *ground, const view *v)
{
    stele_plane *writing = &ground->writing;
    stele_bands bands;
    if (!stele_bands_find(&bands, &v->grey, &v->missing, LOWEST_BAND, HIGHEST_BAND)) return false;
    float scale = (float)writing->width / (float)v->grey.width;
    for (const stele_band *band = bands.items; band < bands.items + bands.count; band++) {
        /* The middle of its strip: the ends may be off the object. */
        stele_box box = stele_box_around(band->x * scale, band->y * scale,
                                         STELE_STRIP_WIDTH * scale / 2, band->height * scale);
        box = stele_box_intersect(box, stele_plane_box(writing));
        for (int y = box.y; y < box.y + box.height; y++)
            for (int x = box.x; x < box.x + box.width; x++)
                stele_plane_row(writing, y)[x] +=
                    sqrtf(band->evidence) * stele_plane_row(&ground->marks, y)[x];
    }
    free(bands.items);
    return true;
}

/* Lines differ in height, so they are sought at two scales. */
static bool find_strokes(stele_ground *ground, const stele_overview *overview, float height)
{
    view coarse = {0}, fine = {0};
    float scale = fminf(STELE_BAND_HEIGHT / height, 0.6F);
    ground->writing = stele_plane_new(ground->seen.width, ground->seen.height);
    bool ok = ground->writing.values && view_make(&coarse, overview, scale) &&
              view_make(&fine, overview, scale / 0.6F) && find_marks(ground, &fine) &&
              add_writing(ground, &coarse) && add_writing(ground, &fine);
    view_release(&coarse);
    view_release(&fine);
    return ok;
}

bool stele_ground_find(stele_ground *out, const stele_overview *overview, float letter_height)
{
    float height = letter_height / (float)overview->factor;
    float scale = fminf(CELLS_IN_LETTER / height,
                        fminf(sqrtf(MOST_CELLS / (float)stele_plane_area(&overview->share)), 1));
    *out = (stele_ground){.letter_height = height * scale, .seen = scaled(&overview->share, scale)};
    if (!out->seen.values) return false;
    for (int c = 0; c < 3; c++) {
        out->colour[c] = median_colour(&overview->colour[c], &out->seen);
        if (!out->colour[c].values) return false;
    }
    out->seen = stele_plane_threshold(out->seen, 0.8F);
    return find_strokes(out, overview, height);
}

float stele_colour_contrast(stele_colour a, stele_colour b)
{
    float red = a.red - b.red, green = a.green - b.green, blue = a.blue - b.blue;
    float light = (red + green + blue) / 3;
    float warm = (red - blue) / 2, tint = green - light;
    return sqrtf(light * light + hue_weight * hue_weight * (warm * warm + tint * tint));
}

float stele_ground_value(float colour)
{
    return expf(colour) - black;
}

void stele_ground_release(stele_ground *ground)
{
    stele_plane_release(&ground->seen);
    for (int c = 0; c < 3; c++)
        stele_plane_release(&ground->colour[c]);
    stele_plane_release(&ground->marks);
    stele_plane_release(&ground->writing);
    *ground = (stele_ground){0};
}
