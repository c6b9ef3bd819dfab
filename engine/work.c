#include "engine/work.h"

#include <math.h>
#include <stdlib.h>

enum { SMALLEST_SIDE = 16 }; /* One position of the network's deepest tap. */

/* Letters on one stone, and two measurements of them, differ by up to this factor. */
static const double clearly_different = 1.5;
/* Enlarging further would only give blur, at a great cost. */
static const double most_enlargement = 4;

void stele_work_begin(stele_work *work, const stele_request *request, const stele_watch *watch)
{
    *work = (stele_work){.request = request, .watch = watch, .started = stele_now()};
    work->findings = g_new0(stele_findings, 1);
    work->options = &work->findings->options;
    *work->options = request->options;
}

double stele_work_scale_exemplar(stele_work *work, int index, const stele_survey *found)
{
    stele_source *source = &work->findings->exemplars[index];
    if (!work->survey.height_sure || !found->height_sure) return 1;
    double smallest = fmin((double)SMALLEST_SIDE / MIN(source->width, source->height), 1);
    double scale =
        CLAMP(work->survey.letter_height / found->letter_height, smallest, most_enlargement);
    if (fmax(scale, 1 / scale) < clearly_different) return 1;
    stele_findings_warn(work->findings, STELE_WARN_EXEMPLAR_RESAMPLED,
                        "an exemplar's letters were of another height than the image's, so it was "
                        "resampled; the report gives each exemplar's scale");
    return source->scale = scale;
}

stele_status stele_work_light(stele_work *work, stele_error *err)
{
    work->pixels = malloc(3 * work->damage->area * sizeof *work->pixels);
    if (!work->pixels) return stele_fail_memory(err);
    stele_fill_light(work->pixels, &work->fill, &work->fields.items[0].frame,
                     &work->survey.lighting, work->damage);
    return STELE_OK;
}

void stele_work_end(stele_work *work)
{
    free(work->pixels);
    stele_fill_release(&work->fill);
    stele_fields_release(&work->fields);
    stele_survey_release(&work->survey);
    stele_region_free(work->damage);
    stele_picture_close(work->picture);
    stele_findings_free(work->findings);
    *work = (stele_work){0};
}
