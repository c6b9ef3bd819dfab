#include "engine/object/census.h"

/* Marks that stand in no line count this much, for writing that runs in columns. */
static const float loose_marks = 0.01F;

static void count_cell(stele_census *part, const stele_ground *ground,
                       const stele_face_so_far *face, int at)
{
    stele_colour colour = stele_colour_at(ground->colour, at);
    float share = 1 / ++part->cells, marks = ground->marks.values[at];
    part->marks += share * (marks - part->marks);
    part->writing += share * (ground->writing.values[at] + loose_marks * marks - part->writing);
    part->colour.red += share * (colour.red - part->colour.red);
    part->colour.green += share * (colour.green - part->colour.green);
    part->colour.blue += share * (colour.blue - part->colour.blue);
    if (face->colour[0].values)
        part->contrast += share * (stele_face_contrast(face, ground, at) - part->contrast);
    part->is_face |= face->cells.values[at] > 0;
}

static void count_outline(stele_census *part, const int *part_of, const stele_plane *seen,
                          const float *face, int at)
{
    int width = seen->width, x = at % width, y = at / width;
    int beside[] = {x > 0 ? at - 1 : -1, x + 1 < width ? at + 1 : -1, at - width,
                    y + 1 < seen->height ? at + width : -1};
    for (const int *next = beside; next < beside + 4; next++) {
        if (*next < 0) {
            part->outline++;
            part->at_frame = true;
        } else if (part_of[*next] != part_of[at]) {
            float damage = 1 - seen->values[*next];
            part->outline++;
            part->by_face += (1 - damage) * face[*next];
            part->by_damage += damage;
            part->by_stray_damage += damage * (1 - face[*next]);
        }
    }
}

stele_census *stele_census_take(const stele_parts *parts, const stele_ground *ground,
                                const stele_face_so_far *face)
{
    stele_census *counts = g_new0(stele_census, parts->count);
    for (int at = 0; at < (int)stele_plane_area(&ground->seen); at++) {
        if (!parts->of[at]) continue;
        count_cell(&counts[parts->of[at]], ground, face, at);
        count_outline(&counts[parts->of[at]], parts->of, &ground->seen, face->cells.values, at);
    }
    return counts;
}
