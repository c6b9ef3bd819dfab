#include "engine/detect/detect.h"

/* Holes: what is much darker than the face, and wider than a stroke. */
stele_plane stele_damage_find(const stele_scene *scene)
{
    float height = scene->letter_height;
    stele_plane dark = stele_plane_blur(&scene->grey, 2 * height);
    stele_plane_add(&dark, -1.6F, &scene->grey);
    dark = stele_plane_threshold(dark, 0);
    stele_plane_replace(&dark, stele_plane_threshold(stele_plane_blur(&dark, height / 8), 0.9F));
    stele_plane_replace(&dark, stele_plane_threshold(stele_plane_blur(&dark, height / 8), 0.1F));
    stele_plane face = stele_plane_threshold(stele_plane_blur(&scene->face, height), 0.5F);
    stele_plane_replace(&dark, stele_plane_product(&dark, &face));
    stele_plane_release(&face);
    return dark;
}
