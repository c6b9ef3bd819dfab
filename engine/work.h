/* One restoration on its way through the pipeline of restore.c, and the steps that advance it. */
#ifndef STELE_ENGINE_WORK_H
#define STELE_ENGINE_WORK_H

#include "engine/engine.h"
#include "engine/fill/fill.h"
#include "engine/findings.h"
#include "engine/image/picture.h"
#include "engine/request.h"
#include "engine/survey.h"

typedef struct {
    const stele_request *request;
    const stele_watch *watch;
    double started; /* On stele_now()'s clock. */
    stele_findings *findings;
    stele_options *options; /* The findings', which each step resolves further. */

    stele_picture *picture;
    stele_region *damage;
    stele_survey survey;
    stele_fields fields; /* These two are all zero for the methods that make no structure. */
    stele_fill fill;
    stele_network network;
    float *pixels; /* [damage->area][3]: the result. */
} stele_work;

/* Borrows the request and the watch, which may be NULL. */
void stele_work_begin(stele_work *work, const stele_request *request, const stele_watch *watch);

/* Frees all that the work holds, with its findings unless the caller has taken them. */
void stele_work_end(stele_work *work);

/* Notes and returns the factor that brings an exemplar's letters to the picture's height: 1 when
 * in doubt. */
double stele_work_scale_exemplar(stele_work *work, int index, const stele_survey *found);

/* Checks every input's header, then decodes the picture and the mask. */
stele_status stele_work_read(stele_work *work, stele_error *err);

/* Lists the damage, and warns where a person should look at what is made of it. */
stele_status stele_work_assess(stele_work *work, stele_error *err);

/* Reads the fields, and starts the fill. */
stele_status stele_work_see(stele_work *work, stele_error *err);

/* Makes the pixels from the fill. */
stele_status stele_work_light(stele_work *work, stele_error *err);

/* Makes the pixels, by MESA. */
stele_status stele_work_texture(stele_work *work, stele_error *err);

/* Writes all the outputs, or none. */
stele_status stele_work_write(stele_work *work, const stele_outputs *outputs, stele_error *err);

#endif
