#include "engine/detect/routes.h"

#include "engine/detect/furrows.h"
#include "engine/quantile.h"

/* In letter heights. */
static const float turn_cost = 0.035F, least_gain = 0.5F;
static const float longest_steep_break = 0.12F, longest_level_break = 0.3F, longest_ruled = 2;

/* For g_free. */
static stele_station *stations_of(const stele_trail *trail, const stele_furrows *view,
                                  const stele_looks *looks)
{
    enum { REACH = 4 };
    stele_station *stations = g_new0(stele_station, trail->count);
    for (int i = 0; i < trail->count; i++) {
        int before = MAX(i - REACH, 0), after = MIN(i + REACH, trail->count - 1);
        float slope =
            (float)(trail->steps[after].x - trail->steps[before].x) / MAX(after - before, 1);
        float length = hypotf(1, slope), gain = trail->steps[i].gain;
        float x = (float)trail->steps[i].x, y = (float)(trail->top + i);
        stele_station *at = &stations[i];
        *at = view->turned ? (stele_station){y, x, -slope / length, 1 / length, length, gain, 0}
                           : (stele_station){x, y, 1 / length, -slope / length, length, gain, 0};
        for (int offset = -1; offset <= 1; offset++) {
            float relief = stele_station_relief(at, looks, (float)offset);
            at->depth = fmaxf(at->depth, view->pale ? relief : -relief);
        }
    }
    return stations;
}

static bool is_steep(const stele_station *at)
{
    return fabsf(at->across_x) > 0.65F;
}

static bool is_broken(const stele_looks *looks, const stele_station *at)
{
    return stele_station_sample(at, &looks->rough, 0) > STELE_BROKEN;
}

/* A quantile of the depths from one station to another, either of which may be past an end. */
static float depth_between(stele_crack_route route, int first, int last, float share)
{
    enum { STEPS = 12 };
    float depths[STEPS + 1];
    for (int s = 0; s <= STEPS; s++) {
        int i = first + s * (last - first) / STEPS;
        depths[s] = route.stations[CLAMP(i, 0, route.count - 1)].depth;
    }
    return stele_quantile(depths, STEPS + 1, share, 0);
}

/* Whether the furrow goes on through a station. A path from letter to letter fades between them. */
static bool goes_on(const stele_looks *looks, stele_crack_route route, int index)
{
    const stele_station *at = &route.stations[index];
    int reach = (int)looks->height;
    float usual = depth_between(route, index - reach, index + reach, 0.3F);
    return is_broken(looks, at) || at->depth > fmaxf(looks->faint, 0.45F * usual);
}

/* Whether it keeps along the lines of writing or square to them for two letters' length, as do
 * rules, overlines, mouldings and fibres. */
static bool is_ruled(const stele_looks *looks, stele_crack_route route, int index)
{
    const float most_tilt = 0.1F;
    int reach = (int)looks->height;
    int first = CLAMP(index - reach, 0, MAX(route.count - 1 - 2 * reach, 0));
    const stele_station *from = &route.stations[first];
    const stele_station *to = &route.stations[MIN(first + 2 * reach, route.count - 1)];
    float dx = to->x - from->x, dy = to->y - from->y;
    float along = fabsf(dx + looks->slope * dy), down = fabsf(dy - looks->slope * dx);
    return fminf(along, down) < most_tilt * fmaxf(along, down);
}

/* How many stations at one end are mostly of another depth than the route. */
static int count_strays(const stele_looks *looks, stele_crack_route route, bool backwards)
{
    float usual = fmaxf(depth_between(route, 0, route.count - 1, 0.5F), looks->faint);
    float misfit = 0, worst = 0;
    int strays = 0;
    for (int i = 0; i < MIN(route.count / 3, (int)(1.5F * looks->height)); i++) {
        const stele_station *at = &route.stations[backwards ? route.count - 1 - i : i];
        float ratio = fmaxf(at->depth, looks->faint / 2) / usual;
        if (!is_broken(looks, at)) misfit += fminf(fabsf(logf(ratio)), 1) - 0.55F;
        if (misfit > worst) worst = misfit, strays = i + 1;
    }
    return strays;
}

static void add_route(GArray *routes, const stele_looks *looks, stele_crack_route route)
{
    route.strays[0] = count_strays(looks, route, false);
    route.strays[1] = count_strays(looks, route, true);
    route.stations = g_memdup2(route.stations, (size_t)route.count * sizeof(stele_station));
    g_array_append_val(routes, route);
}

static void add_stretches(GArray *routes, const stele_looks *looks, stele_crack_route whole)
{
    int first = -1, last = -1;
    float unseen = 0, ruled = 0, lost = 0;
    for (int i = 0; i < whole.count; i++) {
        stele_station *at = &whole.stations[i];
        unseen = goes_on(looks, whole, i) ? 0 : unseen + at->length / looks->height;
        ruled = is_ruled(looks, whole, i) ? ruled + at->length / looks->height : 0;
        lost = fmaxf(lost - at->gain / looks->height, 0);
        /* What could be a stem proves little. No stretch ends along one, or before it has made good
         * a loss. */
        bool stem = is_steep(at) && stele_station_sample(at, &looks->bands, 0) > 0;
        if (stem && at->gain > 0) at->gain *= 0.3F;
        if (unseen == 0 && ruled == 0 && !stem && (lost == 0 || first < 0)) {
            last = i;
            if (first < 0) first = i;
        }
        bool ends = unseen > (is_steep(at) ? longest_steep_break : longest_level_break) ||
                    ruled > longest_ruled || i + 1 == whole.count;
        if (ends && first >= 0)
            add_route(
                routes, looks,
                (stele_crack_route){.stations = whole.stations + first, .count = last - first + 1});
        if (ends) first = -1, lost = 0;
    }
}

static bool trace(GArray *routes, const stele_looks *looks, const stele_furrows *view)
{
    float height = looks->height;
    stele_plane gains[STELE_HEADINGS];
    for (int h = 0; h < STELE_HEADINGS; h++)
        gains[h] = stele_furrows_gain(view, stele_heading_angle(h), height);
    g_autoptr(GPtrArray) trails = stele_trails_find(gains, turn_cost * height, least_gain * height);
    for (int h = 0; h < STELE_HEADINGS; h++)
        stele_plane_release(&gains[h]);
    for (unsigned i = 0; trails && i < trails->len; i++) {
        const stele_trail *trail = trails->pdata[i];
        g_autofree stele_station *stations = stations_of(trail, view, looks);
        add_stretches(routes, looks,
                      (stele_crack_route){.stations = stations, .count = trail->count});
    }
    return trails;
}

static void release_route(void *route)
{
    g_free(((stele_crack_route *)route)->stations);
}

GArray *stele_crack_routes_find(const stele_looks *looks, const stele_plane *barred)
{
    GArray *routes = g_array_new(false, false, sizeof(stele_crack_route));
    g_array_set_clear_func(routes, release_route);
    bool ok = true;
    for (int pale = 0; ok && pale <= 1; pale++) {
        stele_furrows views[2];
        ok = stele_furrows_measure(views, looks, barred, pale);
        for (int i = 0; i < 2; i++) {
            ok = ok && trace(routes, looks, &views[i]);
            stele_furrows_release(&views[i]);
        }
    }
    if (!ok) g_clear_pointer(&routes, g_array_unref);
    return routes;
}
