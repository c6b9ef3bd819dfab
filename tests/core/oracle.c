#include "tests/core/oracle.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_MAPS = 1 + STELE_VGG_BLOCKS * (STELE_VGG_MOST_DEPTH + 1) };

static const double MEAN[3] = {0.485, 0.456, 0.406}, DEVIATION[3] = {0.229, 0.224, 0.225};

typedef struct {
    long width, height, channels;
    double *values, *gradient, *weights; /* [y][x][c], the same, and [y][x]. */
    const stele_conv_weights *conv;      /* NULL for a pool, and for the input. */
} map;

typedef struct {
    map maps[MOST_MAPS];
    int count;
    map *taps[STELE_TAPS];
} network;

static map *add_map(network *n, long width, long height, long channels)
{
    size_t area = (size_t)(width * height);
    n->maps[n->count] = (map){width,
                              height,
                              channels,
                              must_allocate(area * (size_t)channels, sizeof(double)),
                              must_allocate(area * (size_t)channels, sizeof(double)),
                              must_allocate(area, sizeof(double)),
                              NULL};
    return &n->maps[n->count++];
}

/* One tap of the filter at one position: forward it adds to `out`, backward to in's gradient. */
static void convolve_tap(map *in, map *out, long from, long to, long tap, bool backward)
{
    for (long o = 0; o < out->channels; o++) {
        const float *weight = out->conv->weight + o * in->channels * 9 + tap;
        double *value = &out->values[to * out->channels + o], sum = 0;
        double pull = *value > 0 ? out->gradient[to * out->channels + o] : 0;
        for (long i = 0; !backward && i < in->channels; i++)
            sum += weight[i * 9] * in->values[from * in->channels + i];
        for (long i = 0; backward && pull != 0 && i < in->channels; i++)
            in->gradient[from * in->channels + i] += weight[i * 9] * pull;
        *value += sum;
    }
}

static void convolve(map *in, map *out, bool backward)
{
    for (long to = 0; to < out->width * out->height; to++) {
        for (long tap = 0; tap < 9; tap++) {
            long x = to % out->width + tap % 3 - 1, y = to / out->width + tap / 3 - 1;
            if (x >= 0 && y >= 0 && x < in->width && y < in->height)
                convolve_tap(in, out, y * in->width + x, to, tap, backward);
        }
        double *values = out->values + to * out->channels;
        for (long o = 0; !backward && o < out->channels; o++)
            values[o] = fmax(values[o] + out->conv->bias[o], 0);
        out->weights[to] = in->weights[to];
    }
}

static void pool(map *in, map *out, bool backward)
{
    for (long to = 0; to < out->width * out->height; to++)
        for (long k = 0; k < 4; k++) {
            long from = (2 * (to / out->width) + k / 2) * in->width + 2 * (to % out->width) + k % 2;
            for (long c = 0; c < in->channels; c++)
                if (backward)
                    in->gradient[from * in->channels + c] +=
                        out->gradient[to * in->channels + c] / 4;
                else
                    out->values[to * in->channels + c] += in->values[from * in->channels + c] / 4;
            if (!backward) out->weights[to] += in->weights[from] / 4;
        }
}

static map *start(network *n, const stele_rgb *picture)
{
    map *input = add_map(n, picture->width, picture->height, 3);
    for (long i = 0; i < input->width * input->height * 3; i++) {
        input->values[i] = (picture->values[i] - MEAN[i % 3]) / DEVIATION[i % 3];
        input->weights[i / 3] = 1;
    }
    return input;
}

static void forward(network *n, const stele_vgg_weights *weights)
{
    map *last = n->maps;
    for (int block = 0; block < STELE_VGG_BLOCKS; block++) {
        for (int i = 0; i < weights->depth[block]; i++) {
            last = add_map(n, last->width, last->height, weights->conv[block][i].outputs);
            last->conv = &weights->conv[block][i];
            convolve(last - 1, last, false);
        }
        last = n->taps[block + 1] = add_map(n, last->width / 2, last->height / 2, last->channels);
        pool(last - 1, last, false);
    }
    n->taps[0] = &n->maps[1];
}

static void release(network *n)
{
    for (int i = 0; i < n->count; i++) {
        free(n->maps[i].values);
        free(n->maps[i].gradient);
        free(n->maps[i].weights);
    }
}

static double total_weight(const map *m)
{
    double total = 0;
    for (long p = 0; p < m->width * m->height; p++)
        total += m->weights[p];
    return total;
}

/* NULL where the map has no weight. */
static double *gram(const map *m)
{
    long channels = m->channels;
    double total = total_weight(m);
    if (total == 0) return NULL;
    double *g = must_allocate((size_t)(channels * channels), sizeof *g);
    for (long p = 0; p < m->width * m->height; p++)
        for (long a = 0; a < channels; a++) {
            const double *f = m->values + p * channels, share = m->weights[p] * f[a] / total;
            for (long b = 0; b < channels; b++)
                g[a * channels + b] += share * f[b];
        }
    return g;
}

static double mean_square(const double *a, const double *less, long cells)
{
    double sum = 0;
    for (long i = 0; i < cells; i++)
        sum += pow(a[i] - (less ? less[i] : 0), 2);
    return sum / (double)cells;
}

/* Adds the gradient of gain * mean((g - target)^2) to the map's. */
static void pull_toward(map *m, const double *g, const double *target, double gain)
{
    long channels = m->channels;
    gain *= 4 / ((double)(channels * channels) * total_weight(m));
    for (long p = 0; p < m->width * m->height; p++)
        for (long ab = 0; m->weights[p] > 0 && ab < channels * channels; ab++)
            m->gradient[p * channels + ab / channels] += gain * m->weights[p] *
                                                         (g[ab] - target[ab]) *
                                                         m->values[p * channels + ab % channels];
}

static double layer_loss(map *m, double *const *targets, int count, double weight,
                         const stele_mesa_problem *problem)
{
    long cells = m->channels * m->channels;
    double *g = gram(m), size = 0, loss = 0;
    int nearest = 0;
    for (int t = 0; t < count; t++) {
        size += mean_square(targets[t], NULL, cells) / count;
        if (mean_square(g, targets[t], cells) < mean_square(g, targets[nearest], cells))
            nearest = t;
    }
    for (int t = 0; t < count; t++) {
        double share = problem->mean_of_targets ? 1.0 / count : t == nearest;
        share /= 4 * (problem->relative ? size : 1);
        loss += share * mean_square(g, targets[t], cells);
        if (share > 0) pull_toward(m, g, targets[t], weight * share);
    }
    free(g);
    return loss;
}

/* Where each variable is in the input map. */
static long *find_variables(const scene *s)
{
    long *places = must_allocate(scene_size(s), sizeof *places), *next = places;
    for (size_t r = 0; r < s->damage->run_count; r++) {
        stele_run run = s->damage->runs[r];
        for (long i = run.x0 * 3L; i < run.x1 * 3L; i++)
            *next++ = run.y * 3L * s->picture.width + i;
    }
    return places;
}

/* Sets the layers' losses and gradients, and returns the sum of the weights that count. */
static double score(evaluation *out, network *n, const scene *s, const stele_vgg_weights *weights)
{
    double *targets[STELE_TAPS][SCENE_MOST_EXEMPLARS] = {0}, total = 0;
    int counts[STELE_TAPS] = {0};
    for (int e = 0; e < s->exemplar_count; e++) {
        network exemplar = {0};
        start(&exemplar, &s->exemplars[e]);
        forward(&exemplar, weights);
        for (int tap = 0; tap < STELE_TAPS; tap++) {
            targets[tap][counts[tap]] = gram(exemplar.taps[tap]);
            counts[tap] += targets[tap][counts[tap]] != NULL;
        }
        release(&exemplar);
    }
    for (int tap = 0; tap < STELE_TAPS; tap++) {
        double weight = s->problem.layer_weights[tap];
        if (weight > 0 && counts[tap] && total_weight(n->taps[tap]) > 0) {
            out->layers[tap] =
                layer_loss(n->taps[tap], targets[tap], counts[tap], weight, &s->problem);
            out->loss += weight * out->layers[tap];
            total += weight;
        }
        for (int t = 0; t < SCENE_MOST_EXEMPLARS; t++)
            free(targets[tap][t]);
    }
    return total;
}

evaluation oracle_evaluate(const scene *s, const stele_vgg_weights *weights)
{
    network n = {0};
    map *input = start(&n, &s->picture);
    long *places = find_variables(s);
    for (long p = 0; s->problem.over_damage && p < input->width * input->height; p++)
        input->weights[p] = 0;
    for (size_t v = 0; v < scene_size(s); v++) {
        input->weights[places[v] / 3] = 1;
        if (s->offset) input->values[places[v]] += s->offset[v] / DEVIATION[v % 3];
    }
    forward(&n, weights);

    evaluation out = {.gradient = must_allocate(scene_size(s), sizeof(float))};
    double total = score(&out, &n, s, weights);
    out.loss /= total;
    for (map *m = &n.maps[n.count - 1]; m > input; m--)
        (m->conv ? convolve : pool)(m - 1, m, true);
    for (size_t v = 0; v < scene_size(s); v++)
        out.gradient[v] = (float)(input->gradient[places[v]] / DEVIATION[v % 3] / total);
    free(places);
    release(&n);
    return out;
}
