#include "engine/learned/learner.h"

#include <math.h>
#include <sys/stat.h>

#include "engine/staged.h"

/* Of the metadata, and of what the planes of a plate mean to the weights. */
#define FORMAT "stele-1"

/* The model's size stands, unless the options ask for another. */
static stele_status take_size(stele_options *options, const stele_checkpoint *model,
                              const char *name, stele_error *err)
{
    char asked[STELE_OPTION_TEXT_SIZE];
    const char *own = stele_checkpoint_metadata(model, name);
    if (stele_options_get(options, stele_option_find(name), asked) && g_strcmp0(asked, own) != 0)
        return stele_fail(err, STELE_ERR_OPTION, name, "%s is %s in the model %s, not %s", name,
                          own ? own : "absent", options->model, asked);
    return stele_options_set(options, name, own ? own : "", err);
}

static stele_status read_model(stele_learner *learner, stele_options *options, stele_error *err)
{
    if (stele_trained_check(options->model, err)) return err->status;
    g_autofree char *path = stele_trained_path(options->model);
    if (stele_checkpoint_load(&learner->model, learner->sha256, path, err)) return err->status;

    const char *method = stele_checkpoint_metadata(learner->model, "method");
    if (!method || g_strcmp0(stele_checkpoint_metadata(learner->model, "format"), FORMAT) != 0)
        return stele_fail(err, STELE_ERR_MODEL, "model",
                          "model %s was not made by `stele train`, or by a later release's",
                          options->model);
    if (!g_str_equal(method, learner->method))
        return stele_fail(err, STELE_ERR_OPTION, "model", "model %s is for method=%s, not %s",
                          options->model, method, learner->method);
    return take_size(options, learner->model, "network_width", err)
               ? err->status
               : take_size(options, learner->model, "network_depth", err);
}

stele_status stele_learner_open(stele_learner *learner, stele_engine *engine,
                                stele_options *options, stele_network_size usual, stele_error *err)
{
    const stele_method *method = stele_learned_in(options);
    *learner = (stele_learner){
        .method = method->name, .recipe = method->recipe, .seed = (uint64_t)options->seed};
    if (*options->model && read_model(learner, options, err)) return err->status;
    if (options->network_width == STELE_UNSET) options->network_width = usual.width;
    if (options->network_depth == STELE_UNSET) options->network_depth = usual.depth;
    learner->size = (stele_network_size){options->network_width, options->network_depth};
    bool is_gan = learner->recipe->training == STELE_TRAINS_GAN;
    if (is_gan && learner->size.width % 4)
        return stele_fail(err, STELE_ERR_OPTION, "network_width",
                          "network_width must be a multiple of 4 for deepfill");

    stele_array_source saved = stele_checkpoint_source(learner->model),
                       *source = learner->model ? &saved : NULL;
    if (stele_engine_trainer(&learner->backend, &learner->type, engine, options, err) ||
        (is_gan &&
         stele_parameters_open(&learner->critic, learner->backend, learner->seed, source, err)))
        return err->status;
    return stele_parameters_open(&learner->parameters, learner->backend, learner->seed, source,
                                 err);
}

void stele_learner_close(stele_learner *learner)
{
    stele_parameters_close(learner->critic);
    stele_parameters_close(learner->parameters);
    stele_checkpoint_close(learner->model);
    *learner = (stele_learner){0};
}

stele_adam stele_learner_adam(const stele_learner *learner)
{
    const float warming_steps = 20, halving_steps = 400;
    stele_network_size small = learner->recipe->small, size = learner->size;
    float step = (float)stele_parameters_steps(learner->parameters);
    /* A step moves every weight alike, so a wider or deeper network moves further. */
    float gentler =
        fminf(1, (float)small.width / size.width * sqrtf((float)small.depth / size.depth));
    stele_adam adam =
        STELE_ADAM(learner->recipe->rate * gentler * fminf((step + 1) / warming_steps, 1) /
                   sqrtf(1 + 3 * step / halving_steps));
    if (learner->critic) adam.beta1 = 0.5F; /* Momentum makes the two sides circle each other. */
    return adam;
}

stele_status stele_learner_save(const stele_learner *learner, const char *name, const json_t *notes,
                                stele_error *err)
{
    json_auto_t *metadata =
        json_pack("{s:s, s:s, s:o, s:o}", "format", FORMAT, "method", learner->method,
                  "network_width", json_sprintf("%d", learner->size.width), "network_depth",
                  json_sprintf("%d", learner->size.depth));
    json_object_update_missing(metadata, (json_t *)notes);
    g_autoptr(GBytes) file = NULL;
    g_autofree char *path = stele_trained_path(name), *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, ACCESSPERMS);
    if (stele_checkpoint_encode(&file,
                                (stele_parameters *[]){learner->parameters, learner->critic, NULL},
                                STELE_LIST_STATE, metadata, err))
        return err->status;
    return stele_staged_save(path, "model", g_bytes_get_data(file, NULL), g_bytes_get_size(file),
                             err);
}
