#include "engine/align/labels.h"

#include <glib.h>
#include <math.h>

#include "engine/align/sequence.h"
#include "engine/image/boxes.h"

/* A row spans any columns of writing, each of which takes a round of matching. */
enum { MOST_ROUNDS = 4 };

/* The score by which a row is known by itself, with no help from its place among the others. */
static const float TELLING = 4.5F;

typedef struct {
    const stele_reading *reading;
    stele_alignment *alignment;
    stele_rows rows;
    int *line_of; /* For each row, or -1. */
} matching;

static stele_agreement agree(int *sign_of, const matching *m, int row, int line)
{
    const stele_reading_line *l = &m->reading->lines[line];
    return stele_sequence_match(sign_of, m->rows.items[row], m->reading->signs + l->first,
                                l->count);
}

/* How many of a row's boxes the line should explain. A row may run on into another column, but
 * only a telling score is believed of part of one. */
static int expected(const matching *m, int row, int line, float score)
{
    int boxes = m->rows.items[row].count;
    return score >= TELLING ? stele_min(boxes, m->reading->lines[line].count) : boxes;
}

/* Chance gives two letters in almost any pair, and more in long ones. */
static float worth(const matching *m, int row, int line)
{
    if (m->alignment->fits[line] == STELE_FIT_GOOD) return 0;
    stele_agreement a = agree(NULL, m, row, line);
    bool enough = a.score >= 0.45F * expected(m, row, line, a.score) || a.score >= 2 * TELLING;
    return enough && !a.ambiguous ? a.score : 0;
}

/* Gives rows their lines, in order, for the greatest sum of worth. */
static stele_status pair_off(matching *m, const stele_watch *watch, stele_error *err)
{
    int rows = m->rows.count, lines = m->reading->line_count;
    stele_plane sums = stele_plane_new(lines + 1, rows + 1);
    if (!sums.values) return stele_fail_memory(err);
    /* Lines that follow one another on the object do so in the reading. */
    const float skip = 0.5F;
    stele_status status = STELE_OK;
    int r = 0, l = 0;
    for (int row = 0; row < rows && !status; row++) {
        const float *above = stele_plane_row(&sums, row);
        float *sum = stele_plane_row(&sums, row + 1);
#pragma omp parallel for schedule(dynamic, 16) if (lines > 64)
        for (int line = 0; line < lines; line++)
            sum[line + 1] = worth(m, row, line);
        for (int line = 1; line <= lines; line++) {
            sum[line] =
                fmaxf(above[line - 1] + sum[line], fmaxf(above[line], sum[line - 1] - skip));
            if (sum[line] > stele_plane_row(&sums, r)[l]) r = row + 1, l = line;
        }
        m->line_of[row] = -1;
        status = stele_watch_tell(watch, (stele_progress){"aligning", row, rows}, err);
    }
    while (!status && r > 0 && l > 0) {
        const float *above = stele_plane_row(&sums, r - 1), *sum = stele_plane_row(&sums, r);
        if (sum[l] == above[l])
            r--;
        else if (sum[l] == sum[l - 1] - skip)
            l--;
        else if (sum[l] == above[l - 1])
            r--, l--;
        else
            m->line_of[--r] = --l;
    }
    stele_plane_release(&sums);
    return status;
}

/* The line that an unmatched row ought to be, to judge by the nearest matched one; or -1. */
static int line_opposite(const matching *m, int row)
{
    enum { STRAY = 2 }; /* So few boxes are more likely an addition between the lines. */
    if (m->rows.items[row].count <= STRAY) return -1;
    for (int step = -1; step <= 1; step += 2) {
        int other = row + step, distance = 1;
        for (; other >= 0 && other < m->rows.count && m->line_of[other] < 0; other += step)
            distance += m->rows.items[other].count > STRAY;
        if (other < 0 || other >= m->rows.count) continue;
        int line = m->line_of[other] - step * distance;
        if (line < 0 || line >= m->reading->line_count) continue;
        bool taken = m->alignment->fits[line] == STELE_FIT_GOOD;
        for (int i = 0; i < m->rows.count; i++)
            taken |= m->line_of[i] == line;
        if (!taken) return line;
    }
    return -1;
}

/* A few boxes that match nothing are no proof against a line. */
static void mark_poor(const matching *m, int row, int line)
{
    enum { REFUTING = 5 };
    if (line >= 0 && m->rows.items[row].count >= REFUTING)
        m->alignment->fits[line] = STELE_FIT_POOR;
}

/* Formulae recur from stone to stone, so a line that agrees proves little if the others do not.
 * Marks the lines that disagree as poor. */
static bool fits_as_a_whole(const matching *m)
{
    /* A letter's agreement is worth about as much as a choice among e to the 2.5 places. */
    const float per_choice = 0.4F;
    float total = 0, beyond_chance = 0, boxes = 0, given = 0;
    for (int row = 0, last = -1, last_row = 0; row < m->rows.count; row++) {
        int line = m->line_of[row];
        given += m->rows.items[row].count;
        if (line < 0) {
            line = line_opposite(m, row);
            mark_poor(m, row, line);
            boxes += line >= 0 ? m->rows.items[row].count : 0;
            continue;
        }
        float score = agree(NULL, m, row, line).score;
        int skipped = last < 0 ? 0 : stele_max(line - last - (row - last_row), 0);
        float choices = m->reading->lines[line].count * (1.0F + 10 * skipped);
        beyond_chance += score - 0.7F - per_choice * logf(choices);
        total += score;
        boxes += expected(m, row, line, score);
        last = line, last_row = row;
    }
    float least = (total >= 0.8F * given ? 1 : 2.5F) + per_choice * logf(m->reading->line_count);
    return beyond_chance >= least && total >= 0.6F * boxes;
}

static stele_place pinned(stele_box box, float quality)
{
    return (stele_place){.sight = STELE_SIGHT_PINNED, .box = box, .quality = quality};
}

/* Pins a row's letters, and leaves in it only the longer stretch of boxes beside them. */
static void pin_row(matching *m, int row)
{
    stele_row *boxes = &m->rows.items[row];
    int line = m->line_of[row], first = boxes->count, last = 0;
    int *sign_of = g_new(int, boxes->count);
    agree(sign_of, m, row, line);
    for (int i = 0; i < boxes->count; i++) {
        if (sign_of[i] < 0) continue;
        m->alignment->places[m->reading->lines[line].first + sign_of[i]] =
            pinned(boxes->labels[i].box, boxes->labels[i].quality);
        first = stele_min(first, i), last = i;
    }
    m->alignment->fits[line] = STELE_FIT_GOOD;
    int after = boxes->count - last - 1;
    *boxes = first > after ? (stele_row){boxes->labels, first}
                           : (stele_row){boxes->labels + last + 1, after};
    g_free(sign_of);
}

static bool is_pinned(const stele_alignment *alignment, const stele_reading *reading, stele_box box)
{
    const stele_reading_line *last = &reading->lines[reading->line_count - 1];
    for (int i = reading->lines[0].first; i < last->first + last->count; i++)
        if (stele_box_equal(alignment->places[i].box, box)) return true;
    return false;
}

/* A letter added above the line is out of its row, or out of order in it, but near its fellows. */
static void pin_additions(stele_alignment *alignment, const stele_reading *reading,
                          const stele_labels *labels)
{
    for (const stele_reading_line *l = reading->lines; l < reading->lines + reading->line_count;
         l++)
        for (int i = l->first + 1; i < l->first + l->count - 1; i++) {
            stele_place *place = &alignment->places[i];
            const stele_place *near = place[-1].sight ? &place[-1] : &place[1];
            for (int k = 0; near->sight && !place->sight && k < labels->count; k++) {
                const stele_label *label = &labels->items[k];
                float dx = stele_box_x(label->box) - stele_box_x(near->box);
                float rise = stele_box_y(near->box) - stele_box_y(label->box);
                if (label->field == 0 &&
                    stele_letters_alike(label->letter, reading->signs[i].letter) &&
                    fabsf(dx) < 1.5F * near->box.height && rise > 0.15F * near->box.height &&
                    rise < near->box.height && !is_pinned(alignment, reading, label->box))
                    *place = pinned(label->box, 0);
            }
        }
}

/* A box that names its sign overrules the rows. Names from another reading agree with this one
 * only now and then, so those count only in lines that fit anyway. */
static void pin_by_name(stele_alignment *alignment, const stele_reading *reading,
                        const stele_labels *labels)
{
    int given = 0, named = 0;
    for (int i = 0; i < labels->count; i++) {
        given += labels->items[i].field == 0;
        named += labels->items[i].sign != NULL;
    }
    for (const stele_label *label = labels->items; label < labels->items + labels->count; label++) {
        if (!label->sign) continue;
        int sign = (int)(label->sign - reading->signs), line = 0;
        while (line < reading->line_count &&
               sign >= reading->lines[line].first + reading->lines[line].count)
            line++;
        if (line == reading->line_count || sign < reading->lines[line].first) continue;
        if (named >= 0.7F * given) alignment->fits[line] = STELE_FIT_GOOD;
        if (alignment->fits[line] != STELE_FIT_GOOD) continue;
        stele_place *places = alignment->places + reading->lines[line].first;
        for (int i = 0; i < reading->lines[line].count; i++)
            if (stele_box_equal(places[i].box, label->box)) places[i] = (stele_place){0};
        alignment->places[sign] = pinned(label->box, label->quality);
    }
}

stele_status stele_labels_align(stele_alignment *alignment, const stele_reading *reading,
                                const stele_labels *labels, const stele_watch *watch,
                                stele_error *err)
{
    matching m = {reading, alignment, stele_rows_gather(labels, 0), NULL};
    m.line_of = g_new(int, m.rows.count);
    stele_status status = STELE_OK;
    bool fitting = m.rows.count > 0;
    for (int round = 0; fitting && round < MOST_ROUNDS; round++) {
        status = pair_off(&m, watch, err);
        fitting = !status && fits_as_a_whole(&m);
        for (int row = 0; !status && row < m.rows.count; row++) {
            if (m.line_of[row] < 0) continue;
            if (fitting)
                pin_row(&m, row);
            else if (round == 0)
                mark_poor(&m, row, m.line_of[row]);
        }
    }
    pin_additions(alignment, reading, labels);
    pin_by_name(alignment, reading, labels);
    g_free(m.line_of);
    stele_rows_release(&m.rows);
    return status;
}

void stele_labels_pin(stele_alignment *alignment, const stele_reading *reading,
                      const stele_labels *labels)
{
    for (const stele_label *label = labels->items; label < labels->items + labels->count; label++) {
        stele_place *nearest = NULL;
        float least = 0.75F * label->box.height;
        for (int i = 0; label->field == 0 && i < reading->sign_count; i++) {
            stele_place *place = &alignment->places[i];
            if (stele_box_area(place->box) == 0 || reading->signs[i].kind != STELE_SIGN_LETTER ||
                !stele_letters_alike(reading->signs[i].letter, label->letter))
                continue;
            float distance = hypotf(stele_box_x(place->box) - stele_box_x(label->box),
                                    stele_box_y(place->box) - stele_box_y(label->box));
            if (distance < least) least = distance, nearest = place;
        }
        if (nearest && nearest->sight != STELE_SIGHT_PINNED)
            *nearest = pinned(label->box, label->quality);
    }
}
