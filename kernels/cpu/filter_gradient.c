/* A filter's gradient: a product whose rows are its taps and inputs, whose columns are its outputs,
 * and whose runs are the lines of y. In bf16 a word joins a line of y to the next, and a line of x
 * to the one a stride below, so that every tap can read x's copy in place.
 *
 * With line pairs, each band is the gradient of a 1 x 3 filter, and a word joins two pairs. */
#include <assert.h>

#include "kernels/cpu/line_pairs.h"
#include "kernels/cpu/product.h"
#include "kernels/rowwise/lanes.h"

enum {
    GROUP = 8 * STELE_PRODUCT_ROW_STEP, /* Rows in a task. */
    SLAB = STELE_PRODUCT_MOST_COLUMNS,
    STEPS = 128, /* In a product, roughly: so its right side stays in the nearest cache. */
    TASKS = 16,  /* Lines are cut into parts until there are so many. */
};

typedef struct {
    const stele_dense *dense;
    bool paired;
    int each;                  /* Values in a word. */
    int y_height, y_width;     /* Of y. */
    int x_lines, x_width;      /* Of x's copy, in all images. */
    int lines, lines_together; /* Of a band of y's copy, in all images; and in a product. */
    int bands, rows, groups, slabs, parts; /* Rows and groups are of one band. */
    size_t y_at, sums_at, size;
    const stele_dense_data *data;
    stele_word *workspace;
} layout;

static layout lay_out(const stele_dense *d)
{
    bool paired = stele_takes_line_pairs(d);
    layout l = {.dense = d,
                .paired = paired,
                .each = stele_word_values(d->type),
                .y_height = stele_dense_side(d, d->height),
                .y_width = stele_dense_side(d, d->width),
                .x_width = d->width + 2 * d->margin,
                .bands = paired ? STELE_BANDS : 1,
                .rows = (paired ? 1 : d->kernel) * d->kernel * d->inputs,
                .slabs = stele_ceil_div(d->outputs, SLAB)};
    assert(l.y_width > 0);
    l.lines = paired ? stele_ceil_div(d->images * stele_ceil_div(l.y_height, 2), l.each)
                     : d->images * stele_ceil_div(l.y_height, l.each);
    l.x_lines = paired ? STELE_BANDS * l.lines : d->images * (d->height + 2 * d->margin);
    l.lines_together = stele_ceil_div(STEPS, l.y_width);
    l.groups = stele_ceil_div(l.rows, GROUP);
    int tiles = l.slabs * l.groups * l.bands;
    l.parts = stele_min(stele_ceil_div(TASKS, tiles), stele_ceil_div(l.lines, l.lines_together));
    stele_reserve_words(&l.size, (size_t)l.x_lines * l.x_width * d->inputs);
    l.y_at = stele_reserve_words(&l.size, (size_t)l.slabs * l.bands * l.lines * l.y_width * SLAB);
    l.sums_at = stele_reserve_words(&l.size, (size_t)tiles * l.parts * GROUP * SLAB);
    return l;
}

size_t stele_cpu_filter_gradient_size(const stele_dense *dense)
{
    return lay_out(dense).size;
}

static const float *x_line(const layout *l, int image, int y)
{
    const stele_dense *d = l->dense;
    if (image >= d->images || y < 0 || y >= d->height) return NULL;
    return l->data->x + ((size_t)image * d->height + y) * d->width * d->inputs;
}

static const float *y_line(const layout *l, int image, int y)
{
    if (image >= l->dense->images || y >= l->y_height) return NULL;
    return l->data->y + ((size_t)image * l->y_height + y) * l->y_width * l->dense->outputs;
}

/* One half of the words in a line of x's copy. */
static stele_terms x_half(const layout *l, int line, int half)
{
    const stele_dense *d = l->dense;
    int height = d->height + 2 * d->margin, pairs = stele_ceil_div(l->y_height, 2);
    int pair = line / STELE_BANDS * l->each + half;
    stele_terms values = {0};
    if (!l->paired)
        stele_terms_add(&values, 1,
                        x_line(l, line / height, line % height + half * d->stride - d->margin));
    for (int i = 0; l->paired && i < 4; i++)
        stele_terms_add(&values, stele_band_lines[line % STELE_BANDS][i],
                        x_line(l, pair / pairs, pair % pairs * 2 + i - d->margin));
    return values;
}

static stele_terms y_half(const layout *l, int line, int band, int half)
{
    int per_image = stele_ceil_div(l->y_height, l->paired ? 2 : l->each),
        pair = line * l->each + half;
    stele_terms values = {0};
    if (!l->paired)
        stele_terms_add(&values, 1, y_line(l, line / per_image, line % per_image * l->each + half));
    for (int i = 0; l->paired && i < 2; i++)
        stele_terms_add(&values, stele_band_results[band][i],
                        y_line(l, pair / per_image, pair % per_image * 2 + i));
    return values;
}

static void copy_x_line(const layout *l, int line)
{
    const stele_dense *d = l->dense;
    int margin = d->margin * d->inputs, count = d->width * d->inputs;
    stele_terms low = x_half(l, line, 0), high = x_half(l, line, 1);
    stele_word *words = l->workspace + (size_t)line * l->x_width * d->inputs;
    memset(words, 0, margin * sizeof *words);
    stele_cpu_pair(words + margin, &low, &high, 0, count, d->type);
    memset(words + margin + count, 0, margin * sizeof *words);
}

static stele_word *y_copy(const layout *l, int slab, int band, int line)
{
    size_t before = (size_t)slab * l->bands * l->lines * SLAB +
                    ((size_t)band * l->lines + line) * stele_slab_columns(l->dense->outputs, slab);
    return l->workspace + l->y_at + before * l->y_width;
}

static void copy_y_line(const layout *l, int line, int band)
{
    const stele_dense *d = l->dense;
    stele_terms low = y_half(l, line, band, 0), high = y_half(l, line, band, 1);
    for (int slab = 0; slab < l->slabs; slab++) {
        int pitch = stele_slab_columns(d->outputs, slab);
        int columns = stele_min(SLAB, d->outputs - slab * SLAB);
        int together = pitch == d->outputs ? l->y_width : 1;
        stele_word *words = y_copy(l, slab, band, line);
        if (columns < pitch) memset(words, 0, sizeof *words * l->y_width * pitch);
        for (int x = 0; x < l->y_width; x += together)
            stele_cpu_pair(words + x * pitch, &low, &high, (size_t)x * d->outputs + slab * SLAB,
                           together * columns, d->type);
    }
}

/* A tile is a slab's group of rows. */
static float *sums_of(const layout *l, int tile, int band, int part)
{
    size_t nth = ((size_t)tile * l->bands + band) * l->parts + part;
    return (float *)l->workspace + l->sums_at + nth * GROUP * SLAB;
}

/* The line of x's copy that the first taps read. */
static int top_line(const layout *l, int band, int line)
{
    const stele_dense *d = l->dense;
    if (l->paired) return line * STELE_BANDS + band;
    int per_image = l->lines / d->images;
    return line / per_image * (d->height + 2 * d->margin) + line % per_image * l->each * d->stride;
}

static void sum_part(stele_cpu *cpu, const layout *l, int tile, int band, int part)
{
    const stele_dense *d = l->dense;
    int slab = tile / l->groups, first = tile % l->groups * GROUP;
    int rows[GROUP] = {0}, runs[STEPS], count = stele_min(GROUP, l->rows - first);
    for (int m = 0; m < count; m++) {
        int tap = (first + m) / d->inputs, input = (first + m) % d->inputs;
        rows[m] =
            (tap / d->kernel * l->x_width + tap % d->kernel) * d->dilation * d->inputs + input;
    }
    stele_product product = {.type = d->type,
                             .left = l->workspace,
                             .rows = rows,
                             .runs = runs,
                             .row_count = stele_product_rows(count),
                             .columns = stele_slab_columns(d->outputs, slab),
                             .length = l->y_width,
                             .step = d->stride * d->inputs,
                             .sums = sums_of(l, tile, band, part),
                             .start = stele_cpu_zeros};
    int end = (int)((size_t)l->lines * (part + 1) / l->parts);
    for (int line = (int)((size_t)l->lines * part / l->parts); line < end; product.start = NULL) {
        product.right = y_copy(l, slab, band, line);
        product.run_count = stele_min(l->lines_together, end - line);
        for (int run = 0; run < product.run_count; run++)
            runs[run] = top_line(l, band, line++) * l->x_width * d->inputs;
        stele_cpu_product(cpu, &product);
    }
}

/* With line pairs, each of the filter's three rows is a mix of the bands. */
STELE_VECTORISED static void add_parts(const layout *l, int tile)
{
    int slab = tile / l->groups, first = tile % l->groups * GROUP, mixes = l->paired ? 3 : 1;
    int pitch = stele_slab_columns(l->dense->outputs, slab),
        rows = stele_min(GROUP, l->rows - first);
    for (int mix = 0; mix < mixes; mix++) {
        alignas(64) float sums[GROUP * SLAB];
        memset(sums, 0, sizeof *sums * rows * pitch);
        stele_target out = {l->data->filter + mix * l->rows + first, l->data->add};
        for (int nth = 0; nth < l->bands * l->parts; nth++) {
            float gain = l->paired ? stele_band_taps[nth / l->parts][mix] : 1;
            const float *part = sums_of(l, tile, nth / l->parts, nth % l->parts);
            STELE_EACH (i, gain != 0 ? rows * pitch : 0)
                sums[i] += gain * part[i];
        }
        for (int n = 0; n < stele_min(SLAB, l->dense->outputs - slab * SLAB); n++)
            STELE_PUT(out, (size_t)(slab * SLAB + n) * mixes * l->rows, m, rows,
                      sums[m * pitch + n]);
    }
}

void stele_cpu_filter_gradient(stele_cpu *cpu, const stele_dense *dense,
                               const stele_dense_data *data)
{
    layout l = lay_out(dense);
    l.data = data;
    l.workspace = data->workspace;
    int tiles = l.slabs * l.groups;
#pragma omp parallel num_threads(cpu->threads)
    {
#pragma omp for nowait
        for (int line = 0; line < l.x_lines; line++)
            copy_x_line(&l, line);
#pragma omp for
        for (int task = 0; task < l.lines * l.bands; task++)
            copy_y_line(&l, task / l.bands, task % l.bands);
#pragma omp for schedule(guided)
        for (int task = 0; task < l.parts * l.bands * tiles; task++)
            sum_part(cpu, &l, task % tiles, task / tiles % l.bands, task / tiles / l.bands);
#pragma omp for nowait
        for (int tile = 0; tile < tiles; tile++)
            add_parts(&l, tile);
    }
}
