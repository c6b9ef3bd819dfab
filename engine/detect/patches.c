#include "engine/detect/finders.h"
#include "engine/detect/outline.h"
#include "engine/detect/ruling.h"

/* One way in which a patch can differ from the surface. */
typedef struct {
    const stele_plane *plane;  /* Higher in the patch. */
    const stele_plane *excess; /* Of that plane. */
    float faintest, plainest;  /* An excess between is judged by how much the surface varies. */
    float surface;        /* The quantile of the writing round about that is its blank surface. */
    float least_contrast; /* With that. */
    float most_strokes;   /* Wear leaves traces of them, where a chip leaves none. */
    float fringe;         /* In pixels: how far the symptom is felt past the damage. */
} symptom;

/* A patch under examination. */
typedef struct {
    stele_plane shape, depths;
    stele_box box;
} patch;

static stele_zone between(const patch *p, float low, float high)
{
    return (stele_zone){&p->depths, p->box, low, high};
}

static float quantile(const stele_looks *looks, stele_zone zone, const stele_plane *plane,
                      float share)
{
    return stele_zone_quantile(zone, plane, share, looks->scratch);
}

/* Those of its stronger strokes, clear of its rim. */
static float strokes_within(const stele_looks *looks, const patch *p)
{
    return quantile(looks, between(p, 0.2F * looks->height, INFINITY), &looks->strokes, 0.85F);
}

/* A stain or a shadow fades out; damage has a rim. */
static bool stands_out(const stele_looks *looks, const symptom *s, const patch *p)
{
    stele_zone all = between(p, 0, INFINITY);
    stele_zone ring = between(p, -0.5F * looks->height, -0.1F * looks->height);
    float contrast =
        quantile(looks, all, s->plane, 0.5F) - quantile(looks, ring, s->plane, s->surface);
    float step = quantile(looks, between(p, 1, 4), s->plane, 0.5F) -
                 quantile(looks, between(p, -4, -1.1F), s->plane, s->surface);
    return contrast > s->least_contrast && step > 0.4F * contrast &&
           quantile(looks, all, s->excess, 0.5F) > s->faintest;
}

static bool is_damage(const stele_looks *looks, const symptom *s, const patch *p)
{
    float height = looks->height;
    if (stele_shape_radius(&p->depths) <= 0.47F * height) return false;
    stele_zone all = between(p, 0, INFINITY);
    float strokes = strokes_within(looks, p);
    bool illegible = strokes < s->most_strokes &&
                     logf(strokes * looks->hand) < quantile(looks, all, &looks->grain, 0.5F) + 0.1F;
    bool among_writing = quantile(looks, all, &looks->text, 0.5F) > -0.6F * height &&
                         stele_zone_share_above(between(p, -4, -1.1F), &looks->inland, 2) > 0.65F;
    return illegible && among_writing && stands_out(looks, s, p) &&
           stele_zone_share_above(all, &looks->erased, 0) < 0.3F;
}

/* The outline may have run into the next letter, where that is stained or weathered. */
static void yield_to_strokes(patch *p, const stele_looks *looks)
{
    g_auto(stele_plane) strokes = stele_plane_crop(&looks->strokes, p->box);
    float sound = fmaxf(0.8F, 1.2F * strokes_within(looks, p));
    STELE_NEEDS(&p->shape, &strokes);
    for (size_t i = 0; i < stele_plane_area(&p->shape); i++)
        if (p->depths.values[i] < looks->height / 4 && strokes.values[i] > sound)
            p->shape.values[i] = 0;
    stele_shape_open(&p->shape, looks->height / 6);
}

static stele_plane find_seeds(const stele_looks *looks, const symptom *s)
{
    stele_zone writing = stele_zone_all(&looks->bands);
    float spread =
        quantile(looks, writing, s->excess, 0.75F) - quantile(looks, writing, s->excess, 0.25F);
    float limit = CLAMP(1.6F * spread, s->faintest, s->plainest);
    stele_plane seeds = stele_shape_blank(s->excess);
    for (size_t i = 0; i < stele_plane_area(&seeds); i++)
        seeds.values[i] = s->excess->values[i] > limit && looks->inland.values[i] > 0 &&
                          looks->text.values[i] > -looks->height;
    stele_shape_open(&seeds, 0.15F * looks->height);
    return seeds;
}

static void add_patches(stele_plane *patches, const stele_looks *looks, symptom s)
{
    if (!STELE_NEEDS(patches, s.excess)) return;
    g_auto(stele_plane) seeds = find_seeds(looks, &s);
    g_auto(stele_blobs) blobs = stele_blobs_find(&seeds);
    if (!blobs.boxes) stele_plane_release(patches);
    for (int i = 1; patches->values && i < blobs.parts.count; i++) {
        patch p;
        g_auto(stele_plane) seed = stele_blobs_cut(&p.box, &blobs, i, 1.7F * looks->height);
        if (!STELE_NEEDS(patches, &seed)) return;
        if (stele_zone_share_above(stele_zone_of(&seed, p.box), patches, 0) > 0.8F) continue;
        p.shape = stele_outline_find(looks, &seed, p.box);
        p.depths = stele_shape_depths(&p.shape);
        if (STELE_NEEDS(patches, &p.depths) && is_damage(looks, &s, &p)) {
            yield_to_strokes(&p, looks);
            stele_shape_grow(&p.shape, -s.fringe);
            stele_shape_join(patches, &p.shape, p.box);
        }
        stele_plane_release(&p.depths);
        stele_plane_release(&p.shape);
    }
}

stele_plane stele_find_patches(const stele_looks *looks)
{
    stele_plane patches = stele_shape_blank(&looks->tone);
    g_auto(stele_plane) shade = stele_shape_blank(&looks->tone);
    stele_plane_add(&shade, -1, &looks->tone);
    g_auto(stele_plane) dark = stele_looks_excess(looks, &shade);
    g_auto(stele_plane) pale = stele_looks_excess(looks, &looks->tone);
    const symptom symptoms[] = {
        {&looks->grain, &looks->rough, .faintest = 0.3F, .plainest = 0.6F, .surface = 0.5F,
         .least_contrast = 0.48F, .most_strokes = 1.1F, .fringe = 1},
        {&shade, &dark, .faintest = 0.09F, .plainest = 0.18F, .surface = 0.38F,
         .least_contrast = 0.19F, .most_strokes = 0.7F},
        {&looks->tone, &pale, .faintest = 0.2F, .plainest = 0.25F, .surface = 0.5F,
         .least_contrast = 0.3F, .most_strokes = 0.7F},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(symptoms); i++)
        add_patches(&patches, looks, symptoms[i]);

    g_auto(stele_plane) strips = stele_plane_copy(&patches);
    stele_ruling_keep_strips(&strips, looks->height);
    stele_plane_add(&patches, -1, &strips);
    return patches;
}
