#include "engine/fill/strokes.h"

#include <math.h>

#include "engine/fill/estimate.h"
#include "engine/fill/seam.h"
#include "engine/fill/sharpen.h"
#include "engine/fill/support.h"
#include "engine/fill/traces.h"
#include "engine/fill/voids.h"

/* Its planes have a sketch's size. */
typedef struct {
    stele_plane outside; /* Alone of the field's size: 1 outside the mask. */
    stele_hand hand;
    stele_sketch sound, damaged; /* The picture outside its mask, and under it. */
    stele_plane lost, worn;      /* Where nothing survives, and where traces do. */
    stele_plane holes, reach, support;
    stele_remains remains;
    stele_plane mended;
} mending;

static bool sketch_picture(mending *work, const stele_field *field)
{
    const stele_scaling none = {1, 1};
    work->outside = stele_plane_complement(&field->damage);
    bool ok = work->outside.values &&
              stele_sketch_make(&work->sound, field, &work->outside, none) &&
              stele_sketch_make(&work->damaged, field, &field->damage, none);
    if (ok) work->lost = stele_plane_copy(&work->damaged.share);
    return work->lost.values;
}

static stele_status find_worn(mending *work, const stele_field *field, stele_traces traces,
                              const stele_watch *watch, stele_error *err)
{
    if (traces == STELE_TRACES_JUDGED) {
        if (!stele_voids_remove(&work->damaged, field, &work->hand)) return stele_fail_memory(err);
        return stele_traces_find(&work->worn, &work->hand, &work->sound, &work->damaged, watch,
                                 err);
    }
    work->worn = stele_plane_new(work->lost.width, work->lost.height);
    if (!work->worn.values) return stele_fail_memory(err);
    for (size_t i = 0; i < stele_plane_area(&work->worn); i++)
        work->worn.values[i] = traces == STELE_TRACES_EVERYWHERE;
    return STELE_OK;
}

/* A hole becomes surface, so a backdrop beside it must not be carried in. Within a known letter
 * there is no room for another, so even its faint strokes are followed. */
static bool find_holes(mending *work, const stele_field *field, const stele_plane *vouched)
{
    for (size_t i = 0; i < stele_plane_area(&work->lost); i++)
        work->lost.values[i] *= 1 - work->worn.values[i];
    work->holes = stele_support_holes(&work->lost, stele_sketch_letter(field));
    stele_sketch known = {0};
    bool ok =
        work->holes.values && stele_sketch_make(&known, field, vouched, (stele_scaling){1, 1});
    const float *intact = work->hand.sketches[0].share.values;
    for (size_t i = 0; ok && i < stele_plane_area(&work->lost); i++) {
        work->holes.values[i] *= 1 - work->worn.values[i];
        if (work->holes.values[i] > 0) work->sound.share.values[i] = intact[i];
        if (known.share.values[i] > 0.5F)
            work->holes.values[i] = fminf(work->holes.values[i], 0.1F);
    }
    stele_sketch_release(&known);
    if (ok) work->reach = stele_support_reach(&work->lost, &work->holes);
    return work->reach.values;
}

static bool gather_remains(mending *work)
{
    stele_sketch worn = {work->damaged.grey,
                         stele_plane_product(&work->damaged.share, &work->worn)};
    bool ok = worn.share.values &&
              stele_remains_gather(&work->remains, &work->sound, work->hand.contrast) &&
              stele_remains_add_traces(&work->remains, &work->hand, &worn);
    stele_plane_release(&worn.share);
    return ok;
}

/* Whole letters first; then their parts, which fit more closely; then letters again, now that there
 * is more to know them by. Only the second round troubles with specks. */
static const stele_round rounds[] = {
    /* step, stride, least, matches, choosy, belief, earlier */
    {3, 7, 0.3F, 64, 5, 0, 0},
    {2, 5, 0.01F, 64, 5, 0.3F, 1},
    {3, 6, 0.4F, 64, 12, 0.6F, 1},
};

static stele_status estimate(mending *work, const stele_watch *watch, stele_error *err)
{
    stele_plane wanted = stele_plane_copy(&work->reach);
    if (!wanted.values) return stele_fail_memory(err);
    for (size_t i = 0; i < stele_plane_area(&wanted); i++)
        wanted.values[i] *= fmaxf(work->damaged.share.values[i], work->lost.values[i]) > 0.25F;
    stele_status status = stele_estimate_strokes(&work->mended, &work->hand, &work->remains,
                                                 &wanted, rounds, G_N_ELEMENTS(rounds), watch, err);
    stele_plane_release(&wanted);
    return status;
}

/* Grain hides the finest of the strokes most, so their estimate is blurred, and is sharpened again.
 * Also brings it back to the picture's contrast. */
static bool restore_contrast(mending *work)
{
    stele_plane blurred = stele_plane_blur(&work->mended, STELE_SKETCH_LETTER / 25.0F);
    if (!blurred.values) return false;
    for (size_t i = 0; i < stele_plane_area(&blurred); i++) {
        float *grey = &work->mended.values[i];
        float worn = work->worn.values[i] * work->damaged.share.values[i];
        *grey = work->hand.contrast * (*grey + worn * (*grey - blurred.values[i]));
    }
    stele_plane_release(&blurred);
    return true;
}

/* Sets one of the fill's planes from a sketch's. */
static bool record(stele_plane *out, const stele_plane *plane, const stele_field *field)
{
    stele_plane_replace(out, stele_sketch_enlarge(plane, &field->damage));
    for (size_t i = 0; out->values && i < stele_plane_area(out); i++)
        out->values[i] = out->values[i] < 0.01F ? 0 : fminf(out->values[i] / 0.99F, 1);
    return out->values;
}

static stele_status judge(mending *work, stele_fill *fill, const stele_fields *fields,
                          stele_traces traces, const stele_watch *watch, stele_error *err)
{
    const stele_field *field = &fields->items[0];
    if (!sketch_picture(work, field)) return stele_fail_memory(err);
    stele_status status = stele_hand_collect(&work->hand, fields, 1, watch, err);
    if (!status) status = find_worn(work, field, traces, watch, err);
    if (status) return status;
    return record(&fill->worn, &work->worn, field) ? STELE_OK : stele_fail_memory(err);
}

static stele_status mend(mending *work, stele_fill *fill, const stele_fields *fields,
                         const stele_watch *watch, stele_error *err)
{
    const stele_field *field = &fields->items[0];
    if (!find_holes(work, field, &fill->vouched) || !gather_remains(work))
        return stele_fail_memory(err);
    stele_status status = estimate(work, watch, err);
    if (status) return status;
    work->support = stele_support_enforce(&work->mended, &work->hand, &work->remains, &work->holes,
                                          &work->reach);
    if (!restore_contrast(work) || !record(&fill->strokes, &work->support, field))
        return stele_fail_memory(err);
    status = stele_sharpen_strokes(&work->mended, fields, &fill->strokes, watch, err);
    if (status) return status;
    return stele_seam_join(fill, field, &work->outside, &work->mended) ? STELE_OK
                                                                       : stele_fail_memory(err);
}

static void release(mending *work)
{
    stele_plane_release(&work->mended);
    stele_remains_release(&work->remains);
    stele_plane_release(&work->support);
    stele_plane_release(&work->reach);
    stele_plane_release(&work->holes);
    stele_plane_release(&work->lost);
    stele_plane_release(&work->worn);
    stele_sketch_release(&work->damaged);
    stele_sketch_release(&work->sound);
    stele_hand_release(&work->hand);
    stele_plane_release(&work->outside);
}

stele_status stele_strokes_judge(stele_fill *fill, const stele_fields *fields, stele_traces traces,
                                 const stele_watch *watch, stele_error *err)
{
    mending work = {0};
    stele_status status = judge(&work, fill, fields, traces, watch, err);
    release(&work);
    return status;
}

stele_status stele_strokes_mend(stele_fill *fill, const stele_fields *fields, stele_traces traces,
                                const stele_watch *watch, stele_error *err)
{
    mending work = {0};
    stele_status status = judge(&work, fill, fields, traces, watch, err);
    if (!status) status = mend(&work, fill, fields, watch, err);
    release(&work);
    return status;
}
