#include "engine/detect/weighing.h"

#include "engine/detect/rooms.h"
#include "engine/detect/shapes.h"

typedef struct {
    const stele_reading *reading;
    const stele_room *rooms;
    bool alone; /* The reading alone is to make the mask. */
    bool keeps_erasures;
} brief;

static void join(stele_plane *shape, const stele_plane *other)
{
    stele_shape_join(shape, other, stele_plane_box(shape));
}

stele_plane stele_detection_all(const stele_detection *detection)
{
    stele_plane all = stele_plane_copy(&detection->holes);
    join(&all, &detection->patches);
    join(&all, &detection->cracks);
    return all;
}

/* Any patch may then be that erasure. */
static bool has_unplaced_erasure(brief b)
{
    for (int i = 0; b.keeps_erasures && i < b.reading->sign_count; i++)
        if (b.reading->signs[i].erased && b.rooms[i].box.width == 0) return true;
    return false;
}

static void add_lost(stele_plane *shape, brief b)
{
    for (int i = 0; i < b.reading->sign_count; i++) {
        const stele_sign *sign = &b.reading->signs[i];
        const stele_room *room = &b.rooms[i];
        bool wanted =
            sign->erased ? b.alone && !b.keeps_erasures : stele_sign_is_gone(sign) && !room->seen;
        /* Where the picture shows the loss, its own outline is the better. */
        bool unshown = room->exact && stele_plane_mean_in(shape, room->box) < 0.6F;
        if (wanted && (b.alone || unshown)) stele_plane_set_in(shape, room->box, 1);
    }
}

static void shield_sound(stele_plane *shape, brief b)
{
    for (int i = 0; i < b.reading->sign_count; i++) {
        const stele_sign *sign = &b.reading->signs[i];
        if (b.rooms[i].seen && !sign->lost && !sign->unclear && !sign->erased)
            stele_plane_set_in(shape, b.rooms[i].box, 0);
    }
}

/* A chisel takes more than the letters. */
static void shield_erased(stele_plane *shape, brief b)
{
    for (int i = 0; b.keeps_erasures && i < b.reading->sign_count; i++)
        if (b.reading->signs[i].erased)
            stele_plane_set_in(shape, stele_box_grow(b.rooms[i].box, b.rooms[i].box.height / 4), 0);
}

stele_plane stele_detection_weigh(const stele_detection *detection, const stele_reading *reading,
                                  const stele_alignment *alignment, const stele_options *options)
{
    g_autofree stele_room *rooms = stele_rooms_find(reading, alignment);
    brief b = {reading, rooms, .alone = options->mask_from == STELE_MASK_FROM_READING,
               .keeps_erasures = options->erasures == STELE_ERASURES_KEEP};
    stele_plane shape = stele_shape_blank(&detection->patches);
    if (!shape.values) return shape;
    if (!b.alone && !has_unplaced_erasure(b)) join(&shape, &detection->patches);
    add_lost(&shape, b);
    /* A letter is still seen with a crack across it, and an erasure may have a hole in it. */
    shield_sound(&shape, b);
    if (!b.alone) join(&shape, &detection->cracks);
    shield_erased(&shape, b);
    if (!b.alone) join(&shape, &detection->holes);
    return shape;
}
