#include "engine/detect/finders.h"
#include "engine/detect/routes.h"

/* What a route must show. Lengths and gains are in the heights of the letters that it runs among.
 */
typedef struct {
    float length, gain;
    float density; /* Gain for each unit of length. */
    float in_text; /* The share of it among the writing, where no ornament is. */
} proof;

static const proof plain = {3, 0.9F, 0.16F, 0.5F}, overwhelming = {3, 2.5F, 0.16F, 0.2F};
static const proof of_branch = {1.5F, 0.58F, 0.1F, 0.2F}, of_long_branch = {3, 0.45F, 0.1F, 0.2F};

/* Whether the tone at an offset from the route keeps to one side of the ground for about a letter's
 * length. The strokes that the route crosses are too short for that. */
static bool is_disturbed(const stele_looks *looks, stele_crack_route route, int index, float offset)
{
    enum { SAMPLES = 7 };
    int count = 0, lighter = 0, darker = 0;
    for (int s = -SAMPLES; s <= SAMPLES; s++) {
        int i = index + (int)((float)s * 0.6F * looks->height / SAMPLES);
        if (i < 0 || i >= route.count) continue;
        float relief = stele_station_relief(&route.stations[i], looks, offset);
        count++;
        lighter += relief > looks->faint;
        darker += relief < -looks->faint;
    }
    return 3 * MAX(lighter, darker) >= 2 * count;
}

/* How far the damage reaches to one side. A sound tone lies between a groove's dark and lit walls.
 */
static float measure_side(const stele_looks *looks, stele_crack_route route, int index, float side)
{
    int reach = 0;
    for (int offset = 1; offset <= reach + 2 && offset < looks->height / 4; offset++)
        if (is_disturbed(looks, route, index, side * (float)offset)) reach = offset;
    return (float)reach + 1;
}

static void draw_route(stele_plane *cracks, const stele_looks *looks, stele_crack_route route)
{
    int ends = (int)(looks->height / 8); /* The discs reach on over these. */
    for (int i = MAX(route.strays[0], ends); i < route.count - MAX(route.strays[1], ends); i++) {
        const stele_station *at = &route.stations[i];
        float from = -measure_side(looks, route, i, -1), to = measure_side(looks, route, i, 1);
        float middle = (from + to) / 2;
        stele_plane_set_disc(cracks, at->x + middle * at->across_x, at->y + middle * at->across_y,
                             (to - from) / 2);
    }
}

static float tallest_letters(const stele_looks *looks, stele_crack_route route)
{
    const stele_courses *courses = &looks->scene->courses;
    float height = looks->height;
    for (const stele_course *c = courses->items; c < courses->items + courses->count; c++)
        for (const stele_station *at = route.stations; at < route.stations + route.count; at++)
            if (fabsf(at->y - stele_course_y(c, at->x)) < c->height / 2)
                height = fmaxf(height, c->height);
    return height;
}

static bool proves(const stele_looks *looks, stele_crack_route route, proof least)
{
    /* More of a step in tone from side to side is the edge of the object, or of a shadow. */
    const float most_step = 0.1F, aside = 0.4F * looks->height;
    float length = 0, gain = 0, in_text = 0, step = 0;
    for (const stele_station *at = route.stations; at < route.stations + route.count; at++) {
        length += at->length;
        gain += at->gain;
        if (stele_station_sample(at, &looks->text, 0) <= 0) continue;
        in_text += at->length;
        step += at->length * (stele_station_sample(at, &looks->ground, aside) -
                              stele_station_sample(at, &looks->ground, -aside));
    }
    float height = tallest_letters(looks, route);
    return length > least.length * height && gain > least.gain * height &&
           gain > least.density * length && in_text > least.in_text * length &&
           fabsf(step) < most_step * in_text;
}

/* A path can follow a fibre, or wander from bar to bar, along a line of writing. */
static bool keeps_to_a_line(const stele_looks *looks, stele_crack_route route)
{
    const stele_station *first = route.stations, *last = route.stations + route.count - 1;
    float dx = last->x - first->x;
    return fabsf(last->y - first->y - looks->slope * dx) < 0.75F * looks->height;
}

static bool is_crack(const stele_looks *looks, stele_crack_route route)
{
    return proves(looks, route, overwhelming) ||
           (proves(looks, route, plain) && !keeps_to_a_line(looks, route));
}

/* `depths` are those of the cracks known so far. */
static bool is_branch(const stele_looks *looks, stele_crack_route route, const stele_plane *depths)
{
    for (int i = 0; i < route.count; i++)
        if (stele_station_sample(&route.stations[i], depths, 0) > -0.45F * looks->height)
            return proves(looks, route, of_branch) || proves(looks, route, of_long_branch);
    return false;
}

/* Draws the routes that are proved, and drops them from the array. */
static void add_cracks(stele_plane *cracks, GArray *routes, const stele_looks *looks)
{
    g_auto(stele_plane) depths = stele_shape_depths(cracks);
    if (!STELE_NEEDS(cracks, &depths)) return;
    for (unsigned i = routes->len; i-- > 0;) {
        stele_crack_route route = g_array_index(routes, stele_crack_route, i);
        if (!is_crack(looks, route) && !is_branch(looks, route, &depths)) continue;
        draw_route(cracks, looks, route);
        g_array_remove_index_fast(routes, i);
    }
}

/* A crack often takes away the surface beside it. */
static void add_spalls(stele_plane *cracks, const stele_looks *looks, const stele_plane *barred)
{
    float height = looks->height;
    g_auto(stele_plane) spalls = stele_shape_depths(cracks);
    for (size_t i = 0; spalls.values && i < stele_plane_area(&spalls); i++)
        spalls.values[i] = spalls.values[i] > -1.2F * height &&
                           looks->rough.values[i] > STELE_BROKEN && barred->values[i] == 0 &&
                           looks->text.values[i] > -0.1F * height;
    stele_shape_open(&spalls, 0.2F * height);
    stele_shape_keep(&spalls, cracks);
    stele_shape_join(cracks, &spalls, stele_plane_box(cracks));
}

stele_plane stele_find_cracks(const stele_looks *looks, const stele_plane *patches)
{
    enum { ROUNDS = 4 }; /* Each finds the branches of the last one's. */
    g_auto(stele_plane) barred = stele_plane_copy(patches);
    stele_shape_grow(&barred, 0.15F * looks->height);
    for (size_t i = 0; i < stele_plane_area(&barred); i++)
        if (looks->erased.values[i] > 0 || looks->inland.values[i] <= 0.1F * looks->height)
            barred.values[i] = 1;

    g_autoptr(GArray) routes = stele_crack_routes_find(looks, &barred);
    if (!routes) return (stele_plane){0};
    stele_plane cracks = stele_shape_blank(&barred);
    for (int round = 0; round < ROUNDS; round++)
        add_cracks(&cracks, routes, looks);
    add_spalls(&cracks, looks, &barred);
    return cracks;
}
