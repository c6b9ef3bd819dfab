#include "engine/glyphs/anchors.h"

#include <glib.h>
#include <math.h>

#include "engine/align/rows.h"

bool stele_box_is_letter_shaped(stele_box box)
{
    return box.height >= STELE_LOWEST_LETTER && box.width > 0 && box.width <= 5 * box.height;
}

/* A search finds a bare stem in any upright stroke, unless the letters beside it hold it. */
static bool is_loose_stem(const stele_glyph_task *task, int sign)
{
    const stele_sign *signs = task->reading->signs;
    if (!stele_letters_alike(signs[sign].letter, 'I')) return false;
    for (int i = stele_max(sign - 1, 0); i < stele_min(sign + 2, task->reading->sign_count); i++)
        if (signs[i].kind == STELE_SIGN_LETTER && !signs[i].lost &&
            task->alignment->places[i].sight == STELE_SIGHT_NONE)
            return true;
    return false;
}

bool stele_sign_is_anchor(const stele_glyph_task *task, int sign)
{
    const stele_place *place = &task->alignment->places[sign];
    if (task->reading->signs[sign].kind != STELE_SIGN_LETTER ||
        !stele_box_is_letter_shaped(place->box))
        return false;
    /* One that is bracketed, indistinct or much damaged is better placed with the hand's own
     * glyphs. */
    return place->sight == STELE_SIGHT_PINNED ||
           (place->sight == STELE_SIGHT_SEEN && !task->reading->signs[sign].lost &&
            place->quality >= 0.25F && !is_loose_stem(task, sign) &&
            stele_damaged_share(place->box, task) < 0.5F);
}

static bool is_above(stele_box box, stele_box other)
{
    float height = stele_max(box.height, other.height);
    return fabsf(stele_box_x(box) - stele_box_x(other)) < 4 * height &&
           stele_box_y(other) - stele_box_y(box) > 0.2F * height && box.y < other.y &&
           other.y + other.height - box.y - box.height > 0.25F * height;
}

/* An edition often prints a letter that was added above the line as if it stood in it. */
static int drop_additions(stele_known_letter *letters, int count)
{
    int kept = stele_min(count, 1);
    for (int i = 1; i < count; i++) {
        bool last = i == count - 1;
        if (last || !is_above(letters[i].box, letters[kept - 1].box) ||
            !is_above(letters[i].box, letters[i + 1].box))
            letters[kept++] = letters[i];
    }
    return kept;
}

static void collect_lines(stele_text_layout *layout, const stele_glyph_task *task)
{
    for (int l = 0; l < task->reading->line_count; l++) {
        const stele_reading_line *text = &task->reading->lines[l];
        stele_written_line *line = &layout->lines[layout->line_count++];
        stele_known_letter *letters = layout->letters + layout->letter_count;
        line->letters = letters;
        if (task->alignment->fits[l] != STELE_FIT_GOOD) continue;
        for (int i = text->first; i < text->first + text->count; i++) {
            const stele_sign *sign = &task->reading->signs[i];
            const stele_place *place = &task->alignment->places[i];
            if (sign->off_line || !stele_sign_is_anchor(task, i)) continue;
            letters[line->count++] =
                (stele_known_letter){.letter = sign->letter,
                                     .sign = sign,
                                     .box = place->box,
                                     .quality = place->quality,
                                     .given = place->sight == STELE_SIGHT_PINNED};
        }
        line->count = drop_additions(letters, line->count);
        layout->letter_count += line->count;
    }
}

/* The labels that no sign of the reading has taken. */
static void collect_rows(stele_text_layout *layout, const stele_glyph_task *task)
{
    stele_label *spare = g_new(stele_label, task->labels->count);
    stele_labels rest = {spare, 0};
    for (int i = 0; i < task->labels->count; i++) {
        const stele_label *label = &task->labels->items[i];
        bool taken = false;
        for (int s = 0; label->field == 0 && !taken && s < task->reading->sign_count; s++)
            taken = stele_box_equal(task->alignment->places[s].box, label->box);
        if (!taken && label->letter && stele_box_is_letter_shaped(label->box))
            spare[rest.count++] = *label;
    }
    for (int field = 0; field < task->fields->count; field++) {
        stele_rows rows = stele_rows_gather(&rest, field);
        for (const stele_row *row = rows.items; row < rows.items + rows.count; row++) {
            layout->lines[layout->line_count++] =
                (stele_written_line){.field = field,
                                     .letters = layout->letters + layout->letter_count,
                                     .count = row->count};
            for (const stele_label *l = row->labels; l < row->labels + row->count; l++)
                layout->letters[layout->letter_count++] =
                    (stele_known_letter){.letter = l->letter,
                                         .box = l->box,
                                         .quality = l->quality,
                                         .given = !l->spotted,
                                         .spotted = l->spotted};
        }
        stele_rows_release(&rows);
    }
    g_free(spare);
}

stele_text_layout stele_anchors_gather(const stele_glyph_task *task)
{
    stele_text_layout layout = {
        .lines = g_new0(stele_written_line, task->reading->line_count + task->labels->count),
        .letters = g_new0(stele_known_letter, task->reading->sign_count + task->labels->count)};
    collect_lines(&layout, task);
    collect_rows(&layout, task);
    return layout;
}
