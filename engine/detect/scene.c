#include "engine/detect/scene.h"

#include <math.h>

#include "engine/object/field.h"

static const double wanted_height = 36, most_area = 1.0e6, most_enlargement = 2;

static stele_frame choose_frame(const stele_picture *picture, float letter_height)
{
    double area = (double)picture->width * picture->height;
    double scale = fmin(wanted_height / letter_height, sqrt(most_area / area));
    scale = fmax(fmin(scale, most_enlargement), 1.0 / MIN(picture->width, picture->height));
    return stele_frame_around(picture->width, picture->height, scale,
                              (stele_box){0, 0, picture->width, picture->height}, INFINITY);
}

/* Damage darkens or lightens the survey's lighting, so that is put back. */
static void relight(stele_plane *grey, const stele_lighting *lighting)
{
    for (int c = 0; c < 3; c++) {
        stele_plane light = stele_plane_resize(&lighting->colour[c], grey->width, grey->height);
        stele_plane_add(grey, 1.0F / 3, &light);
        stele_plane_release(&light);
    }
}

static bool find_courses(stele_scene *scene, const stele_survey *survey)
{
    stele_sheet sheet = stele_survey_sheet(survey, (float)scene->frame.scale);
    return stele_courses_find(&scene->courses, &sheet);
}

stele_status stele_scene_read(stele_scene *out, const stele_picture *picture,
                              const stele_survey *survey, stele_error *err)
{
    *out = (stele_scene){.frame = choose_frame(picture, survey->letter_height)};
    stele_field field;
    stele_status status = stele_field_read(&field, picture, survey, NULL, out->frame, err);
    if (!status) {
        out->letter_height = field.letter_height;
        out->grey = stele_plane_copy(&field.grey);
        out->face = stele_plane_copy(&field.intact);
        relight(&out->grey, &survey->lighting);
        if (!out->grey.values || !out->face.values || !find_courses(out, survey))
            status = stele_fail_memory(err);
    }
    stele_field_release(&field);
    return status;
}

void stele_scene_release(stele_scene *scene)
{
    stele_plane_release(&scene->grey);
    stele_plane_release(&scene->face);
    g_free(scene->courses.items);
    *scene = (stele_scene){0};
}
