#include "engine/letters/excerpts.h"

#include <math.h>
#include <stdlib.h>

#include "kernels/integers.h"

/* An excerpt's size, in letter heights. */
static const float LENGTH = 10, DEPTH = 1.4F;
static const float HEIGHT_TOLERANCE = 1.4F; /* Lines further from the sheet's height are left. */
static const float FAINTEST = 0.004F;       /* Evidence below which a band may be mere grain. */
static const float GROUND = 0.8F, CONTRAST = 0.25F; /* An excerpt's mean and deviation. */
/* Carved letters have light and shadow, so little skew; their shadows read better. */
static const float LIGHT_SKEW = 0.5F;

/* In the sheet's pixels. */
static bool find_bands(stele_bands *bands, const stele_sheet *sheet)
{
    float shrink = fmaxf(sheet->letter_height / STELE_BAND_HEIGHT, 1);
    int width = (int)ceilf(sheet->grey->width / shrink);
    int height = (int)ceilf(sheet->grey->height / shrink);
    stele_plane grey = stele_plane_resize(sheet->grey, width, height);
    stele_plane damage =
        sheet->damage ? stele_plane_resize(sheet->damage, width, height) : (stele_plane){0};
    float expected = sheet->letter_height / shrink;
    bool ok = stele_bands_find(bands, &grey, sheet->damage ? &damage : NULL,
                               stele_max((int)(expected / HEIGHT_TOLERANCE), STELE_BAND_LOWEST),
                               (int)(expected * HEIGHT_TOLERANCE));
    for (stele_band *band = bands->items; ok && band < bands->items + bands->count; band++) {
        band->x *= (float)sheet->grey->width / width;
        band->y *= (float)sheet->grey->height / height;
        band->height *= (float)sheet->grey->height / height;
    }
    stele_plane_release(&damage);
    stele_plane_release(&grey);
    return ok;
}

/* Slides the band along its line until an excerpt around it lies within the sheet. */
static float keep_inside(stele_band *band, const stele_plane *grey)
{
    float length = fminf(LENGTH * band->height, grey->width);
    float x = stele_clampf(band->x, length / 2, grey->width - length / 2);
    band->y += (x - band->x) * band->slope;
    band->x = x;
    return length;
}

static bool overlap(const stele_band *a, const stele_band *b)
{
    float along = b->x - a->x, across = b->y - a->y - along * a->slope;
    return fabsf(across) < a->height / 2 && fabsf(along) < LENGTH * (a->height + b->height) / 2;
}

/* Turns the band level at the sheet's own scale, then resizes it, so that nothing aliases. */
stele_plane stele_band_level(const stele_plane *plane, const stele_band *band, float length,
                             float depth)
{
    stele_plane out = stele_plane_new((int)length, (int)(depth * band->height));
    float cosine = 1 / hypotf(1, band->slope), sine = band->slope * cosine;
    for (int y = 0; out.values && y < out.height; y++)
        for (int x = 0; x < out.width; x++) {
            float along = x + 0.5F - 0.5F * out.width, across = y + 0.5F - 0.5F * out.height;
            stele_plane_row(&out, y)[x] =
                stele_plane_sample(plane, band->x + along * cosine - across * sine - 0.5F,
                                   band->y + along * sine + across * cosine - 0.5F);
        }
    float zoom = STELE_EXCERPT_LETTER_HEIGHT / band->height;
    stele_plane_replace(&out, stele_plane_resize(&out, (int)ceilf(out.width * zoom),
                                                 (int)ceilf(out.height * zoom)));
    return out;
}

/* Takes out the lighting and the damage. Strokes are the long tail of what remains, so its skew
 * tells dark letters from light. */
static bool flatten(stele_plane *line, const stele_plane *damage)
{
    stele_plane light = stele_plane_blur(line, STELE_EXCERPT_LETTER_HEIGHT / 2.0F);
    if (!light.values) return false;
    size_t area = stele_plane_area(line);
    float squares = 0, cubes = 0;
    for (size_t i = 0; i < area; i++) {
        float detail = (line->values[i] - light.values[i]) * (1 - damage->values[i]);
        line->values[i] = detail;
        squares += detail * detail;
        cubes += detail * detail * detail;
    }
    float deviation = sqrtf(squares / area) + 1e-6F;
    bool light_letters = cubes / area > LIGHT_SKEW * deviation * deviation * deviation;
    float gain = (light_letters ? -CONTRAST : CONTRAST) / deviation;
    for (size_t i = 0; i < area; i++)
        line->values[i] = GROUND + gain * line->values[i];
    stele_plane_release(&light);
    return true;
}

bool stele_excerpt_cut(stele_excerpt *excerpt, const stele_sheet *sheet, const stele_band *band,
                       float length)
{
    excerpt->line = stele_band_level(sheet->grey, band, length, DEPTH);
    if (!excerpt->line.values) return false;
    int width = excerpt->line.width;
    excerpt->scale = sheet->scale * floorf(length) / width;
    stele_plane damage = sheet->damage ? stele_band_level(sheet->damage, band, length, DEPTH)
                                       : stele_plane_new(width, excerpt->line.height);
    excerpt->lost = stele_plane_resize(&damage, width, 1);
    bool ok = excerpt->lost.values && flatten(&excerpt->line, &damage);
    stele_plane_release(&damage);
    return ok;
}

/* Ties go by place, so that the order does not depend on qsort. */
static int clearest_first(const void *first, const void *second)
{
    const stele_band *a = first, *b = second;
    if (a->evidence != b->evidence) return a->evidence > b->evidence ? -1 : 1;
    if (a->y != b->y) return a->y < b->y ? -1 : 1;
    return (a->x > b->x) - (a->x < b->x);
}

bool stele_excerpts_add(stele_excerpts *excerpts, const stele_sheet *sheet, int wanted)
{
    wanted = stele_min(wanted, STELE_EXCERPTS_MOST - excerpts->count);
    if (wanted <= 0) return true;
    stele_bands bands;
    if (!find_bands(&bands, sheet)) return false;
    qsort(bands.items, bands.count, sizeof *bands.items, clearest_first);

    stele_band taken[STELE_EXCERPTS_MOST];
    bool ok = true;
    for (int i = 0, count = 0; ok && count < wanted && i < bands.count; i++) {
        stele_band band = bands.items[i];
        if (band.evidence < FAINTEST) break;
        float length = keep_inside(&band, sheet->grey);
        bool fresh = true;
        for (int j = 0; j < count; j++)
            fresh = fresh && !overlap(&taken[j], &band);
        if (!fresh) continue;
        taken[count++] = band;
        ok = stele_excerpt_cut(&excerpts->items[excerpts->count++], sheet, &band, length);
    }
    free(bands.items);
    return ok;
}

void stele_excerpts_release(stele_excerpts *excerpts)
{
    for (int i = 0; i < excerpts->count; i++) {
        stele_plane_release(&excerpts->items[i].line);
        stele_plane_release(&excerpts->items[i].lost);
    }
    *excerpts = (stele_excerpts){0};
}
