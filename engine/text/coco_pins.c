/* How a box names its letter of a reading, and its glyph. */
#include <glib.h>
#include <string.h>

#include "engine/text/alphabet.h"
#include "engine/text/coco.h"

void stele_coco_name_sign(stele_coco_pin *pin, const stele_reading *reading, int line, int sign)
{
    const stele_reading_line *in = &reading->lines[line];
    pin->part = in->part;
    g_strlcpy(pin->line, in->number, sizeof pin->line);
    pin->position = 0;
    for (int i = in->first; i <= sign; i++)
        pin->position += reading->signs[i].kind == STELE_SIGN_LETTER;
}

/* The sign of a line's letter, counting from 1, or -1. */
static int find_position(const stele_reading *reading, const stele_reading_line *line, int position)
{
    for (int i = line->first; i < line->first + line->count; i++)
        if (reading->signs[i].kind == STELE_SIGN_LETTER && --position == 0) return i;
    return -1;
}

static int find_sign(const stele_coco_letter *letter, const stele_reading *reading)
{
    const stele_coco_pin *pin = &letter->pin;
    for (int i = 0; pin->position && i < reading->line_count; i++) {
        const stele_reading_line *line = &reading->lines[i];
        if (line->part != pin->part || strcmp(line->number, pin->line) != 0) continue;
        int sign = find_position(reading, line, pin->position);
        if (sign < 0) continue;
        uint32_t wanted = reading->signs[sign].letter;
        if (stele_letter_twin(letter->letter, stele_letter_script(wanted)) == wanted) return sign;
    }
    return -1;
}

static char *line_name(const stele_coco_pin *pin)
{
    return g_strdup_printf("%d %s", pin->part, pin->line);
}

void stele_coco_find_signs(int *signs, const stele_coco_picture *picture,
                           const stele_reading *reading)
{
    g_autoptr(GHashTable) changed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < picture->count; i++) {
        const stele_coco_letter *letter = &picture->letters[i];
        signs[i] = find_sign(letter, reading);
        if (letter->pin.position && signs[i] < 0)
            g_hash_table_add(changed, line_name(&letter->pin));
    }
    for (int i = 0; i < picture->count; i++) {
        g_autofree char *name = line_name(&picture->letters[i].pin);
        if (g_hash_table_contains(changed, name)) signs[i] = -1;
    }
}

stele_status stele_coco_check_sources(const stele_coco_picture *pictures, int count,
                                      stele_error *err)
{
    for (int i = 0; i < pictures->count; i++) {
        const stele_coco_pin *pin = &pictures->letters[i].pin;
        if (!pin->source) continue;
        const stele_coco_picture *source = pictures;
        while (source < pictures + count && g_strcmp0(source->name, pin->source) != 0)
            source++;
        stele_box box = pin->source_box;
        const char *fault = NULL;
        if (source == pictures + count)
            fault = "which is neither the image nor an exemplar; give it, or delete that source";
        else if (box.x < 0 || box.y < 0 || !box.width || !box.height ||
                 box.x + box.width > source->width || box.y + box.height > source->height)
            fault = "but its box is not inside that picture";
        if (fault)
            return stele_fail(err, STELE_ERR_INPUT, "letters",
                              "letters takes letter %d of line %s from '%s', %s", pin->position,
                              pin->line, pin->source, fault);
    }
    return STELE_OK;
}
