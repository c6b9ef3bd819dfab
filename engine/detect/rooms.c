#include "engine/detect/rooms.h"

#include <glib.h>
#include <math.h>

#include "engine/image/boxes.h"
#include "engine/object/lines.h"
#include "engine/text/alphabet.h"

typedef struct {
    const stele_sign *signs;
    stele_room *rooms;
    int count;
    stele_course course;
    float pitch; /* Pixels for each usual letter. */
} line;

static bool shows(const stele_sign *sign, const stele_place *place)
{
    bool placed = place->sight == STELE_SIGHT_SEEN || place->sight == STELE_SIGHT_PINNED;
    /* Damage can look like a letter that is sought in it. */
    return placed && !sign->off_line && (!sign->lost || place->quality > 0.5F);
}

/* In usual letters. */
static float breadth(const stele_sign *sign)
{
    if (sign->off_line) return 0;
    if (sign->kind == STELE_SIGN_SYMBOL) return 0.4F;
    if (sign->kind != STELE_SIGN_LETTER) return (float)MAX(sign->extent, 1);
    return stele_letter_twin(sign->letter, STELE_SCRIPT_LATIN) == 'I' ? 0.5F : 1;
}

static float breadth_of(const line *l, int from, int to)
{
    float sum = 0;
    for (int i = from; i < to; i++)
        sum += breadth(&l->signs[i]);
    return sum;
}

static float right_of(const stele_room *room)
{
    return (float)(room->box.x + room->box.width);
}

/* The signs from `from` up to `to` do not show, and those beside them do. */
static void share_run(const line *l, int from, int to)
{
    float letters = breadth_of(l, from, to), width = letters * l->pitch;
    float space = 0.15F * l->course.height; /* Left to the letters that show. */
    bool flanked = from > 0 && to < l->count;
    float x = from > 0 ? right_of(&l->rooms[from - 1]) : (float)l->rooms[to].box.x - width;
    if (flanked) {
        x += space;
        /* A space far wider than the letters need may hold anything. */
        width = (float)l->rooms[to].box.x - space - x;
        if (width > 2 * (letters + 1) * l->pitch) return;
    }
    bool exact = flanked;
    for (int i = from; i < to; i++)
        exact &= stele_sign_is_gone(&l->signs[i]) || l->signs[i].kind == STELE_SIGN_SYMBOL;
    for (int i = from; width > 0 && i < to; i++) {
        if (l->signs[i].off_line) continue;
        float share = width * breadth(&l->signs[i]) / letters, middle = x + share / 2;
        l->rooms[i].box = stele_box_around(middle, stele_course_y(&l->course, middle), share + 1,
                                           1.1F * l->course.height);
        l->rooms[i].exact = exact;
        x += share;
    }
}

static void share_line(line *l)
{
    stele_box *boxes = g_new(stele_box, l->count);
    int first = -1, last = -1;
    for (int i = 0; i < l->count; i++) {
        boxes[i] = l->rooms[i].box;
        if (l->rooms[i].seen && first < 0) first = i;
        if (l->rooms[i].seen) last = i;
    }
    l->course = stele_course_through(boxes, l->count);
    g_free(boxes);
    if (first == last) return;
    l->pitch =
        (right_of(&l->rooms[last]) - (float)l->rooms[first].box.x) / breadth_of(l, first, last + 1);
    for (int from = 0, to = 0; to <= l->count; to++) {
        if (to < l->count && !l->rooms[to].seen) continue;
        if (to > from) share_run(l, from, to);
        from = to + 1;
    }
}

stele_room *stele_rooms_find(const stele_reading *reading, const stele_alignment *alignment)
{
    stele_room *rooms = g_new0(stele_room, reading->sign_count);
    for (int i = 0; i < reading->sign_count; i++)
        if (shows(&reading->signs[i], &alignment->places[i]))
            rooms[i] = (stele_room){.box = alignment->places[i].box, .seen = true};
    for (int i = 0; i < reading->line_count; i++) {
        const stele_reading_line *own = &reading->lines[i];
        line l = {
            .signs = reading->signs + own->first, .rooms = rooms + own->first, .count = own->count};
        if (alignment->fits[i] == STELE_FIT_GOOD) share_line(&l);
    }
    return rooms;
}
