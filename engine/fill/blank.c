#include "engine/fill/blank.h"

#include <math.h>

#include "engine/image/mean.h"
#include "engine/quantile.h"
#include "kernels/integers.h"

/* Lengths are in letter heights. */
static const float cells_in_letter = 40;
static const float thinnest_stroke = 1.0F / 40, mark_reach = 1.0F / 32, tone_reach = 1.0F / 4;
static const float surround = 1;
/* At least this share of the face round the damage is taken to be blank, and a mark is whatever
 * stands out from the tone this many times as far as the top of that share does. */
static const float quiet_share = 0.25F, mark_contrast = 2.2F;
/* Less than this is lost in 8 bits. */
static const float faintest = 0.5F / 255;
static const float least_share = 0.05F; /* Of clear cells, below which a close mean is weak. */
static const float most_stretch = 2.5F;

/* The mean of each cell's pixels. */
static stele_plane reduce(const stele_plane *plane, int cell)
{
    stele_plane out =
        stele_plane_new(stele_ceil_div(plane->width, cell), stele_ceil_div(plane->height, cell));
    for (int y = 0; out.values && y < plane->height; y++) {
        const float *pixels = stele_plane_row(plane, y);
        float *cells = stele_plane_row(&out, y / cell);
        int rows = stele_min(cell, plane->height - y / cell * cell);
        for (int x = 0; x < out.width; x++) {
            int columns = stele_min(cell, plane->width - x * cell);
            float sum = 0;
            for (int i = 0; i < columns; i++)
                sum += *pixels++;
            cells[x] += sum / (float)(rows * columns);
        }
    }
    return out;
}

static stele_plane exceeding(stele_plane plane, float limit)
{
    for (size_t i = 0; plane.values && i < stele_plane_area(&plane); i++)
        plane.values[i] = plane.values[i] > limit;
    return plane;
}

/* What tells marks from blank surface. */
typedef struct {
    stele_plane grey, redness; /* Red paint may be no darker than its stone. */
    stele_plane intact;
    stele_plane near; /* Above 0 round the damage. */
    float letter_height;
} survey;

/* The square of each cell's stroke-sized departure from the mean of the trusted cells round it. */
static stele_plane departure(const survey *s, const stele_plane *channel, const stele_plane *trust)
{
    stele_plane out = stele_mean_where(channel, trust, tone_reach * s->letter_height);
    for (size_t i = 0; out.values && i < stele_plane_area(&out); i++)
        out.values[i] = (channel->values[i] - out.values[i]) * s->intact.values[i];
    stele_plane_replace(&out, stele_plane_blur(&out, thinnest_stroke * s->letter_height));
    for (size_t i = 0; out.values && i < stele_plane_area(&out); i++)
        out.values[i] *= out.values[i];
    return out;
}

static stele_plane mark_energy(const survey *s, const stele_plane *trust)
{
    stele_plane energy = departure(s, &s->grey, trust), red = departure(s, &s->redness, trust);
    if (!red.values) stele_plane_release(&energy);
    for (size_t i = 0; energy.values && i < stele_plane_area(&energy); i++)
        energy.values[i] += 2 * red.values[i];
    stele_plane_release(&red);
    stele_plane_replace(&energy, stele_plane_blur(&energy, mark_reach * s->letter_height));
    return energy;
}

/* The least energy of a mark. Margins are often smoother than the place to be filled, so it is
 * judged near that, if any face is left there. */
static float mark_limit(const survey *s, const stele_plane *energy)
{
    enum { MOST_SAMPLES = 1 << 16, ENOUGH = 64 };
    size_t area = stele_plane_area(energy), step = (area / MOST_SAMPLES + 1) | 1, count = 0;
    float *samples = g_new(float, MOST_SAMPLES);
    for (int anywhere = 0; anywhere <= 1 && count < ENOUGH; anywhere++) {
        count = 0;
        for (size_t i = 0; i < area; i += step)
            if (s->intact.values[i] > 0 && (anywhere || s->near.values[i] > 0))
                samples[count++] = energy->values[i];
    }
    float quiet = stele_quantile(samples, count, quiet_share, 0);
    g_free(samples);
    return mark_contrast * mark_contrast * (quiet + faintest * faintest);
}

/* 1 on the intact cells that bear no mark. The lighting took the strokes into its mean, so the
 * tone from which they stand out is found by turns, each time trusting the marks less. */
static stele_plane unmarked(const survey *s)
{
    enum { ROUNDS = 3 };
    stele_plane weight = stele_plane_copy(&s->intact);
    for (int round = 1; weight.values && round <= ROUNDS; round++) {
        stele_plane_replace(&weight, mark_energy(s, &weight));
        float limit = weight.values ? mark_limit(s, &weight) : 0;
        for (size_t i = 0; weight.values && i < stele_plane_area(&weight); i++) {
            float excess = weight.values[i] / limit;
            float trust = round < ROUNDS ? 1 / (1 + 4 * excess * excess) : (float)(excess < 1);
            weight.values[i] = s->intact.values[i] * trust;
        }
    }
    return weight;
}

static stele_plane redness(const stele_blank *blank)
{
    stele_plane red = reduce(&blank->field->detail[0], blank->cell);
    stele_plane green = reduce(&blank->field->detail[1], blank->cell);
    if (!green.values) stele_plane_release(&red);
    for (size_t i = 0; red.values && i < stele_plane_area(&red); i++)
        red.values[i] -= green.values[i];
    stele_plane_release(&green);
    return red;
}

static bool find_clear(stele_blank *blank)
{
    float height = blank->letter_height;
    survey s = {.grey = reduce(&blank->field->grey, blank->cell),
                .redness = redness(blank),
                .intact = exceeding(reduce(&blank->field->intact, blank->cell), 0.999F),
                .near = exceeding(stele_plane_blur(&blank->damage, surround * height), 0.01F),
                .letter_height = height};
    bool ok = s.grey.values && s.intact.values && s.near.values, any = false;
    for (size_t i = 0; ok && !any && i < stele_plane_area(&s.intact); i++)
        any = s.intact.values[i] > 0;
    if (any) {
        stele_plane kept = unmarked(&s);
        /* Keeps off the marks' faint skirts, which would show their outlines. */
        blank->clear = stele_plane_blur(&kept, mark_reach * height);
        ok = blank->clear.values;
        for (size_t i = 0; ok && i < stele_plane_area(&kept); i++) {
            float rise = (blank->clear.values[i] - 0.65F) / 0.25F;
            blank->clear.values[i] = kept.values[i] * CLAMP(rise, 0, 1);
            blank->clear_count += blank->clear.values[i] == 1;
        }
        stele_plane_release(&kept);
    }
    blank->relief = s.grey;
    stele_plane_release(&s.redness);
    stele_plane_release(&s.intact);
    stele_plane_release(&s.near);
    return ok;
}

/* Adds `times` one channel of the lighting to a plane of cells. */
static void add_light(stele_plane *cells, const stele_blank *blank, const stele_lighting *lighting,
                      int channel, float times)
{
    const stele_plane *grid = &lighting->colour[channel];
    stele_frame frame = blank->field->frame;
    double across = grid->width / (frame.scale * lighting->width);
    double down = grid->height / (frame.scale * lighting->height);
    for (int y = 0; cells->values && y < cells->height; y++) {
        float row = (float)((frame.box.y + (y + 0.5) * blank->cell) * down - 0.5);
        for (int x = 0; x < cells->width; x++) {
            float column = (float)((frame.box.x + (x + 0.5) * blank->cell) * across - 0.5);
            stele_plane_row(cells, y)[x] += times * stele_plane_sample(grid, column, row);
        }
    }
}

/* A wide mean of the clear cells, which follows a close one where enough of them are near. So a few
 * odd cells at a broken edge do not colour all that lies past it. */
static stele_plane clear_mean(const stele_blank *blank, const stele_plane *plane,
                              const stele_plane *share)
{
    stele_plane mean = stele_mean_where(plane, &blank->clear, surround * blank->letter_height);
    stele_plane rest = stele_plane_copy(&mean);
    for (size_t i = 0; rest.values && i < stele_plane_area(&rest); i++)
        rest.values[i] = (plane->values[i] - mean.values[i]) * blank->clear.values[i];
    stele_plane_replace(&rest, stele_plane_blur(&rest, tone_reach * blank->letter_height));
    if (!rest.values || !share->values) stele_plane_release(&mean);
    for (size_t i = 0; mean.values && i < stele_plane_area(&mean); i++)
        mean.values[i] += rest.values[i] / (share->values[i] + least_share);
    stele_plane_release(&rest);
    return mean;
}

/* The lighting is darkened by ink, and carries that on into a hole. So the mean is taken of the
 * colours themselves. */
static bool find_tone(stele_blank *blank, const stele_lighting *lighting)
{
    stele_plane *tone = blank->tone;
    stele_plane share = stele_plane_blur(&blank->clear, tone_reach * blank->letter_height);
    bool ok = true;
    for (int c = 0; ok && c < 3; c++) {
        tone[c] = reduce(&blank->field->detail[c], blank->cell);
        if (lighting) add_light(&tone[c], blank, lighting, c, 1);
        stele_plane_replace(&tone[c], clear_mean(blank, &tone[c], &share));
        if (lighting) add_light(&tone[c], blank, lighting, c, -1);
        ok = tone[c].values;
        for (size_t i = 0; ok && i < stele_plane_area(&tone[c]); i++)
            blank->relief.values[i] -= tone[c].values[i] / 3;
    }
    stele_plane_release(&share);
    return ok;
}

static bool find_grain(stele_blank *blank)
{
    const stele_plane *grey = &blank->field->grey;
    stele_plane *grain = &blank->grain;
    *grain = stele_plane_new(blank->clear.width, blank->clear.height);
    for (int y = 0; grain->values && y < grain->height; y++) {
        const float *row = stele_plane_row(grey, y * blank->cell);
        const float *below =
            stele_plane_row(grey, stele_min(y * blank->cell + 1, grey->height - 1));
        for (int x = 0; x < grain->width; x++) {
            int at = x * blank->cell, next = stele_min(at + 1, grey->width - 1);
            stele_plane_row(grain, y)[x] = fabsf(row[next] - row[at]) + fabsf(below[at] - row[at]);
        }
    }
    stele_plane_replace(grain,
                        stele_mean_where(grain, &blank->clear, surround * blank->letter_height));
    for (size_t i = 0; grain->values && i < stele_plane_area(grain); i++)
        grain->values[i] = logf(grain->values[i] + faintest);
    return grain->values;
}

static bool find_stretch(stele_blank *blank)
{
    stele_plane smooth = stele_plane_blur(&blank->relief, thinnest_stroke * blank->letter_height);
    if (!smooth.values) return false;
    double across = faintest, down = faintest;
    for (int y = 1; y < smooth.height; y++) {
        const float *row = stele_plane_row(&smooth, y), *above = row - smooth.width;
        const float *clear = stele_plane_row(&blank->clear, y);
        for (int x = 1; x < smooth.width; x++) {
            across += clear[x] * (row[x] - row[x - 1]) * (row[x] - row[x - 1]);
            down += clear[x] * (row[x] - above[x]) * (row[x] - above[x]);
        }
    }
    blank->stretch = CLAMP((float)(down / across), 1 / most_stretch, most_stretch);
    stele_plane_release(&smooth);
    return true;
}

bool stele_blank_find(stele_blank *out, const stele_field *field, const stele_lighting *lighting,
                      float letter_height)
{
    int cell = stele_max((int)lroundf(letter_height / cells_in_letter), 1);
    *out = (stele_blank){.field = field,
                         .cell = cell,
                         .letter_height = letter_height / (float)cell,
                         .damage = exceeding(reduce(&field->damage, cell), 0)};
    if (!find_clear(out)) return false;
    return !out->clear_count || (find_tone(out, lighting) && find_grain(out) && find_stretch(out));
}

void stele_blank_release(stele_blank *blank)
{
    stele_plane_release(&blank->damage);
    stele_plane_release(&blank->clear);
    for (int c = 0; c < 3; c++)
        stele_plane_release(&blank->tone[c]);
    stele_plane_release(&blank->relief);
    stele_plane_release(&blank->grain);
    *blank = (stele_blank){0};
}
