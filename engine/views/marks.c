#include "engine/views/marks.h"

#include <math.h>

#include "kernels/integers.h"

const stele_mark_style stele_mark_styles[STELE_MARK_KINDS] = {
    [STELE_MARK_TEXTURE] = {"texture",
                            "Texture alone; marks that look like letters are chance",
                            {255, 0, 204},
                            STELE_PLAIN},
    [STELE_MARK_SURFACE] = {"surface", "Blank surface", {0, 158, 115}, STELE_DOTTED},
    [STELE_MARK_MENDED] = {"mended",
                           "Strokes and surface mended from what survives",
                           {0, 90, 255},
                           STELE_PLAIN},
    [STELE_MARK_SUPPLIED] = {"supplied",
                             "A letter drawn only because the reading gives it",
                             {255, 220, 0},
                             STELE_PLAIN},
    [STELE_MARK_DOUBTFUL] = {"doubtful",
                             "A letter whose reading or place is in doubt",
                             {230, 110, 0},
                             STELE_HATCHED},
    [STELE_MARK_LOST] = {"lost",
                         "Writing may be lost here, and none was drawn: not a vacat",
                         {200, 0, 60},
                         STELE_CROSSED},
    [STELE_MARK_LEARNED] = {"learned",
                            "A trained network's guess, which may hold invented letters",
                            {110, 0, 200},
                            STELE_HATCHED},
};

const char *const stele_pattern_names[] = {"plain", "dotted", "hatched", "cross-hatched"};

/* How much of the mark's colour covers the picture. */
static const float wash = 0.35F, wash_under_pattern = 0.2F, ink = 0.85F;

static bool on_pattern(stele_pattern pattern, int x, int y, int pitch)
{
    int thickness = stele_max(pitch / 5, 1);
    bool rising = (x + y) % pitch < thickness,
         falling = (x + pitch - y % pitch) % pitch < thickness;
    switch (pattern) {
    case STELE_DOTTED: return x % pitch <= thickness && y % pitch <= thickness;
    case STELE_HATCHED: return rising;
    case STELE_CROSSED: return rising || falling;
    case STELE_PLAIN: break;
    }
    return false;
}

void stele_marks_tint(const stele_marks *marks, stele_mark kind, int x, int y, unsigned char *rgb)
{
    const stele_mark_style *style = &stele_mark_styles[kind];
    int pitch = stele_max((int)(marks->letter_height / 5), 6);
    float share = style->pattern == STELE_PLAIN ? wash : wash_under_pattern;
    if (on_pattern(style->pattern, x, y, pitch)) share = ink;
    for (int c = 0; c < 3; c++)
        rgb[c] = (unsigned char)lrintf((float)rgb[c] + share * (float)(style->rgb[c] - rgb[c]));
}

void stele_marks_release(stele_marks *marks)
{
    for (int kind = 0; kind < STELE_MARK_KINDS; kind++)
        stele_region_free(marks->of[kind]);
    *marks = (stele_marks){0};
}
