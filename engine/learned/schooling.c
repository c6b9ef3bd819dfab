#include "engine/learned/schooling.h"

#include "engine/learned/drill.h"

enum { TEST_BATCHES = 4, SECONDS_BETWEEN_SAVES = 60 };

typedef struct {
    stele_pupil pupil;
    stele_lessons taught, held_back;
    stele_drill *drill, *test;
    stele_school_record *record;
    const char *name;
} schooling;

static json_t *earlier_losses(const stele_pupil *pupil, const char *key)
{
    const char *text = pupil->model ? stele_checkpoint_metadata(pupil->model, key) : NULL;
    json_t *losses = text ? json_loads(text, 0, NULL) : NULL;
    return losses ? losses : json_array();
}

static stele_status save(const schooling *school, stele_error *err)
{
    g_autofree char *taught = json_dumps(school->record->taught, JSON_COMPACT),
                    *held_back = json_dumps(school->record->held_back, JSON_COMPACT);
    json_auto_t *notes = json_pack("{s:s, s:s, s:o}", "taught", taught, "held_back", held_back,
                                   "steps", json_sprintf("%d", school->record->steps));
    return stele_pupil_save(&school->pupil, school->name, notes, err);
}

static stele_status examine(json_t *losses, const schooling *school, const stele_lessons *lessons,
                            stele_error *err)
{
    float sum = 0, loss = 0;
    if (!lessons->places->len) return STELE_OK;
    for (int batch = 0; batch < TEST_BATCHES; batch++) {
        if (stele_drill_step(&loss, school->test, lessons, batch, false, err)) return err->status;
        sum += loss;
    }
    json_array_append_new(losses, json_real(sum / TEST_BATCHES));
    return STELE_OK;
}

static stele_status take_step(const schooling *school, stele_error *err)
{
    stele_school_record *record = school->record;
    float loss = 0;
    if (stele_drill_step(&loss, school->drill, &school->taught, record->steps, true, err))
        return err->status;
    if (++record->steps % STELE_STEPS_IN_TERM) return STELE_OK;
    return examine(record->taught, school, &school->taught, err)
               ? err->status
               : examine(record->held_back, school, &school->held_back, err);
}

/* A run that diverges is not saved, so what was saved before it stays usable. */
static stele_status take_steps(const schooling *school, const stele_options *options,
                               const stele_watch *watch, stele_error *err)
{
    double started = stele_now(), saved = started;
    stele_status status = STELE_OK;
    while (!status && school->record->steps < options->iterations &&
           !(options->max_seconds > 0 && stele_now() - started >= options->max_seconds)) {
        if (take_step(school, err)) return err->status;
        if (stele_now() - saved >= SECONDS_BETWEEN_SAVES) {
            if (save(school, err)) return err->status;
            saved = stele_now();
        }
        status = stele_watch_tell(
            watch, (stele_progress){"training", school->record->steps, options->iterations}, err);
    }
    return save(school, err) ? err->status : status;
}

static stele_status begin(schooling *school, stele_engine *engine, stele_options *options,
                          stele_error *err)
{
    stele_pupil *pupil = &school->pupil;
    stele_network network = {0};
    if (!school->taught.places->len)
        return stele_fail(err, STELE_ERR_INPUT, "image",
                          "the pictures have no patch of a letter's size to learn from, outside "
                          "the fifth that is held back");
    if (stele_pupil_open(pupil, engine, options, stele_method_of(options)->recipe->published,
                         err) ||
        (pupil->recipe->loss == STELE_LOSS_PERCEPTUAL &&
         stele_engine_network(&network, engine, options, err)) ||
        stele_drill_open(&school->drill, pupil, network.backbone, true, err) ||
        stele_drill_open(&school->test, pupil, network.backbone, false, err))
        return err->status;
    *school->record =
        (stele_school_record){earlier_losses(pupil, "taught"), earlier_losses(pupil, "held_back"),
                              stele_parameters_steps(pupil->parameters)};
    return STELE_OK;
}

stele_status stele_schooling_run(stele_school_record *record, stele_engine *engine,
                                 stele_options *options, const stele_plates *plates,
                                 const char *name, const stele_watch *watch, stele_error *err)
{
    *record = (stele_school_record){0};
    schooling school = {.taught = stele_lessons_find(plates, STELE_PART_TAUGHT, NULL),
                        .held_back = stele_lessons_find(plates, STELE_PART_HELD_BACK, NULL),
                        .record = record,
                        .name = name};
    stele_status status = begin(&school, engine, options, err);
    if (!status) status = take_steps(&school, options, watch, err);
    stele_drill_close(school.test);
    stele_drill_close(school.drill);
    stele_pupil_close(&school.pupil);
    stele_lessons_release(&school.held_back);
    stele_lessons_release(&school.taught);
    return status;
}

void stele_school_record_release(stele_school_record *record)
{
    json_decref(record->taught);
    json_decref(record->held_back);
    *record = (stele_school_record){0};
}
