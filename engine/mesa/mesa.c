#include "engine/mesa/mesa.h"

#include <string.h>

#include "engine/mesa/loss.h"

stele_status stele_mesa_run(stele_mesa_result *result, float *pixels, stele_vgg *vgg,
                            const stele_mesa_problem *problem, const stele_lbfgs_limits *limits,
                            const stele_watch *watch, stele_error *err)
{
    *result = (stele_mesa_result){0};
    stele_loss *loss = NULL;
    stele_status status = stele_loss_open(&loss, vgg, problem, watch, err);
    if (status) return status;
    stele_objective objective = stele_loss_objective(loss);
    status = stele_lbfgs_minimize(&result->optimizer, pixels, &objective, limits, watch, err);
    memcpy(result->layers, stele_loss_layers(loss), sizeof result->layers);
    stele_loss_close(loss);
    return status;
}
