#include "engine/glyphs/erasures.h"

#include "engine/image/boxes.h"

stele_status stele_erasures_keep(stele_fill *fill, const stele_outcome *outcomes,
                                 const stele_glyph_task *task, stele_error *err)
{
    const stele_reading *reading = task->reading;
    bool any = false, astray = false;
    for (int line = 0; line < reading->line_count; line++)
        for (int i = 0; i < reading->lines[line].count; i++) {
            bool erased = outcomes[reading->lines[line].first + i].reason == STELE_REASON_ERASED;
            any |= erased;
            astray |= erased && task->alignment->fits[line] == STELE_FIT_POOR;
        }
    if (!any) return STELE_OK;

    /* Where its line was not found, any traces that no other letter claims may be the erasure. */
    stele_plane blank = astray ? stele_plane_copy(&fill->worn)
                               : stele_plane_new(fill->worn.width, fill->worn.height);
    if (!blank.values) return stele_fail_memory(err);
    for (const stele_outcome *o = outcomes; o < outcomes + reading->sign_count; o++)
        if (o->reason == STELE_REASON_ERASED)
            stele_plane_set_in(&blank, stele_box_grow(o->box, o->box.height / 6), 1);
    for (const stele_outcome *o = outcomes; o < outcomes + reading->sign_count; o++)
        if (o->status != STELE_LETTER_MISSING) stele_plane_set_in(&blank, o->box, 0);
    stele_fill_blank(fill, task->fields->items, &blank);
    stele_plane_release(&blank);
    return STELE_OK;
}
