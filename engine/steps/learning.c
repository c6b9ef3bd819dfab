/* The step of the learned methods: a network, trained already or here and now, makes the pixels. */
#include <math.h>

#include "engine/learned/levelling.h"
#include "engine/learned/outward.h"
#include "engine/learned/predict.h"
#include "engine/learned/prior.h"
#include "engine/learned/steps.h"
#include "engine/learned/trainer.h"
#include "engine/work.h"

typedef struct {
    stele_learner learner;
    stele_plates plates; /* The picture's, then the exemplars'. */
    stele_sampler sampler;
    stele_trainer *trainer;
    stele_plane colour[3]; /* The picture's plate, as mended. */
} learning;

/* Deep Image Prior is told by its method, not place by place, whether the damage says anything. */
static stele_status make_plates(learning *state, stele_work *work, stele_error *err)
{
    const stele_recipe *recipe = state->learner.recipe;
    if (recipe->training == STELE_TRAINS_PAIRS && stele_work_judge_traces(work, err))
        return err->status;
    const stele_plane *worn = recipe->denoises ? NULL : &work->fill.worn;
    int count = recipe->training == STELE_TRAINS_PRIOR ? 1 : work->fields.count;
    state->plates = (stele_plates){g_new0(stele_plate, count), count};
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        ok = stele_plate_make(&state->plates.items[i], &work->fields.items[i], i ? NULL : worn);
    if (ok && recipe->training == STELE_TRAINS_GAN) ok = stele_plates_level(&state->plates);
    for (int c = 0; ok && c < 3; c++) {
        state->colour[c] = stele_plane_copy(&state->plates.items->planes[c]);
        ok = state->colour[c].values;
    }
    return ok ? STELE_OK : stele_fail_memory(err);
}

static stele_status step(float *loss, void *context, bool learn, stele_error *err)
{
    learning *state = context;
    return stele_trainer_step(loss, state->trainer, &state->sampler,
                              stele_parameters_steps(state->learner.parameters), learn, err);
}

static stele_status train(learning *state, stele_work *work, stele_engine *engine, stele_error *err)
{
    if (!stele_sampler_make(&state->sampler, &state->plates, STELE_PART_ALL, state->plates.items))
        return stele_fail_memory(err);
    if (!state->sampler.places->len)
        return stele_fail(err, STELE_ERR_INPUT, "exemplar",
                          "the image has no intact patch of a letter's size to learn from; give an "
                          "exemplar or a model");
    if (state->learner.recipe->loss == STELE_LOSS_PERCEPTUAL) {
        if (stele_engine_network(&work->network, engine, work->options, err)) return err->status;
        stele_work_record_backbone(work);
    }
    stele_lbfgs_limits limits = stele_work_limits(work);
    if (stele_trainer_open(&state->trainer, &state->learner, work->network.backbone, true, err))
        return err->status;
    return stele_steps_run(&work->findings->synthesis.result.optimizer, step, state, &limits,
                           work->watch, err);
}

/* For a surface, the network is shown no writing, and can leave no mark as strong as a stroke. */
static stele_status fill_outward(learning *state, stele_work *work, stele_error *err)
{
    const stele_plate *plate = state->plates.items;
    bool blank = stele_work_method(work)->structured;
    stele_plane grain = stele_levelled_grain(&work->fill, work->fields.items, plate);
    stele_status status =
        grain.values ? stele_outward_fill(state->colour, &state->learner, plate,
                                          blank ? &plate->blank : &plate->planes[STELE_PLATE_KNOWN],
                                          &grain, work->watch, err)
                     : stele_fail_memory(err);
    stele_plane_release(&grain);
    if (blank) stele_levelled_subdue(state->colour, plate);
    return status;
}

static stele_status mend(learning *state, stele_work *work, stele_engine *engine, stele_error *err)
{
    const stele_plate *plate = state->plates.items;
    if (state->learner.recipe->training == STELE_TRAINS_PRIOR)
        return stele_prior_mend(state->colour, &work->findings->synthesis.result.optimizer,
                                &state->learner, plate, stele_work_limits(work), work->watch, err);
    bool trains = !state->learner.model || work->options->iterations > 0;
    if (trains && train(state, work, engine, err)) return err->status;
    if (state->learner.critic) return fill_outward(state, work, err);
    return stele_predict_plate(state->colour, &state->learner, plate, work->watch, err);
}

static bool are_finite(const stele_plane colour[3])
{
    for (int c = 0; c < 3; c++)
        for (size_t i = 0; i < stele_plane_area(&colour[c]); i++)
            if (!isfinite(colour[c].values[i])) return false;
    return true;
}

/* DeepFillv2 starts from blank surface, as it does within a structure. */
static stele_status prepare(const learning *state, stele_work *work, stele_error *err)
{
    if (stele_work_see(work, err)) return err->status;
    return state->learner.critic ? stele_work_lay_surface(work, err) : STELE_OK;
}

static stele_status keep_as_surface(stele_work *work, stele_error *err)
{
    const stele_plane *damage = &work->fields.items->damage;
    for (int c = 0; c < 3; c++) {
        stele_plane_replace(&work->fill.surface[c],
                            stele_plane_product(&work->fill.detail[c], damage));
        if (!work->fill.surface[c].values) return stele_fail_memory(err);
    }
    return STELE_OK;
}

static stele_status learn(learning *state, stele_work *work, stele_engine *engine, stele_error *err)
{
    stele_options *options = work->options;
    const stele_recipe *recipe = stele_learned_in(options)->recipe;
    if (stele_learner_open(&state->learner, engine, options, recipe->small, err))
        return err->status;
    stele_work_record_device(work, stele_backend_device(state->learner.backend),
                             state->learner.type);
    g_strlcpy(work->findings->model_sha256, state->learner.sha256, STELE_HASH_SIZE);
    if ((!stele_work_method(work)->structured && prepare(state, work, err)) ||
        make_plates(state, work, err) || mend(state, work, engine, err))
        return err->status;
    if (!are_finite(state->colour))
        return stele_fail(err, STELE_ERR_MODEL, "model",
                          "the network has diverged: its picture is not finite");
    if (!stele_plate_lay(&work->fill, work->fields.items, state->plates.items, state->colour))
        return stele_fail_memory(err);
    if (stele_work_method(work)->structured) return keep_as_surface(work, err);
    return stele_work_mend_backdrop(work, err) ? err->status : stele_work_light(work, err);
}

stele_status stele_work_learn(stele_work *work, stele_engine *engine, stele_error *err)
{
    learning state = {0};
    stele_status status = learn(&state, work, engine, err);
    for (int c = 0; c < 3; c++)
        stele_plane_release(&state.colour[c]);
    stele_trainer_close(state.trainer);
    stele_sampler_release(&state.sampler);
    stele_plates_release(&state.plates);
    stele_learner_close(&state.learner);
    return status;
}
