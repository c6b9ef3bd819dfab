#include "tests/support/lettering.h"

#include <string.h>

#include "engine/image/boxes.h"
#include "engine/random.h"
#include "kernels/integers.h"
#include "tests/support/tests.h"

/* Paths of digit pairs, x then y, on a grid 8 tall; a space lifts the pen. */
#define SHARED_LETTERS                                                                             \
    "083068 1555", "50000858 0444", "0008 6068 0464", "0008", "0800468088", "08006860",            \
        "30110305173857656351 5130", "0060 3038"
enum { LETTERS = 14, GRID = 8 };
static const char *const LATIN[LETTERS] = {
    SHARED_LETTERS,          "0800305163655738 3808",       "080050 0444", "000858", "003860",
    "0800304142433404 3458", "5140100102134455574818 1807",
};
static const char *const GREEK[LETTERS] = {
    SHARED_LETTERS, "080050", "08306808", "083068", "08006068", "6000340868", "0060 1454 0868",
};
/* In letter heights. */
static const float PEN = 0.11F, SPACING = 0.2F, LINE_PITCH = 1.5F;

typedef struct {
    float x, y;
} place;

static float glyph_width(const char *glyph)
{
    int most = 0;
    for (; *glyph; glyph += *glyph == ' ' ? 1 : 2)
        most = stele_max(most, *glyph - '0');
    return (1 - PEN) * most / GRID + PEN;
}

float lettering_mean_width(bool greek)
{
    float sum = 0;
    for (int i = 0; i < LETTERS; i++)
        sum += glyph_width((greek ? GREEK : LATIN)[i]);
    return sum / LETTERS;
}

static void draw_segment(stele_plane *ink, place a, place b, float radius)
{
    int right = stele_min((int)(fmaxf(a.x, b.x) + radius + 2), ink->width);
    int bottom = stele_min((int)(fmaxf(a.y, b.y) + radius + 2), ink->height);
    float dx = b.x - a.x, dy = b.y - a.y;
    for (int y = stele_max((int)(fminf(a.y, b.y) - radius - 1), 0); y < bottom; y++)
        for (int x = stele_max((int)(fminf(a.x, b.x) - radius - 1), 0); x < right; x++) {
            float t = fminf(fmaxf(((x - a.x) * dx + (y - a.y) * dy) / (dx * dx + dy * dy), 0), 1);
            float cover = radius + 0.5F - hypotf(x - a.x - t * dx, y - a.y - t * dy);
            float *pixel = &stele_plane_row(ink, y)[x];
            *pixel = fmaxf(*pixel, fminf(cover, 1));
        }
}

/* `corner` is in letter heights from the middle of the picture, before it is turned. */
static void draw_glyph(stele_plane *ink, const char *glyph, place corner, const lettering *design)
{
    float cosine = design->height * cosf(design->angle),
          sine = design->height * sinf(design->angle);
    place last = {0};
    for (bool down = false; *glyph; glyph += 2, down = true) {
        if (*glyph == ' ') down = false, glyph++;
        float x = corner.x + PEN / 2 + (1 - PEN) * (glyph[0] - '0') / GRID;
        float y = corner.y + PEN / 2 + (1 - PEN) * (glyph[1] - '0') / GRID;
        place next = {0.5F * ink->width + x * cosine - y * sine,
                      0.5F * ink->height + x * sine + y * cosine};
        if (down) draw_segment(ink, last, next, design->height * PEN / 2);
        last = next;
    }
}

static stele_plane draw_ink(const lettering *design, stele_random *random)
{
    float length = design->letters * (lettering_mean_width(design->greek) + SPACING);
    float depth = (design->lines - 1) * LINE_PITCH + 1;
    float cosine = fabsf(cosf(design->angle)), sine = fabsf(sinf(design->angle));
    stele_plane ink = stele_plane_new((int)(design->height * (length * cosine + depth * sine + 2)),
                                      (int)(design->height * (length * sine + depth * cosine + 2)));
    ck_assert_ptr_nonnull(ink.values);
    for (int line = 0; line < design->lines; line++) {
        place corner = {stele_random_uniform(random) / 2 - length / 2,
                        line * LINE_PITCH - depth / 2};
        while (corner.x < length / 2) {
            const char *glyph =
                (design->greek ? GREEK : LATIN)[stele_random_below(random, LETTERS)];
            draw_glyph(&ink, glyph, corner, design);
            corner.x += glyph_width(glyph) + SPACING * (0.5F + stele_random_uniform(random));
        }
    }
    return ink;
}

/* Turns ink into a photograph of it, in place. */
static stele_plane photograph(stele_plane picture, lettering design, stele_random random)
{
    stele_plane groove = stele_plane_blur(&picture, 0.3F * PEN * design.height);
    ck_assert_ptr_nonnull(groove.values);
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < picture.width; x++) {
            float *pixel = &stele_plane_row(&picture, y)[x];
            float rise = stele_plane_row(&groove, y)[x] -
                         stele_plane_row(&groove, stele_max(y - 1, 0))[stele_max(x - 1, 0)];
            float marks[FINISHES] = {
                [INKED] = -0.35F * *pixel,
                [PAINTED_LIGHT] = 0.3F * *pixel,
                [CARVED] = -0.1F * *pixel - 0.1F * rise * PEN * design.height,
            };
            *pixel = 0.45F + 0.2F * x / picture.width + marks[design.finish] +
                     0.015F * stele_random_normal(&random);
        }
    stele_plane_release(&groove);
    return picture;
}

stele_plane lettering_draw(lettering design)
{
    stele_random random = {design.seed};
    stele_plane ink = draw_ink(&design, &random);
    return photograph(ink, design, random);
}

stele_plane lettering_write(lettering design, const char *text, stele_box *boxes)
{
    static const char names[] = "AEHIMNOTDFLVRS";
    stele_random random = {design.seed};
    float length = design.letters * (lettering_mean_width(false) + SPACING);
    float depth = design.lines * LINE_PITCH + length * fabsf(sinf(design.angle));
    stele_plane ink =
        stele_plane_new((int)(design.height * (length + 2)), (int)(design.height * (depth + 1)));
    ck_assert_ptr_nonnull(ink.values);
    float cosine = design.height * cosf(design.angle), sine = design.height * sinf(design.angle);
    for (place corner = {-length / 2, (0.25F - design.lines / 2.0F) * LINE_PITCH}; *text; text++) {
        if (*text == '\n') corner = (place){-length / 2, corner.y + LINE_PITCH};
        if (*text == ' ') corner.x += 2 * SPACING;
        if (!strchr(names, *text)) continue;
        const char *glyph = LATIN[strchr(names, *text) - names];
        draw_glyph(&ink, glyph, corner, &design);
        float width = glyph_width(glyph), x = corner.x + width / 2, y = corner.y + 0.5F;
        *boxes++ = stele_box_around(0.5F * ink.width + x * cosine - y * sine,
                                    0.5F * ink.height + x * sine + y * cosine,
                                    width * design.height + fabsf(sine) + 2, design.height + 2);
        corner.x += width + SPACING * (0.8F + 0.4F * stele_random_uniform(&random));
    }
    return photograph(ink, design, random);
}
