/* A filter's gradient: a product whose rows are its taps and inputs, whose columns are its outputs,
 * and whose runs are the lines of y. In bf16 a word pairs a line of y with the next, and a line of
 * x with the one a stride below, so that every tap can read x's copy in place. */
#include <assert.h>

#include "kernels/cpu/product.h"
#include "kernels/rowwise/lanes.h"

enum {
    GROUP = 6 * STELE_PRODUCT_ROW_STEP, /* Rows in a task. */
    SLAB = STELE_PRODUCT_MOST_COLUMNS,
    STEPS = 128, /* In a product, roughly: so its right side stays in the nearest cache. */
    TASKS = 16,  /* Lines are cut into parts until there are so many. */
};

typedef struct {
    const stele_dense *dense;
    int each;                  /* Lines in a word. */
    int height, width;         /* Of x's copy. */
    int y_height, y_width;     /* Of y. */
    int lines, lines_together; /* Of y's copy, in all images; and in a product. */
    int rows, groups, slabs, parts;
    size_t y_at, sums_at, panels_at, panel_size, size;
    const stele_dense_data *data;
    stele_word *workspace;
} layout;

static layout lay_out(const stele_cpu *cpu, const stele_dense *d)
{
    layout l = {.dense = d,
                .each = stele_word_values(d->type),
                .height = d->height + 2 * d->margin,
                .width = d->width + 2 * d->margin,
                .y_height = stele_dense_side(d, d->height),
                .y_width = stele_dense_side(d, d->width),
                .rows = d->kernel * d->kernel * d->inputs,
                .slabs = stele_ceil_div(d->outputs, SLAB)};
    assert(l.y_width > 0);
    l.lines = d->images * stele_ceil_div(l.y_height, l.each);
    l.lines_together = stele_ceil_div(STEPS, l.y_width);
    l.groups = stele_ceil_div(l.rows, GROUP);
    l.parts = stele_min(stele_ceil_div(TASKS, l.groups * l.slabs),
                        stele_ceil_div(l.lines, l.lines_together));
    l.panel_size = cpu->has_avx512 ? 0 : (size_t)GROUP * l.lines_together * l.y_width;
    stele_reserve_words(&l.size, (size_t)d->images * l.height * l.width * d->inputs);
    l.y_at = stele_reserve_words(&l.size, (size_t)l.slabs * l.lines * l.y_width * SLAB);
    l.sums_at = stele_reserve_words(&l.size, (size_t)l.slabs * l.groups * l.parts * GROUP * SLAB);
    l.panels_at = stele_reserve_words(&l.size, cpu->threads * l.panel_size);
    return l;
}

size_t stele_cpu_filter_gradient_size(const stele_cpu *cpu, const stele_dense *dense)
{
    return lay_out(cpu, dense).size;
}

static const float *x_line(const layout *l, int image, int y)
{
    const stele_dense *d = l->dense;
    if (y < 0 || y >= d->height) return NULL;
    return l->data->x + ((size_t)image * d->height + y) * d->width * d->inputs;
}

static void copy_x_line(const layout *l, int line)
{
    const stele_dense *d = l->dense;
    int image = line / l->height, y = line % l->height - d->margin;
    int margin = d->margin * d->inputs, count = d->width * d->inputs;
    stele_word *words = l->workspace + (size_t)line * l->width * d->inputs;
    memset(words, 0, margin * sizeof *words);
    stele_cpu_pair(words + margin, x_line(l, image, y), x_line(l, image, y + d->stride), count,
                   d->type);
    memset(words + margin + count, 0, margin * sizeof *words);
}

static stele_word *y_copy(const layout *l, int slab, int line)
{
    size_t pitch = stele_slab_columns(l->dense->outputs, slab);
    return l->workspace + l->y_at + ((size_t)slab * l->lines * SLAB + line * pitch) * l->y_width;
}

static void copy_y_line(const layout *l, int line)
{
    const stele_dense *d = l->dense;
    int per_image = l->lines / d->images, y = line % per_image * l->each;
    size_t length = (size_t)l->y_width * d->outputs;
    const float *low = l->data->y + ((size_t)(line / per_image) * l->y_height + y) * length;
    for (int slab = 0; slab < l->slabs; slab++) {
        int pitch = stele_slab_columns(d->outputs, slab);
        int columns = stele_min(SLAB, d->outputs - slab * SLAB);
        int together = pitch == d->outputs ? l->y_width : 1;
        stele_word *words = y_copy(l, slab, line);
        if (columns < pitch) memset(words, 0, sizeof *words * l->y_width * pitch);
        for (int x = 0; x < l->y_width; x += together) {
            const float *from = low + x * d->outputs + slab * SLAB;
            stele_cpu_pair(words + x * pitch, from, y + 1 < l->y_height ? from + length : NULL,
                           together * columns, d->type);
        }
    }
}

static float *sums_of(const layout *l, int slab, int group, int part)
{
    size_t nth = ((size_t)slab * l->groups + group) * l->parts + part;
    return (float *)l->workspace + l->sums_at + nth * GROUP * SLAB;
}

static void sum_part(stele_cpu *cpu, const layout *l, int slab, int group, int part)
{
    const stele_dense *d = l->dense;
    int rows[GROUP] = {0}, runs[STEPS], count = stele_min(GROUP, l->rows - group * GROUP);
    for (int m = 0; m < count; m++) {
        int tap = (group * GROUP + m) / d->inputs, input = (group * GROUP + m) % d->inputs;
        rows[m] = (tap / d->kernel * l->width + tap % d->kernel) * d->dilation * d->inputs + input;
    }
    stele_product product = {
        .type = d->type,
        .left = l->workspace,
        .rows = rows,
        .runs = runs,
        .row_count = stele_ceil_div(count, STELE_PRODUCT_ROW_STEP) * STELE_PRODUCT_ROW_STEP,
        .columns = stele_slab_columns(d->outputs, slab),
        .length = l->y_width,
        .step = d->stride * d->inputs,
        .sums = sums_of(l, slab, group, part),
        .start = stele_cpu_zeros,
        .panel = (float *)l->workspace + l->panels_at + omp_get_thread_num() * l->panel_size};
    int per_image = l->lines / d->images, end = (int)((size_t)l->lines * (part + 1) / l->parts);
    for (int line = (int)((size_t)l->lines * part / l->parts); line < end; product.start = NULL) {
        product.right = y_copy(l, slab, line);
        product.run_count = stele_min(l->lines_together, end - line);
        for (int run = 0; run < product.run_count; run++, line++) {
            int top = line / per_image * l->height + line % per_image * l->each * d->stride;
            runs[run] = top * l->width * d->inputs;
        }
        stele_cpu_product(cpu, &product);
    }
}

STELE_VECTORISED static void add_parts(const layout *l, int slab, int group)
{
    int pitch = stele_slab_columns(l->dense->outputs, slab);
    int rows = stele_min(GROUP, l->rows - group * GROUP);
    float *sums = sums_of(l, slab, group, 0);
    for (int part = 1; part < l->parts; part++) {
        const float *more = sums_of(l, slab, group, part);
        STELE_EACH (i, rows * pitch)
            sums[i] += more[i];
    }
    stele_target out = {l->data->filter + group * GROUP, l->data->add};
    for (int n = 0; n < stele_min(SLAB, l->dense->outputs - slab * SLAB); n++)
        STELE_PUT(out, (size_t)(slab * SLAB + n) * l->rows, m, rows, sums[m * pitch + n]);
}

void stele_cpu_filter_gradient(stele_cpu *cpu, const stele_dense *dense,
                               const stele_dense_data *data)
{
    layout l = lay_out(cpu, dense);
    l.data = data;
    l.workspace = data->workspace;
    int tiles = l.slabs * l.groups;
#pragma omp parallel num_threads(cpu->threads)
    {
#pragma omp for nowait
        for (int line = 0; line < dense->images * l.height; line++)
            copy_x_line(&l, line);
#pragma omp for
        for (int line = 0; line < l.lines; line++)
            copy_y_line(&l, line);
#pragma omp for schedule(guided)
        for (int task = 0; task < l.parts * tiles; task++)
            sum_part(cpu, &l, task % tiles / l.groups, task % l.groups, task / tiles);
#pragma omp for nowait
        for (int tile = 0; tile < tiles; tile++)
            add_parts(&l, tile / l.groups, tile % l.groups);
    }
}
