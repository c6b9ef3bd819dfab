#include "engine/fill/strokes.h"

#include <math.h>

#include "engine/fill/estimate.h"
#include "engine/fill/seam.h"
#include "engine/fill/support.h"
#include "engine/fill/traces.h"

/* Its planes have a sketch's size. */
typedef struct {
    stele_hand hand;
    stele_sketch sound, damaged; /* The picture outside its mask, and under it. */
    stele_plane worn, support;
    stele_remains remains;
    stele_plane mended;
} mending;

static bool sketch_picture(mending *work, const stele_field *field)
{
    const stele_stretch none = {1, 1};
    stele_plane sound = stele_plane_copy(&field->damage);
    for (size_t i = 0; sound.values && i < stele_plane_area(&sound); i++)
        sound.values[i] = 1 - sound.values[i];
    bool ok = sound.values && stele_sketch_make(&work->sound, field, &sound, none) &&
              stele_sketch_make(&work->damaged, field, &field->damage, none);
    stele_plane_release(&sound);
    return ok;
}

static stele_status find_worn(mending *work, stele_traces traces, const stele_watch *watch,
                              stele_error *err)
{
    if (traces == STELE_TRACES_JUDGED)
        return stele_traces_find(&work->worn, &work->hand, &work->sound, &work->damaged, watch,
                                 err);
    work->worn = stele_plane_new(work->damaged.grey.width, work->damaged.grey.height);
    if (!work->worn.values) return stele_fail_memory(err);
    for (size_t i = 0; i < stele_plane_area(&work->worn); i++)
        work->worn.values[i] = traces == STELE_TRACES_EVERYWHERE;
    return STELE_OK;
}

static bool find_support(mending *work)
{
    stele_plane lost = stele_plane_copy(&work->damaged.share);
    if (!lost.values) return false;
    for (size_t i = 0; i < stele_plane_area(&lost); i++)
        lost.values[i] *= 1 - work->worn.values[i];
    work->support = stele_support_measure(&lost);
    stele_plane_release(&lost);
    return work->support.values;
}

static stele_status estimate(mending *work, const stele_watch *watch, stele_error *err)
{
    stele_plane wanted = stele_plane_copy(&work->damaged.share);
    if (!wanted.values) return stele_fail_memory(err);
    for (size_t i = 0; i < stele_plane_area(&wanted); i++)
        wanted.values[i] = wanted.values[i] > 0.25F && work->support.values[i] > 0;
    stele_status status = stele_estimate_strokes(&work->mended, &work->hand, &work->remains,
                                                 &wanted, STELE_STUDY, watch, err);
    for (size_t i = 0; !status && i < stele_plane_area(&wanted); i++)
        work->mended.values[i] *= work->hand.contrast;
    stele_plane_release(&wanted);
    return status;
}

/* Sets one of the fill's planes from a sketch's. */
static bool record(stele_plane *out, const stele_plane *plane, const stele_field *field)
{
    stele_plane_replace(out, stele_sketch_enlarge(plane, &field->damage));
    for (size_t i = 0; out->values && i < stele_plane_area(out); i++)
        out->values[i] = out->values[i] < 0.01F ? 0 : fminf(out->values[i] / 0.99F, 1);
    return out->values;
}

static stele_status mend(mending *work, stele_fill *fill, const stele_fields *fields,
                         stele_traces traces, const stele_watch *watch, stele_error *err)
{
    const stele_field *field = &fields->items[0];
    if (!sketch_picture(work, field)) return stele_fail_memory(err);
    stele_status status = stele_hand_collect(&work->hand, fields, watch, err);
    if (!status) status = find_worn(work, traces, watch, err);
    if (status) return status;
    if (!find_support(work) || !stele_remains_gather(&work->remains, &work->hand, &work->sound,
                                                     &work->damaged, &work->worn))
        return stele_fail_memory(err);
    status = estimate(work, watch, err);
    if (status) return status;
    bool ok = record(&fill->worn, &work->worn, field) &&
              record(&fill->strokes, &work->support, field) &&
              stele_seam_join(fill, field, &work->mended);
    return ok ? STELE_OK : stele_fail_memory(err);
}

stele_status stele_strokes_mend(stele_fill *fill, const stele_fields *fields, stele_traces traces,
                                const stele_watch *watch, stele_error *err)
{
    mending work = {0};
    stele_status status = mend(&work, fill, fields, traces, watch, err);
    stele_plane_release(&work.mended);
    stele_remains_release(&work.remains);
    stele_plane_release(&work.support);
    stele_plane_release(&work.worn);
    stele_sketch_release(&work.damaged);
    stele_sketch_release(&work.sound);
    stele_hand_release(&work.hand);
    return status;
}
