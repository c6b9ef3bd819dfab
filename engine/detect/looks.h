/* What the surface and the writing of a scene look like, against which damage stands out. */
#ifndef STELE_ENGINE_DETECT_LOOKS_H
#define STELE_ENGINE_DETECT_LOOKS_H

#include "engine/detect/scene.h"
#include "engine/detect/zones.h"

/* The roughness from which a surface counts as broken. */
#define STELE_BROKEN 0.6F

/* Means of the products of the gradient's components. */
typedef struct {
    stele_plane xx, xy, yy;
} stele_tensor_planes;

/* Its planes have the scene's size. */
typedef struct {
    const stele_scene *scene;
    float height; /* The letters'. */

    /* Logarithms, so that the strength of the light does not matter. */
    stele_plane tone;
    stele_plane ground; /* The tone with the strokes passed over. */
    stele_plane grain;  /* Fine relief that runs in no one direction. */

    stele_plane strokes; /* The strength of edges that do, over that of the writing's. */
    float hand;          /* The writing's, in tone for each pixel. */
    float ink;           /* How far below the ground the writing's darkest parts are. */
    float faint;         /* The least relief that counts as a mark. */
    float half_stroke;   /* Half the width of its broad strokes. */

    float slope;        /* Of the lines of writing. */
    stele_plane bands;  /* The shape of the lines of writing, where they are on the face. */
    stele_plane text;   /* The depth within those and the spaces between them. */
    stele_plane inland; /* The depth within the face's outline, which encloses its holes. */
    stele_plane rough;  /* How far even the least grain nearby exceeds the writing's. */
    stele_plane erased; /* The shape of the rough strips that may be erasures. */

    float *scratch; /* For stele_zone_quantile. */
} stele_looks;

/* Borrows the scene. false when memory ran out. Always release *out. */
bool stele_looks_take(stele_looks *out, const stele_scene *scene);
void stele_looks_release(stele_looks *looks);

/* Without any, there is nothing to judge damage by, and the looks are not complete. */
static inline bool stele_looks_show_writing(const stele_looks *looks)
{
    return looks->hand > 1e-3F;
}

/* Of a plane blurred by `inner`, and averaged over `outer`. All three have values, or none. */
stele_tensor_planes stele_tensor_planes_of(const stele_plane *plane, float inner, float outer);
void stele_tensor_planes_release(stele_tensor_planes *tensor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(stele_tensor_planes, stele_tensor_planes_release)

/* How far the lowest quarter of a plane, within a quarter of a letter, is above what is usual for
 * that in the writing within a few letters. Strokes are too thin to raise it. */
stele_plane stele_looks_excess(const stele_looks *looks, const stele_plane *plane);

#endif
