#include "engine/learned/training.h"

#include "engine/learned/trainer.h"

enum { TEST_BATCHES = 4, SECONDS_BETWEEN_SAVES = 60 };

typedef struct {
    stele_learner learner;
    stele_sampler taught, held_back;
    stele_trainer *trainer, *test;
    stele_training_record *record;
    const char *name;
} training;

static json_t *earlier_losses(const stele_learner *learner, const char *key)
{
    const char *text = learner->model ? stele_checkpoint_metadata(learner->model, key) : NULL;
    json_t *losses = text ? json_loads(text, 0, NULL) : NULL;
    return losses ? losses : json_array();
}

static stele_status save(const training *run, stele_error *err)
{
    g_autofree char *taught = json_dumps(run->record->taught, JSON_COMPACT),
                    *held_back = json_dumps(run->record->held_back, JSON_COMPACT);
    json_auto_t *notes = json_pack("{s:s, s:s, s:o}", "taught", taught, "held_back", held_back,
                                   "steps", json_sprintf("%d", run->record->steps));
    return stele_learner_save(&run->learner, run->name, notes, err);
}

static stele_status test_on(json_t *losses, const training *run, const stele_sampler *sampler,
                            stele_error *err)
{
    float sum = 0, loss = 0;
    if (!sampler->places->len) return STELE_OK;
    for (int batch = 0; batch < TEST_BATCHES; batch++) {
        if (stele_trainer_step(&loss, run->test, sampler, batch, false, err)) return err->status;
        sum += loss;
    }
    json_array_append_new(losses, json_real(sum / TEST_BATCHES));
    return STELE_OK;
}

static stele_status take_step(const training *run, stele_error *err)
{
    stele_training_record *record = run->record;
    float loss = 0;
    if (stele_trainer_step(&loss, run->trainer, &run->taught, record->steps, true, err))
        return err->status;
    if (++record->steps % STELE_STEPS_BETWEEN_TESTS) return STELE_OK;
    return test_on(record->taught, run, &run->taught, err)
               ? err->status
               : test_on(record->held_back, run, &run->held_back, err);
}

/* A run that diverges is not saved, so what was saved before it stays usable. */
static stele_status take_steps(const training *run, const stele_options *options,
                               const stele_watch *watch, stele_error *err)
{
    double started = stele_now(), saved = started;
    stele_status status = STELE_OK;
    while (!status && run->record->steps < options->iterations &&
           !(options->max_seconds > 0 && stele_now() - started >= options->max_seconds)) {
        if (take_step(run, err)) return err->status;
        if (stele_now() - saved >= SECONDS_BETWEEN_SAVES) {
            if (save(run, err)) return err->status;
            saved = stele_now();
        }
        status = stele_watch_tell(
            watch, (stele_progress){"training", run->record->steps, options->iterations}, err);
    }
    return save(run, err) ? err->status : status;
}

static stele_status begin(training *run, stele_engine *engine, stele_options *options,
                          stele_error *err)
{
    stele_learner *learner = &run->learner;
    stele_network network = {0};
    if (!run->taught.places->len)
        return stele_fail(err, STELE_ERR_INPUT, "image",
                          "the pictures have no patch of a letter's size to learn from, outside "
                          "the fifth that is held back");
    if (stele_learner_open(learner, engine, options, stele_method_of(options)->recipe->published,
                           err) ||
        (learner->recipe->loss == STELE_LOSS_PERCEPTUAL &&
         stele_engine_network(&network, engine, options, err)) ||
        stele_trainer_open(&run->trainer, learner, network.backbone, true, err) ||
        stele_trainer_open(&run->test, learner, network.backbone, false, err))
        return err->status;
    *run->record = (stele_training_record){earlier_losses(learner, "taught"),
                                           earlier_losses(learner, "held_back"),
                                           stele_parameters_steps(learner->parameters)};
    return STELE_OK;
}

stele_status stele_training_run(stele_training_record *record, stele_engine *engine,
                                stele_options *options, const stele_plates *plates,
                                const char *name, const stele_watch *watch, stele_error *err)
{
    *record = (stele_training_record){0};
    training run = {.record = record, .name = name};
    bool sampled = stele_sampler_make(&run.taught, plates, STELE_PART_TRAINED, NULL) &&
                   stele_sampler_make(&run.held_back, plates, STELE_PART_HELD_BACK, NULL);
    stele_status status = sampled ? begin(&run, engine, options, err) : stele_fail_memory(err);
    if (!status) status = take_steps(&run, options, watch, err);
    stele_trainer_close(run.test);
    stele_trainer_close(run.trainer);
    stele_learner_close(&run.learner);
    stele_sampler_release(&run.held_back);
    stele_sampler_release(&run.taught);
    return status;
}

void stele_training_record_release(stele_training_record *record)
{
    json_decref(record->taught);
    json_decref(record->held_back);
    *record = (stele_training_record){0};
}
