#include "engine/detect/detect.h"

#include "engine/detect/finders.h"

static stele_status tell(const stele_watch *watch, int done, stele_error *err)
{
    return stele_watch_tell(watch, (stele_progress){"detecting", done, 3}, err);
}

static stele_status find_all(stele_detection *out, const stele_looks *looks,
                             const stele_watch *watch, stele_error *err)
{
    if (!stele_looks_show_writing(looks)) {
        const stele_plane *tone = &looks->tone;
        *out = (stele_detection){stele_shape_blank(tone), stele_shape_blank(tone),
                                 stele_shape_blank(tone)};
        return STELE_OK;
    }
    out->holes = stele_find_holes(looks);
    if (tell(watch, 1, err)) return err->status;
    out->patches = stele_find_patches(looks);
    if (tell(watch, 2, err)) return err->status;
    out->cracks = stele_find_cracks(looks, &out->patches);
    return STELE_OK;
}

stele_status stele_detection_make(stele_detection *out, const stele_scene *scene,
                                  const stele_watch *watch, stele_error *err)
{
    *out = (stele_detection){0};
    stele_looks looks;
    stele_status status = stele_looks_take(&looks, scene) ? find_all(out, &looks, watch, err)
                                                          : stele_fail_memory(err);
    stele_looks_release(&looks);
    if (status || (out->holes.values && out->patches.values && out->cracks.values)) return status;
    return stele_fail_memory(err);
}

void stele_detection_release(stele_detection *detection)
{
    stele_plane_release(&detection->holes);
    stele_plane_release(&detection->patches);
    stele_plane_release(&detection->cracks);
}
