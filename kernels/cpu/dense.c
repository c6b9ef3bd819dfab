/* Dense convolution onto y, and back onto x. Both read a padded copy of their source in place.
 * With a stride, x's positions fall into phases, each of which only some taps reach. */
#include "kernels/cpu/line_pairs.h"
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
    bool paired; /* Then the copy holds four bands for each pair of the result's lines. */
    axis down, across;
    int before, pace, spacing;
    int depth, words, columns; /* The source's channels, those as words, and the result's. */
    size_t filter_at, size;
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

static sweep lay_out(const stele_dense *d)
{
    bool forward = d->goal == STELE_FIND_Y;
    int overhang = stele_max(0, (d->kernel - 1) * d->dilation - d->margin);
    sweep s = {.dense = d,
               .forward = forward,
               .paired = stele_takes_line_pairs(d),
               .before = forward ? d->margin : overhang / d->stride,
               .pace = forward ? d->stride : 1,
               .spacing = forward ? 1 : d->stride,
               .depth = forward ? d->inputs : d->outputs,
               .columns = forward ? d->outputs : d->inputs};
    s.words = stele_ceil_div(s.depth, stele_word_values(d->type));
    s.down = axis_of(&s, d->height);
    s.across = axis_of(&s, d->width);
    if (s.paired) s.down.padded = STELE_BANDS * stele_ceil_div(s.down.result, 2);
    size_t steps = (size_t)(s.paired ? STELE_BANDS : d->kernel) * d->kernel * s.words;
    stele_reserve_words(&s.size, (size_t)d->images * s.down.padded * s.across.padded * s.words);
    s.filter_at = stele_reserve_words(&s.size, steps * SLAB * stele_ceil_div(s.columns, SLAB));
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

static const float *source_line(const sweep *s, int image, int y)
{
    if (y < 0 || y >= s->down.source) return NULL;
    return (s->forward ? s->data->x : s->data->y) +
           ((size_t)image * s->down.source + y) * s->across.source * s->depth;
}

static void pad_line(const sweep *s, int line)
{
    int image = line / s->down.padded, y = line % s->down.padded;
    stele_terms values = {0};
    if (!s->paired) stele_terms_add(&values, 1, source_line(s, image, y - s->before));
    for (int i = 0; s->paired && i < 4; i++)
        stele_terms_add(&values, stele_band_lines[y % STELE_BANDS][i],
                        source_line(s, image, y / STELE_BANDS * 2 + i - s->before));
    size_t length = (size_t)s->across.padded * s->words, start = (size_t)s->before * s->words;
    size_t end = start + (size_t)s->across.source * s->words;
    stele_word *words = (stele_word *)s->data->workspace + line * length;
    memset(words, 0, start * sizeof *words);
    stele_cpu_round(words + start, &values, 0, s->across.source, s->depth, s->dense->type);
    memset(words + end, 0, (length - end) * sizeof *words);
}

/* The phase's taps, or the bands' three each. */
static int tap_count(const sweep *s)
{
    return (s->paired ? STELE_BANDS : s->y.tap_count) * s->x.tap_count;
}

/* A slab is [taps][words][columns]. */
static stele_word *packed_tap(const sweep *s, int slab, int nth)
{
    size_t before =
        (size_t)slab * tap_count(s) * SLAB + (size_t)nth * stele_slab_columns(s->columns, slab);
    return (stele_word *)s->data->workspace + s->filter_at + before * s->words;
}

static stele_terms tap_of(const sweep *s, int nth, size_t offset)
{
    int row = nth / s->x.tap_count, inputs = s->dense->inputs;
    const float *column = s->data->filter + offset + s->x.taps[nth % s->x.tap_count] * inputs;
    stele_terms values = {0};
    for (int i = 0; i < s->y.tap_count; i++)
        stele_terms_add(&values, s->paired ? stele_band_taps[row][i] : i == row,
                        column + s->y.taps[i] * s->dense->kernel * inputs);
    return values;
}

static void pack_tap(const sweep *s, int slab, int nth)
{
    const stele_dense *d = s->dense;
    int pitch = stele_slab_columns(s->columns, slab), each = stele_word_values(d->type);
    int columns = stele_min(SLAB, s->columns - slab * SLAB);
    size_t output_pitch = (size_t)d->kernel * d->kernel * d->inputs;
    const stele_terms tap = tap_of(s, nth, 0), next = tap_of(s, nth, output_pitch), none = {0};
    stele_word *packed = packed_tap(s, slab, nth);
    if (columns < pitch) memset(packed, 0, sizeof *packed * s->words * pitch);
    if (!s->forward) {
        for (int w = 0; w < s->words; w++)
            stele_cpu_pair(packed + w * pitch, &tap, w * each + 1 < s->depth ? &next : &none,
                           w * each * output_pitch + slab * SLAB, columns, d->type);
        return;
    }
    for (int first = 0; first < s->words; first += SLAB) {
        int depth = stele_min(SLAB * each, s->depth - first * each);
        for (int n = 0, count = stele_min(SLAB, s->words - first); n < columns; n++) {
            stele_word words[SLAB];
            stele_cpu_round(words, &tap, (slab * SLAB + n) * output_pitch + first * each, 1, depth,
                            d->type);
            for (int w = 0; w < count; w++)
                packed[(first + w) * pitch + n] = words[w];
        }
    }
}

/* The part of a block that lies in one line of the phase, or in one pair of lines. */
typedef struct {
    int count, x, y, image;
} stretch;

STELE_ELEMENT stretch stretch_at(const sweep *s, int first, int end)
{
    int x = first % s->x.count, line = first / s->x.count;
    return (stretch){stele_min(s->x.count - x, end - first), x, line % s->y.count,
                     line / s->y.count};
}

STELE_ELEMENT void store(const sweep *s, float *sums, stretch at, int y, int slab)
{
    int pitch = stele_slab_columns(s->columns, slab),
        columns = stele_min(SLAB, s->columns - slab * SLAB);
    size_t place =
        ((size_t)at.image * s->down.result + y) * s->across.result + s->x.first + at.x * s->spacing;
    stele_target out = {(s->forward ? s->data->y : s->data->x) + place * s->columns + slab * SLAB,
                        s->data->add};
    int together = s->spacing == 1 && pitch == s->columns ? at.count : 1;
    bool direct = together == at.count && !out.add;
    stele_activate(direct ? out.values : sums, sums, (at.count - 1) * pitch + columns,
                   s->data->then);
    for (int m = 0; !direct && m < at.count; m += together)
        STELE_PUT(out, (size_t)m * s->spacing * s->columns, n, together * columns,
                  sums[m * pitch + n]);
}

/* The middle bands serve both lines, and then each of the outer ones adds to its own. */
STELE_ELEMENT void multiply_bands(stele_cpu *cpu, const sweep *s, stele_product product, int slab,
                                  float *lower)
{
    float *upper = product.sums, *const sums[STELE_BANDS] = {upper, lower, upper, lower};
    const float *const starts[STELE_BANDS] = {product.start, stele_cpu_zeros, NULL, NULL};
    const int bands[STELE_BANDS] = {1, 2, 0, 3}, *runs = product.runs;
    product.run_count = 1;
    for (int i = 0; i < STELE_BANDS; i++) {
        product.runs = runs + bands[i];
        product.right = packed_tap(s, slab, bands[i] * s->x.tap_count);
        product.sums = sums[i];
        product.start = starts[i];
        stele_cpu_product(cpu, &product);
        STELE_EACH (n, i == 1 ? product.row_count * product.columns : 0) {
            float difference = upper[n] - lower[n];
            upper[n] += lower[n];
            lower[n] = difference;
        }
    }
}

STELE_VECTORISED static void convolve_block(stele_cpu *cpu, const sweep *s, stele_product product,
                                            int slab, int first)
{
    alignas(64) float sums[2][BLOCK * SLAB], start[SLAB] = {0};
    int rows[BLOCK] = {0},
        end = stele_min(first + BLOCK, s->dense->images * s->y.count * s->x.count);
    for (int m = 0, pace = s->pace * s->words; first + m < end;) {
        stretch at = stretch_at(s, first + m, end);
        int line = at.image * s->down.padded + at.y * (s->paired ? STELE_BANDS : s->pace);
        int row = line * s->across.padded * s->words + at.x * pace;
        STELE_EACH (i, at.count)
            rows[m + i] = row + i * pace;
        m += at.count;
    }
    if (s->data->bias)
        memcpy(start, s->data->bias + slab * SLAB,
               stele_min(SLAB, s->columns - slab * SLAB) * sizeof *start);
    product.rows = rows;
    product.row_count = stele_product_rows(end - first);
    product.right = packed_tap(s, slab, 0);
    product.columns = stele_slab_columns(s->columns, slab);
    product.sums = sums[0];
    product.start = start;
    if (s->paired)
        multiply_bands(cpu, s, product, slab, sums[1]);
    else
        stele_cpu_product(cpu, &product);
    for (int m = 0, lines = s->paired ? 2 : 1; first + m < end;) {
        stretch at = stretch_at(s, first + m, end);
        int y = s->y.first + at.y * lines * s->spacing;
        for (int i = 0; i < lines && y + i < s->down.result; i++)
            store(s, sums[i] + m * product.columns, at, y + i, slab);
        m += at.count;
    }
}

static void convolve_phase(stele_cpu *cpu, const sweep *s)
{
    int runs[STELE_MOST_KERNEL * STELE_MOST_KERNEL], across = s->x.tap_count;
    bool adjacent = across && s->x.offsets[across - 1] - s->x.offsets[0] == across - 1;
    int together = adjacent ? across : 1, taps = tap_count(s);
    stele_product product = {.type = s->dense->type,
                             .left = s->data->workspace,
                             .runs = runs,
                             .length = together * s->words,
                             .step = 1};
    for (int t = 0; t < taps; t += together) {
        int line = s->paired ? t / across : s->y.offsets[t / across];
        runs[product.run_count++] = (line * s->across.padded + s->x.offsets[t % across]) * s->words;
    }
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
    size_t words = dense->goal == STELE_FIND_FILTER ? stele_cpu_filter_gradient_size(dense)
                                                    : lay_out(dense).size;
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
    sweep s = lay_out(dense);
    s.data = data;
#pragma omp parallel for
    for (int line = 0; line < dense->images * s.down.padded; line++)
        pad_line(&s, line);
    for (int nth = 0; nth < s.spacing * s.spacing; nth++) {
        s.y = phase_of(&s, s.down, nth / s.spacing);
        s.x = phase_of(&s, s.across, nth % s.spacing);
        if (s.paired) s.y.count = stele_ceil_div(s.y.count, 2);
        convolve_phase(cpu, &s);
    }
}
