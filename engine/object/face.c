#include "engine/object/face.h"

stele_plane stele_face_find(const stele_overview *overview, float letter_height)
{
    (void)letter_height;
    stele_plane face = stele_plane_copy(&overview->share);
    for (size_t i = 0; face.values && i < stele_plane_area(&face); i++)
        face.values[i] = 1;
    return face;
}
