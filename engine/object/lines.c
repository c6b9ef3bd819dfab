/* Bands are sought at several scales and strung together, the clearest first. */
#include "engine/object/lines.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "engine/image/boxes.h"
#include "engine/letters/bands.h"
#include "engine/letters/strips.h"

enum { LOWEST = 11, HIGHEST = 28 };

/* What the usual letter is resized to. Between them they find lines of a third to thrice its
 * height. */
static const float search_heights[] = {46, 32, 22, 15, 10};
/* The evidence that a line needs: in itself, and as a share of the best line's. */
static const float least_evidence = 0.01F, least_share = 0.03F;

/* A stretch of a line. */
typedef struct {
    float x, y, half_width, height, slope, weight;
} piece;

/* Weighted sums over the pieces of one line. */
typedef struct {
    double weight, x, y, xx, xy, height, slope;
    float left, right;
} chain;

static void chain_add(chain *line, piece p)
{
    if (line->weight == 0) line->left = line->right = p.x;
    line->left = fminf(line->left, p.x - p.half_width);
    line->right = fmaxf(line->right, p.x + p.half_width);
    double weight = p.weight;
    line->weight += weight;
    line->x += weight * p.x;
    line->y += weight * p.y;
    line->xx += weight * p.x * p.x;
    line->xy += weight * p.x * p.y;
    line->height += weight * p.height;
    line->slope += weight * p.slope;
}

/* By least squares. A short line leans on its pieces' own slope. */
static stele_course chain_course(const chain *line)
{
    double x = line->x / line->weight, y = line->y / line->weight;
    double height = line->height / line->weight, doubt = height * height;
    double slope = (line->xy / line->weight - x * y + doubt * line->slope / line->weight) /
                   (line->xx / line->weight - x * x + doubt);
    return (stele_course){(float)x, (float)y, (float)slope, line->left, line->right, (float)height};
}

static bool add_pieces(GArray *pieces, const stele_sheet *sheet, float search_height)
{
    float zoom = fminf(search_height / sheet->letter_height, 1.5F);
    int width = (int)ceilf(zoom * (float)sheet->grey->width);
    int height = (int)ceilf(zoom * (float)sheet->grey->height);
    if (stele_min(width, height) <= HIGHEST) return true;
    stele_plane grey = stele_plane_resize(sheet->grey, width, height);
    stele_plane damage = stele_plane_resize(sheet->damage, width, height);
    stele_bands bands = {0};
    bool ok = stele_bands_find(&bands, &grey, &damage, LOWEST, HIGHEST);
    float across = sheet->scale * (float)sheet->grey->width / (float)width;
    float down = sheet->scale * (float)sheet->grey->height / (float)height;
    /* A strip is found when only a part of it is written on. */
    float half_width = across * (float)stele_min(STELE_STRIP_WIDTH, width) / 4;
    for (int i = 0; i < bands.count; i++) {
        stele_band b = bands.items[i];
        piece p = {across * b.x, down * b.y, half_width, down * b.height, b.slope, b.evidence};
        if (p.weight > 0) g_array_append_val(pieces, p);
    }
    free(bands.items);
    stele_plane_release(&damage);
    stele_plane_release(&grey);
    return ok;
}

/* A piece joins the line that it continues, is dropped if it cuts across one, or begins its own. */
static void string_piece(GArray *chains, piece p)
{
    bool crosses = false;
    for (guint i = 0; i < chains->len; i++) {
        chain *line = &g_array_index(chains, chain, i);
        stele_course course = chain_course(line);
        float off = fabsf(p.y - stele_course_y(&course, p.x));
        float gap = fmaxf(course.left - p.x, p.x - course.right);
        bool alike = fmaxf(p.height / course.height, course.height / p.height) < 1.4F;
        if (alike && off < 0.35F * course.height && gap < 12 * course.height) {
            chain_add(line, p);
            return;
        }
        crosses |= off < 0.5F * (p.height + course.height) && gap < 2 * p.half_width;
    }
    if (crosses) return;
    chain line = {0};
    chain_add(&line, p);
    g_array_append_val(chains, line);
}

static int clearest_first(const void *a, const void *b)
{
    float first = ((const piece *)a)->weight, second = ((const piece *)b)->weight;
    return (first < second) - (first > second);
}

static int highest_first(const void *a, const void *b)
{
    float first = ((const stele_course *)a)->y, second = ((const stele_course *)b)->y;
    return (first > second) - (first < second);
}

static int heaviest_first(const void *a, const void *b)
{
    double first = ((const chain *)a)->weight, second = ((const chain *)b)->weight;
    return (first < second) - (first > second);
}

/* A line that wavers is strung twice. */
static bool repeats(const stele_course *course, const GArray *others)
{
    for (guint i = 0; i < others->len; i++) {
        const stele_course *other = &g_array_index(others, stele_course, i);
        float left = fmaxf(course->left, other->left), right = fminf(course->right, other->right);
        float x = (left + right) / 2;
        float off = fabsf(stele_course_y(course, x) - stele_course_y(other, x));
        bool alongside = 2 * (right - left) > course->right - course->left;
        if (alongside && off < 0.45F * (course->height + other->height)) return true;
    }
    return false;
}

static stele_courses clear_lines(GArray *chains)
{
    g_array_sort(chains, heaviest_first);
    GArray *courses = g_array_new(false, false, sizeof(stele_course));
    for (guint i = 0; i < chains->len; i++) {
        const chain *line = &g_array_index(chains, chain, i);
        double least = fmax(least_evidence, least_share * g_array_index(chains, chain, 0).weight);
        stele_course course = chain_course(line);
        if (line->weight >= least && !repeats(&course, courses))
            g_array_append_val(courses, course);
    }
    g_array_sort(courses, highest_first);
    int count = (int)courses->len;
    return (stele_courses){(stele_course *)g_array_free(courses, false), count};
}

bool stele_courses_find(stele_courses *out, const stele_sheet *sheet)
{
    g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(piece));
    g_autoptr(GArray) chains = g_array_new(false, false, sizeof(chain));
    *out = (stele_courses){0};
    for (size_t i = 0; i < G_N_ELEMENTS(search_heights); i++)
        if (!add_pieces(pieces, sheet, search_heights[i])) return false;
    g_array_sort(pieces, clearest_first);
    for (guint i = 0; i < pieces->len; i++)
        string_piece(chains, g_array_index(pieces, piece, i));
    *out = clear_lines(chains);
    return true;
}

stele_course stele_course_through(const stele_box *boxes, int count)
{
    chain line = {0};
    for (const stele_box *box = boxes; box < boxes + count; box++)
        if (stele_box_area(*box) > 0)
            chain_add(&line, (piece){stele_box_x(*box), stele_box_y(*box), (float)box->width / 2,
                                     (float)box->height, .weight = 1});
    return line.weight > 0 ? chain_course(&line) : (stele_course){0};
}

stele_region *stele_course_band(const stele_course *course, float reach, stele_box within)
{
    float left = (float)within.x, right = (float)(within.x + within.width);
    float half = reach * course->height;
    /* A level line is treated as all but level, so that one division serves. */
    float slope = copysignf(fmaxf(fabsf(course->slope), 1e-6F), course->slope);
    stele_region *band = stele_region_new();
    for (int y = within.y; band && y < within.y + within.height; y++) {
        float middle = course->x + ((float)y + 0.5F - course->y) / slope;
        float x0 = fmaxf(middle - half / fabsf(slope), left);
        float x1 = fminf(middle + half / fabsf(slope), right);
        if (x0 + 1 <= x1 && !stele_region_add(band, y, (int)x0, (int)x1))
            stele_region_replace(&band, NULL);
    }
    return band;
}
