#include "engine/mesa/selfcheck.h"

#include <stdlib.h>

#include "engine/mesa/loss.h"
#include "engine/random.h"
#include "kernels/backend.h"

/* Half of VGG's width, so that the kernels for narrow and for wide layers both run. */
enum { NETWORK_WIDTH = 32, WIDTH = 45, HEIGHT = 38, HOLE = 13, SIZE = HOLE * HOLE * 3 };

typedef struct {
    stele_vgg_weights *weights;
    stele_region *damage;
    float picture[HEIGHT * WIDTH * 3], exemplar[HEIGHT * WIDTH * 3];
} question;

typedef struct {
    double loss;
    float gradient[SIZE];
} answer;

static stele_status ask(answer *out, stele_backend *backend, stele_type type, question *q,
                        stele_error *err)
{
    stele_rgb picture = {WIDTH, HEIGHT, q->picture}, exemplar = {WIDTH, HEIGHT, q->exemplar};
    stele_canvas canvas = stele_rgb_canvas(&exemplar);
    stele_grams target = {0};
    stele_mesa_problem problem = {
        stele_rgb_canvas(&picture), q->damage,       NULL, &target, 1, {1, 1, 1, 1, 1},
        .over_damage = true,        .relative = true};
    float pixels[SIZE];
    stele_rgb_gather(pixels, &picture, q->damage);

    stele_vgg *vgg = NULL;
    stele_loss *loss = NULL;
    stele_status status = stele_vgg_open(&vgg, backend, q->weights, type, err);
    if (!status) status = stele_grams_measure(&target, vgg, &canvas, NULL, STELE_TAPS, NULL, err);
    if (!status) status = stele_loss_open(&loss, vgg, &problem, NULL, err);
    if (!status) status = stele_loss_probe(loss, pixels, &out->loss, out->gradient, err);
    stele_loss_close(loss);
    stele_grams_release(&target);
    stele_vgg_close(vgg);
    return status;
}

static stele_status compare(const answer *got, const answer *want, stele_error *err)
{
    double error = 0, size = 0;
    for (int i = 0; i < SIZE; i++) {
        error += pow(got->gradient[i] - want->gradient[i], 2);
        size += pow(want->gradient[i], 2);
    }
    double loss_error = fabs(got->loss / want->loss - 1), gradient_error = sqrt(error / size);
    if (loss_error < 0.05 && gradient_error < 0.15) return STELE_OK;
    return stele_fail(err, STELE_ERR_DEVICE, NULL,
                      "the device fails its self-check: the loss is off by %.0f%% and the gradient "
                      "by %.0f%%",
                      100 * loss_error, 100 * gradient_error);
}

stele_status stele_selfcheck(stele_backend *backend, stele_backend *trusted, stele_error *err)
{
    question q = {.weights = stele_vgg_seeded(NETWORK_WIDTH, 2, 1),
                  .damage = stele_region_box((stele_box){9, 14, HOLE, HOLE})};
    stele_random random = {1};
    for (int i = 0; i < HEIGHT * WIDTH * 3; i++) {
        q.picture[i] = stele_random_uniform(&random);
        q.exemplar[i] = 0.4f + 0.2f * stele_random_uniform(&random);
    }
    answer got, want;
    stele_status status = q.weights && q.damage ? STELE_OK : stele_fail_memory(err);
    if (!status) status = ask(&want, trusted, STELE_F32, &q, err);
    if (!status) status = ask(&got, backend, backend->device.fastest, &q, err);
    if (!status) status = compare(&got, &want, err);
    stele_region_free(q.damage);
    free(q.weights);
    return status;
}
