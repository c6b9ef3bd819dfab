#include "engine/learned/steps.h"

#include <stdlib.h>

stele_status stele_steps_run(stele_lbfgs_result *result, stele_step *step, void *context,
                             const stele_lbfgs_limits *limits, const stele_watch *watch,
                             stele_error *err)
{
    double started = stele_now();
    *result =
        (stele_lbfgs_result){.losses = calloc((size_t)limits->iterations + 1, sizeof(double))};
    if (!result->losses) return stele_fail_memory(err);
    for (; !result->stop_reason; result->evaluations++) {
        if (limits->deadline > 0 && stele_now() >= limits->deadline)
            result->stop_reason = "max_seconds";
        if (result->iterations == limits->iterations) result->stop_reason = "iterations";
        float loss = 0;
        if (stele_watch_tell(
                watch, (stele_progress){"training", result->iterations, limits->iterations}, err) ||
            step(&loss, context, !result->stop_reason, err))
            return err->status;
        result->loss_last = result->losses[result->iterations] = loss;
        result->iterations += !result->stop_reason;
    }
    result->loss_first = result->losses[0];
    result->seconds = stele_now() - started;
    return STELE_OK;
}
