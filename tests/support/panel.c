#include "tests/support/panel.h"

#include <glib.h>
#include <math.h>

#include "engine/image/boxes.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"
#include "tests/support/transcriptions.h"

static const char SOUND[] = "MARTI DEO SOLEMNI\nHONOR ET VALETVDIS\n";

void panel_add_field(panel *s, const char *text, lettering design)
{
    int number = s->all.count++;
    stele_field *field = &s->fields[number];
    stele_box other_boxes[PANEL_MOST], *box = number ? other_boxes : s->boxes;
    design.height = PANEL_HEIGHT, design.lines = 3, design.letters = 18;
    stele_plane grey = lettering_write(design, keep(g_ascii_strup(text, -1)), box);
    for (size_t i = 0; i < stele_plane_area(&grey); i++)
        grey.values[i] -= 0.45F + 0.2F * (float)(i % grey.width) / grey.width;
    if (number == 0) s->truth = stele_plane_copy(&grey);
    *field = (stele_field){.letter_height = PANEL_HEIGHT,
                           .grey = grey,
                           .damage = stele_plane_new(grey.width, grey.height),
                           .intact = stele_plane_new(grey.width, grey.height)};
    for (const char *c = text; *c; box += g_ascii_isalpha(*c++)) {
        if (g_ascii_islower(*c)) stele_plane_set_in(&field->damage, stele_box_grow(*box, 3), 1);
        if (g_ascii_isupper(*c))
            s->items[s->labels.count++] =
                (stele_label){.letter = (uint32_t)*c, .field = number, .box = *box, .quality = 1};
    }
    for (size_t i = 0; i < stele_plane_area(&grey); i++) {
        field->intact.values[i] = 1 - field->damage.values[i];
        grey.values[i] *= field->intact.values[i];
    }
    for (int c = 0; c < 3; c++)
        field->detail[c] = stele_plane_copy(&grey);
}

panel *panel_cut(const char *object, const char *reading, lettering design)
{
    panel *s = keep(g_new0(panel, 1));
    s->all.items = s->fields;
    s->labels.items = s->items;
    panel_add_field(s, keep(g_strconcat(SOUND, object, NULL)), design);
    stele_error err = {0};
    const char *text = keep(g_strconcat(SOUND, reading, NULL));
    ck_assert_msg(!transcription_load(&s->reading, text, &err), "%s", err.detail);
    s->first = s->reading.lines[2].first;
    s->alignment = (stele_alignment){keep(g_new0(stele_place, s->reading.sign_count)),
                                     keep(g_new0(stele_line_fit, s->reading.line_count))};
    ck_assert(!stele_fill_start(&s->fill, s->fields, &err));
    s->task = (stele_glyph_task){.fields = &s->all,
                                 .reading = &s->reading,
                                 .alignment = &s->alignment,
                                 .labels = &s->labels};
    return s;
}

void panel_supply(panel *s)
{
    stele_error err = {0};
    ck_assert(!stele_labels_align(&s->alignment, &s->reading, &s->labels, NULL, &err));
    ck_assert(!stele_glyphs_place(s->outcomes, &s->task, &s->fill, &err));
    ck_assert(!stele_glyphs_draw(&s->fill, s->outcomes, &s->task, &err));
    for (size_t i = 0; i < stele_plane_area(&s->truth); i++)
        if (s->fields[0].damage.values[i] == 0 && s->fill.detail[1].values[i] != s->truth.values[i])
            ck_abort_msg("a pixel outside the mask changed");
}

void panel_release(panel *s)
{
    for (int i = 0; i < s->all.count; i++)
        stele_field_release(&s->fields[i]);
    stele_plane_release(&s->truth);
    stele_fill_release(&s->fill);
    stele_reading_release(&s->reading);
}

const char *panel_describe(const panel *s)
{
    char *text = keep(g_malloc0(PANEL_MOST)), *end = text;
    for (int i = s->first; i < s->reading.sign_count; i++) {
        const stele_outcome *o = &s->outcomes[i];
        if (s->reading.signs[i].kind != STELE_SIGN_LETTER) continue;
        if (o->status == STELE_LETTER_MISSING)
            *end++ = " FMRGEX"[o->reason];
        else
            *end++ = (o->doubtful ? " .~?" : " .~+")[o->status];
    }
    return text;
}

double panel_likeness(const panel *s)
{
    double shared = 0, drawn = 1e-9, real = 0;
    for (size_t i = 0; i < stele_plane_area(&s->truth); i++) {
        if (s->fields[0].damage.values[i] == 0) continue;
        double a = s->fill.detail[1].values[i], b = s->truth.values[i];
        shared += a * b, drawn += a * a, real += b * b;
    }
    return shared / sqrt(drawn * real);
}
