#include "engine/detect/detect.h"

#include "engine/detect/finders.h"

static stele_status tell(const stele_watch *watch, int done, stele_error *err)
{
    return stele_watch_tell(watch, (stele_progress){"detecting", done, 3}, err);
}

stele_status stele_detection_make(stele_detection *out, const stele_scene *scene,
                                  const stele_watch *watch, stele_error *err)
{
    *out = (stele_detection){stele_shape_blank(&scene->grey), stele_shape_blank(&scene->grey),
                             stele_shape_blank(&scene->grey)};
    stele_looks looks;
    stele_status status = STELE_OK;
    if (stele_looks_take(&looks, scene)) {
        stele_plane_replace(&out->holes, stele_find_holes(&looks));
        status = tell(watch, 1, err);
        if (!status) stele_plane_replace(&out->patches, stele_find_patches(&looks));
        if (!status) status = tell(watch, 2, err);
        if (!status) stele_plane_replace(&out->cracks, stele_find_cracks(&looks, &out->patches));
    }
    stele_looks_release(&looks);
    return status;
}

void stele_detection_release(stele_detection *detection)
{
    stele_plane_release(&detection->holes);
    stele_plane_release(&detection->patches);
    stele_plane_release(&detection->cracks);
}
