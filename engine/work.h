/* One restoration on its way through the pipeline of restore.c, and the steps that advance it. */
#ifndef STELE_ENGINE_WORK_H
#define STELE_ENGINE_WORK_H

#include "engine/align/search.h"
#include "engine/engine.h"
#include "engine/findings.h"
#include "engine/methods.h"
#include "engine/object/survey.h"
#include "engine/picture/picture.h"
#include "engine/request.h"
#include "engine/text/coco.h"
#include "engine/views/marks.h"

/* What no step has made yet, or the method does not need, is all zero. */
typedef struct {
    const stele_request *request;
    const stele_watch *watch;
    double started; /* On stele_now()'s clock. */
    stele_findings *findings;
    stele_options *options; /* The findings', which each step resolves further. */

    stele_picture *picture, *face;
    stele_region *damage;
    stele_line_range lines;                             /* Those of the reading that are sought. */
    stele_coco_picture boxes[1 + STELE_MOST_EXEMPLARS]; /* The picture's come first. */
    stele_survey survey, exemplar_surveys[STELE_MOST_EXEMPLARS];
    stele_exemplar_cache *known; /* The engine's, or NULL. */

    stele_fields fields;
    stele_labels labels;
    stele_alignment alignment; /* Its fits are the findings'. */
    stele_fill fill;
    stele_region *astray; /* The damage that is off the face, and is no lost part of it. */
    stele_marks marks;

    stele_network network;
    float *pixels; /* [damage->area][3]: the result. */

    struct {
        stele_picture *picture, *before;
        stele_reading text;
    } truth; /* For scoring.c alone. */
} stele_work;

/* Borrows the request and the watch, which may be NULL. */
void stele_work_begin(stele_work *work, const stele_request *request, const stele_watch *watch);

/* Frees all that the work holds, with its findings unless the caller has taken them. */
void stele_work_end(stele_work *work);

static inline const stele_method *stele_work_method(const stele_work *work)
{
    return stele_method_of(work->options);
}

static inline bool stele_work_has_reading(const stele_work *work)
{
    return work->request->transcription.path;
}

static inline bool stele_work_draws_letters(const stele_work *work)
{
    return stele_work_method(work)->writes && stele_work_has_reading(work);
}

/* With no damage, there is nothing to do but account for a reading's letters. */
static inline bool stele_work_is_idle(const stele_work *work)
{
    return work->damage->area == 0 && !stele_work_draws_letters(work);
}

/* Decodes an exemplar, unless *exemplar has it already. It starts as NULL; always close it. */
stele_status stele_work_open_exemplar(stele_picture **exemplar, stele_work *work, int index,
                                      stele_error *err);

/* Gets its survey and its scale, the first time, and opens it as above only if it must. */
stele_status stele_work_survey_exemplar(stele_picture **exemplar, stele_work *work, int index,
                                        stele_error *err);

/* On an optimiser's steps, as the options set them. */
stele_lbfgs_limits stele_work_limits(const stele_work *work);

/* These note what ran in the findings, and fix it in the options so that they repeat the job. */
void stele_work_record_device(stele_work *work, const stele_device *device, stele_type type);
void stele_work_record_backbone(stele_work *work);

/* The steps, in their order. */

/* Checks every input's header, reads the texts, then decodes the picture and its masks. */
stele_status stele_work_read(stele_work *work, stele_error *err);
stele_status stele_work_read_texts(stele_work *work, stele_error *err);

/* Where mask_from asks for it, finds the damage that no mask gave. */
stele_status stele_work_propose(stele_work *work, stele_error *err);

/* Reads the references now, so that a bad one fails before the work is done. */
stele_status stele_work_read_truth(stele_work *work, stele_error *err);

/* Finds the face, its lighting and its letters' height. `ignored` may be NULL. */
stele_status stele_work_survey(stele_work *work, const stele_region *ignored, stele_error *err);

/* Takes that survey past the damage, and warns of a doubtful mask. */
stele_status stele_work_assess(stele_work *work, stele_error *err);

/* Finds the lines, reads the fields, and starts the fill. */
stele_status stele_work_see(stele_work *work, stele_error *err);

/* Finds the reading's letters, by the given boxes and by searching. A proposal has no fill yet. */
stele_status stele_work_align(stele_work *work, stele_error *err);

stele_status stele_work_lay_surface(stele_work *work, stele_error *err);
stele_status stele_work_mend_strokes(stele_work *work, stele_error *err);

/* Only finds where traces survive, which mending does too. */
stele_status stele_work_judge_traces(stele_work *work, stele_error *err);

/* Fills a scratch that runs off the face from what lies beside it. */
stele_status stele_work_mend_backdrop(stele_work *work, stele_error *err);

/* Draws the letters that the reading supplies, and accounts for every one. */
stele_status stele_work_supply(stele_work *work, stele_error *err);

/* Makes the pixels from the fill as it is. */
stele_status stele_work_light(stele_work *work, stele_error *err);

/* Moves the pixels of a part of the damage by MESA. */
stele_status stele_work_texture(stele_work *work, const stele_region *part, stele_error *err);

/* Each makes the pixels with those two: from the fill, by the texture pass, or by MESA alone. */
stele_status stele_work_finish(stele_work *work, stele_error *err);
stele_status stele_work_mesa(stele_work *work, stele_error *err);

/* Makes the pixels by a learned method. Within a structure, it remakes the surface instead. */
stele_status stele_work_learn(stele_work *work, stele_engine *engine, stele_error *err);

/* Keeps the pixels within the surface's colours. */
stele_status stele_work_settle_colours(stele_work *work, stele_error *err);

/* Takes the metrics of the result, and of the unrestored picture. */
stele_status stele_work_score(stele_work *work, stele_engine *engine, stele_error *err);

/* Writes all the outputs, or none. */
stele_status stele_work_write(stele_work *work, const stele_outputs *outputs, stele_error *err);

/* Writes the damage alone, as a mask. */
stele_status stele_work_write_mask(stele_work *work, const char *path, stele_error *err);

/* Writes the letters' boxes as COCO. */
stele_status stele_work_write_letters(stele_work *work, const char *path, stele_error *err);

#endif
