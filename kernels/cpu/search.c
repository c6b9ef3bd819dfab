/* L-BFGS's vector work, in one pass over the history for each half of a step. */
#include "kernels/cpu/cpu.h"

enum { BLOCK = STELE_SEARCH_BLOCK };

static float *history_block(const stele_search *search, int vector, int block)
{
    return search->history + ((size_t)vector * (size_t)search->blocks + (size_t)block) * BLOCK;
}

STELE_VECTORISED static void step_block(const stele_search *search, int block)
{
    const stele_search_orders *orders = search->orders;
    size_t start = (size_t)block * BLOCK;
    float *point = search->point + start, *gradient = search->gradient + start;
    float *trial = search->trial + start, sum[BLOCK] = {0}, gradient_gain = orders->gradient_gain;
    if (orders->keep) memcpy(search->best + start, trial, sizeof sum);
    if (orders->accept) {
        memcpy(point, trial, sizeof sum);
        memcpy(gradient, search->trial_gradient + start, sizeof sum);
    }
    for (int k = 0; k < orders->vectors; k++) {
        const float *vector = history_block(search, k, block), gain = orders->gains[k];
        for (int i = 0; gain != 0 && i < BLOCK; i++)
            sum[i] += gain * vector[i];
    }
    for (int i = 0; i < BLOCK; i++)
        trial[i] = stele_trial_at(point[i], gradient[i], gradient_gain, sum[i]);
}

void stele_cpu_search_step(stele_backend *backend, const stele_search *search)
{
#pragma omp parallel for num_threads(((stele_cpu *)backend)->threads)
    for (int block = 0; block < search->blocks; block++)
        step_block(search, block);
}

STELE_ELEMENT float dot(const float *a, const float *b)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < BLOCK; i++)
        sum += a[i] * b[i];
    return sum;
}

STELE_VECTORISED static void measure_block(const stele_search *search, int block)
{
    size_t start = (size_t)block * BLOCK, blocks = (size_t)search->blocks;
    const float *point = search->point + start, *gradient = search->gradient + start;
    const float *trial = search->trial + start, *trial_gradient = search->trial_gradient + start;
    float *step = history_block(search, 2 * search->orders->slot, block);
    float *change = history_block(search, 2 * search->orders->slot + 1, block);
    float free_gradient[BLOCK], *partials = search->partials + block;
    for (int i = 0; i < BLOCK; i++) {
        stele_search_terms terms =
            stele_search_terms_at(point[i], gradient[i], trial[i], trial_gradient[i]);
        step[i] = terms.step;
        change[i] = terms.change;
        free_gradient[i] = terms.free_gradient;
    }
    for (int k = 0; k < search->orders->vectors; k++) {
        const float *vector = history_block(search, k, block);
        partials[(size_t)(STELE_DOT_CHANGE + k) * blocks] = dot(change, vector);
        partials[(size_t)(STELE_DOT_GRADIENT + k) * blocks] = dot(free_gradient, vector);
    }
    partials[STELE_DOT_SLOPE * blocks] = dot(step, gradient);
    partials[STELE_DOT_STEEPNESS * blocks] = dot(free_gradient, free_gradient);
}

void stele_cpu_search_measure(stele_backend *backend, const stele_search *search)
{
#pragma omp parallel for num_threads(((stele_cpu *)backend)->threads)
    for (int block = 0; block < search->blocks; block++)
        measure_block(search, block);
    const float *partial = search->partials;
    for (int d = 0; d < STELE_DOTS; d++) {
        search->dots[d] = 0;
        for (int block = 0; block < search->blocks; block++)
            search->dots[d] += *partial++;
    }
}
