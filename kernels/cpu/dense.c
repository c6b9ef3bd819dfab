/* Dense convolution onto y, and back onto x. Both read a padded copy of their source in place.
 * With a stride, x's positions fall into phases, each of which only some taps reach. */
#include "kernels/cpu/product.h"
#include "kernels/rowwise/curves.h"

enum { BLOCK = 4 * STELE_PRODUCT_ROW_STEP, SLAB = STELE_PRODUCT_MOST_COLUMNS };

typedef struct {
    int source, padded, result; /* Lengths. */
} axis;

/* One phase of an axis: results first, first + spacing and so on. The nth reads the padded source
 * at n * pace + offsets[t], with the filter's taps[t]. */
typedef struct {
    int first, count, tap_count;
    int taps[STELE_MOST_KERNEL], offsets[STELE_MOST_KERNEL];
} phase;

typedef struct {
    const stele_dense *dense;
    bool forward;
    axis down, across;
    int before, pace, spacing;
    int depth, words, columns; /* The source's channels, those as words, and the result's. */
    size_t filter_at, panels_at, panel_size, size;
    const stele_dense_data *data;
    phase y, x;
} sweep;

static axis axis_of(const sweep *s, int x_side)
{
    const stele_dense *d = s->dense;
    int y_side = stele_dense_side(d, x_side);
    if (s->forward) return (axis){x_side, x_side + 2 * d->margin, y_side};
    int reach = (x_side - 1 + d->margin) / d->stride + 1;
    return (axis){y_side, s->before + stele_max(y_side, reach), x_side};
}

static sweep lay_out(const stele_cpu *cpu, const stele_dense *d)
{
    bool forward = d->goal == STELE_FIND_Y;
    int overhang = stele_max(0, (d->kernel - 1) * d->dilation - d->margin);
    sweep s = {.dense = d,
               .forward = forward,
               .before = forward ? d->margin : overhang / d->stride,
               .pace = forward ? d->stride : 1,
               .spacing = forward ? 1 : d->stride,
               .depth = forward ? d->inputs : d->outputs,
               .columns = forward ? d->outputs : d->inputs};
    s.words = stele_ceil_div(s.depth, stele_word_values(d->type));
    s.down = axis_of(&s, d->height);
    s.across = axis_of(&s, d->width);
    size_t steps = (size_t)d->kernel * d->kernel * s.words;
    s.panel_size = cpu->has_avx512 ? 0 : BLOCK * steps;
    stele_reserve_words(&s.size, (size_t)d->images * s.down.padded * s.across.padded * s.words);
    s.filter_at = stele_reserve_words(&s.size, steps * SLAB * stele_ceil_div(s.columns, SLAB));
    s.panels_at = stele_reserve_words(&s.size, cpu->threads * s.panel_size);
    return s;
}

static phase phase_of(const sweep *s, axis along, int first)
{
    const stele_dense *d = s->dense;
    phase p = {.first = first, .count = (along.result - first + s->spacing - 1) / s->spacing};
    for (int i = 0; i < d->kernel; i++) {
        int tap = s->forward ? i : d->kernel - 1 - i, reach = first + d->margin - tap * d->dilation;
        if (reach % s->spacing) continue;
        p.offsets[p.tap_count] = s->forward ? tap * d->dilation : s->before + reach / d->stride;
        p.taps[p.tap_count++] = tap;
    }
    return p;
}

static void pad_line(const sweep *s, int line)
{
    int image = line / s->down.padded, y = line % s->down.padded - s->before;
    size_t length = (size_t)s->across.padded * s->words, start = (size_t)s->before * s->words;
    size_t end = start + (size_t)s->across.source * s->words;
    stele_word *words = (stele_word *)s->data->workspace + line * length;
    if (y < 0 || y >= s->down.source) {
        memset(words, 0, length * sizeof *words);
        return;
    }
    const float *source = s->forward ? s->data->x : s->data->y;
    source += ((size_t)image * s->down.source + y) * s->across.source * s->depth;
    memset(words, 0, start * sizeof *words);
    stele_cpu_round(words + start, source, s->across.source, s->depth, s->dense->type);
    memset(words + end, 0, (length - end) * sizeof *words);
}

static stele_word *slab_of(const sweep *s, int slab)
{
    size_t steps = (size_t)s->y.tap_count * s->x.tap_count * s->words;
    return (stele_word *)s->data->workspace + s->filter_at + slab * steps * SLAB;
}

/* A slab is [the phase's taps][words][columns]. */
static void pack_tap(const sweep *s, int slab, int nth)
{
    const stele_dense *d = s->dense;
    int pitch = stele_slab_columns(s->columns, slab), each = stele_word_values(d->type);
    int columns = stele_min(SLAB, s->columns - slab * SLAB);
    int tap = s->y.taps[nth / s->x.tap_count] * d->kernel + s->x.taps[nth % s->x.tap_count];
    size_t output_pitch = (size_t)d->kernel * d->kernel * d->inputs;
    const float *filter = s->data->filter + tap * d->inputs;
    stele_word *packed = slab_of(s, slab) + (size_t)nth * s->words * pitch;
    if (columns < pitch) memset(packed, 0, sizeof *packed * s->words * pitch);
    if (!s->forward) {
        for (int w = 0; w < s->words; w++) {
            const float *low = filter + w * each * output_pitch + slab * SLAB;
            const float *high = w * each + 1 < s->depth ? low + output_pitch : NULL;
            stele_cpu_pair(packed + w * pitch, low, high, columns, d->type);
        }
        return;
    }
    for (int first = 0; first < s->words; first += SLAB) {
        int depth = stele_min(SLAB * each, s->depth - first * each);
        for (int n = 0, count = stele_min(SLAB, s->words - first); n < columns; n++) {
            stele_word words[SLAB];
            stele_cpu_round(words, filter + (slab * SLAB + n) * output_pitch + first * each, 1,
                            depth, d->type);
            for (int w = 0; w < count; w++)
                packed[(first + w) * pitch + n] = words[w];
        }
    }
}

/* Where a block's results read from, and where they go. */
typedef struct {
    int count, rows[BLOCK], places[BLOCK];
} block;

STELE_ELEMENT void locate(block *b, const sweep *s, int first)
{
    b->count = stele_min(BLOCK, s->dense->images * s->y.count * s->x.count - first);
    int x = first % s->x.count, line = first / s->x.count, pace = s->pace * s->words;
    for (int m = 0; m < b->count; x = 0, line++) {
        int image = line / s->y.count, y = line % s->y.count, spacing = s->spacing;
        int row = (image * s->down.padded + y * s->pace) * s->across.padded * s->words;
        int place =
            (image * s->down.result + s->y.first + y * spacing) * s->across.result + s->x.first;
        int count = stele_min(s->x.count - x, b->count - m);
        STELE_EACH (i, count) {
            b->rows[m + i] = row + (x + i) * pace;
            b->places[m + i] = place + (x + i) * spacing;
        }
        m += count;
    }
}

STELE_ELEMENT void finish(const sweep *s, float *sums, const block *b, int slab)
{
    int pitch = stele_slab_columns(s->columns, slab);
    int columns = stele_min(SLAB, s->columns - slab * SLAB);
    stele_target out = {(s->forward ? s->data->y : s->data->x) + slab * SLAB, s->data->add};
    bool unbroken = s->spacing == 1 && pitch == s->columns;
    if (unbroken && !out.add) {
        stele_activate(out.values + (size_t)b->places[0] * pitch, sums, b->count * pitch,
                       s->data->then);
        return;
    }
    stele_activate(sums, sums, b->count * pitch, s->data->then);
    for (int m = 0, together = unbroken ? b->count : 1; m < b->count; m += together)
        STELE_PUT(out, (size_t)b->places[m] * s->columns, n, together * columns,
                  sums[m * pitch + n]);
}

STELE_VECTORISED static void convolve_block(stele_cpu *cpu, const sweep *s, stele_product product,
                                            int slab, int first)
{
    _Alignas(64) float sums[BLOCK * SLAB], start[SLAB] = {0};
    block b;
    locate(&b, s, first);
    for (product.row_count = b.count; product.row_count % STELE_PRODUCT_ROW_STEP;)
        b.rows[product.row_count++] = 0;
    if (s->data->bias)
        memcpy(start, s->data->bias + slab * SLAB,
               stele_min(SLAB, s->columns - slab * SLAB) * sizeof *start);
    product.rows = b.rows;
    product.right = slab_of(s, slab);
    product.columns = stele_slab_columns(s->columns, slab);
    product.sums = sums;
    product.start = start;
    product.panel =
        (float *)s->data->workspace + s->panels_at + omp_get_thread_num() * s->panel_size;
    stele_cpu_product(cpu, &product);
    finish(s, sums, &b, slab);
}

static void convolve_phase(stele_cpu *cpu, const sweep *s)
{
    int runs[STELE_MOST_KERNEL * STELE_MOST_KERNEL], across = s->x.tap_count;
    bool adjacent = across && s->x.offsets[across - 1] - s->x.offsets[0] == across - 1;
    int together = adjacent ? across : 1, taps = s->y.tap_count * across;
    stele_product product = {.type = s->dense->type,
                             .left = s->data->workspace,
                             .runs = runs,
                             .length = together * s->words,
                             .step = 1};
    for (int t = 0; t < taps; t += together)
        runs[product.run_count++] =
            (s->y.offsets[t / across] * s->across.padded + s->x.offsets[t % across]) * s->words;
    int slabs = stele_ceil_div(s->columns, SLAB);
    int blocks = stele_ceil_div(s->dense->images * s->y.count * s->x.count, BLOCK);
#pragma omp parallel num_threads(cpu->threads)
    {
#pragma omp for
        for (int task = 0; task < slabs * taps; task++)
            pack_tap(s, task / taps, task % taps);
#pragma omp for schedule(guided) nowait
        for (int task = 0; task < slabs * blocks; task++)
            convolve_block(cpu, s, product, task / blocks, task % blocks * BLOCK);
    }
}

void stele_cpu_dense_plan(stele_backend *backend, size_t *workspace_size, const stele_dense *dense)
{
    stele_cpu *cpu = (stele_cpu *)backend;
    size_t words = dense->goal == STELE_FIND_FILTER ? stele_cpu_filter_gradient_size(cpu, dense)
                                                    : lay_out(cpu, dense).size;
    /* Offsets within it are ints. */
    if (words > INT32_MAX)
        stele_backend_fail(backend, STELE_FAULT_MEMORY, "convolution", "a layer is too large");
    *workspace_size = words * sizeof(stele_word);
}

void stele_cpu_dense(stele_backend *backend, const stele_dense *dense, const stele_dense_data *data)
{
    stele_cpu *cpu = (stele_cpu *)backend;
    if (dense->goal == STELE_FIND_FILTER) {
        stele_cpu_filter_gradient(cpu, dense, data);
        return;
    }
    sweep s = lay_out(cpu, dense);
    s.data = data;
#pragma omp parallel for
    for (int line = 0; line < dense->images * s.down.padded; line++)
        pad_line(&s, line);
    for (int nth = 0; nth < s.spacing * s.spacing; nth++) {
        s.y = phase_of(&s, s.down, nth / s.spacing);
        s.x = phase_of(&s, s.across, nth % s.spacing);
        convolve_phase(cpu, &s);
    }
}
