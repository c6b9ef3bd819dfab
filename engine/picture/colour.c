#include "engine/picture/colour.h"

#include <lcms2.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/picture/shaper.h"

enum { FULL = G_MAXUINT16, BATCH = 256 };

static guint16 quantise(float value)
{
    return (guint16)lrintf(fminf(fmaxf(value, 0), 1) * FULL);
}

static void transform_to_rgb(const stele_colour_space *colour, const guint16 *samples, size_t count,
                             float *rgb)
{
    guint16 batch[3 * BATCH];
    for (size_t done = 0; done < count; done += BATCH) {
        size_t size = MIN(count - done, BATCH);
        cmsDoTransform(colour->to_srgb, samples + done * (size_t)colour->channels, batch, size);
        for (size_t i = 0; i < 3 * size; i++)
            *rgb++ = (float)batch[i] / FULL;
    }
}

void stele_colour_to_rgb(const stele_colour_space *colour, const guint16 *samples, size_t count,
                         float *rgb)
{
    if (colour->shaper) {
        stele_shaper_apply(colour->shaper, samples, count, rgb);
    } else if (colour->to_srgb) {
        transform_to_rgb(colour, samples, count, rgb);
    } else if (colour->channels == 3) {
#pragma omp simd
        for (size_t i = 0; i < 3 * count; i++)
            rgb[i] = (float)samples[i] / FULL;
    } else if (colour->channels == 1) {
        for (size_t i = 0; i < count; i++, rgb += 3)
            rgb[0] = rgb[1] = rgb[2] = (float)samples[i] / FULL;
    } else {
        for (size_t i = 0; i < count; i++, samples += 4)
            for (int c = 0; c < 3; c++)
                *rgb++ = (1 - (float)samples[c] / FULL) * (1 - (float)samples[3] / FULL);
    }
}

static float darkness(const float *rgb)
{
    return 1 - fminf(fmaxf(fmaxf(fmaxf(rgb[0], rgb[1]), rgb[2]), 0), 1);
}

/* Returns the lighter of the two shades that a colour lies between, and how far it is past that. */
static int find_shade(float *past, const float *rgb)
{
    float place = darkness(rgb) * (STELE_SHADES - 1);
    int shade = MIN((int)place, STELE_SHADES - 2);
    *past = place - (float)shade;
    return shade;
}

static void separate(const float *shares, const float *rgb, guint16 *inks)
{
    float past = 0;
    int shade = find_shade(&past, rgb);
    float black = ((1 - past) * shares[shade] + past * shares[shade + 1]) * darkness(rgb);
    for (int c = 0; c < 3; c++)
        inks[c] = black < 1 ? quantise(1 - rgb[c] / (1 - black)) : 0;
    inks[3] = quantise(black);
}

void stele_colour_from_rgb(const stele_colour_space *colour, const float rgb[3], guint16 *samples)
{
    guint16 plain[] = {quantise(rgb[0]), quantise(rgb[1]), quantise(rgb[2])};
    if (colour->from_srgb)
        cmsDoTransform(colour->from_srgb, plain, samples, 1);
    else if (colour->channels == 4)
        separate(colour->black, rgb, samples);
    else if (colour->channels == 3)
        memcpy(samples, plain, sizeof plain);
    else
        *samples = quantise((rgb[0] + rgb[1] + rgb[2]) / 3);
}

/* Separations differ in this, and most keep black for the shadows. A patch or a stroke with other
 * inks than its neighbours' would show. A shade that none of them has follows the nearest. */
static void measure_black(stele_colour_space *colour, const guint16 *inks, size_t count)
{
    float used[STELE_SHADES] = {0}, possible[STELE_SHADES] = {0};
    for (size_t i = 0; i < count; i++, inks += 4) {
        float rgb[3], past = 0;
        stele_colour_to_rgb(colour, inks, 1, rgb);
        int shade = find_shade(&past, rgb);
        shade += past > 0.5F;
        used[shade] += (float)inks[3] / FULL;
        possible[shade] += darkness(rgb);
    }
    for (int shade = 0; shade < STELE_SHADES; shade++) {
        int nearest = -STELE_SHADES;
        for (int other = 0; other < STELE_SHADES; other++)
            if (possible[other] > 0 && abs(other - shade) < abs(nearest - shade)) nearest = other;
        colour->black[shade] = nearest < 0 ? 0 : fminf(used[nearest] / possible[nearest], 1);
    }
}

/* Most embedded profiles are sRGB's, and converting by them would only take time. */
static bool changes_nothing(const stele_colour_space *colour)
{
    static const guint16 probes[][3] = {{3000, 3000, 3000},
                                        {30000, 30000, 30000},
                                        {50000, 20000, 15000},
                                        {20000, 50000, 15000},
                                        {15000, 20000, 50000}};
    bool same = colour->channels < 4;
    for (size_t i = 0; same && i < G_N_ELEMENTS(probes); i++) {
        float rgb[3];
        stele_colour_to_rgb(colour, probes[i], 1, rgb);
        for (int c = 0; c < 3; c++)
            same &= fabsf(rgb[c] - (float)probes[i][c % colour->channels] / FULL) < 1.0F / 255;
    }
    return same;
}

/* Whether all but one in a hundred come back to within two levels of 255. */
static bool survive(const stele_colour_space *colour, const guint16 *samples, size_t count)
{
    size_t changed = 0;
    for (size_t i = 0; i < count; i++, samples += colour->channels) {
        float rgb[3];
        guint16 back[4];
        int error = 0;
        stele_colour_to_rgb(colour, samples, 1, rgb);
        stele_colour_from_rgb(colour, rgb, back);
        for (int c = 0; c < colour->channels; c++)
            error = MAX(error, abs(back[c] - samples[c]));
        changed += error > 2 * 257;
    }
    return 100 * changed <= count;
}

void stele_colour_manage(stele_colour_space *colour, GBytes *profile, const guint16 *neighbours,
                         size_t count)
{
    static const cmsUInt32Number types[] = {
        [1] = TYPE_GRAY_16, [3] = TYPE_RGB_16, [4] = TYPE_CMYK_16};
    if (colour->channels == 4) measure_black(colour, neighbours, count);
    cmsHPROFILE own =
        profile ? cmsOpenProfileFromMem(g_bytes_get_data(profile, NULL), g_bytes_get_size(profile))
                : NULL;
    if (!own) return;
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    cmsUInt32Number type = types[colour->channels], intent = INTENT_RELATIVE_COLORIMETRIC;
    /* Much is read, so through a table; little is written, so exactly. */
    if (colour->channels == 3) colour->shaper = stele_shaper_new(own, srgb);
    if (!colour->shaper)
        colour->to_srgb = cmsCreateTransform(
            own, type, srgb, TYPE_RGB_16, intent,
            colour->channels == 1 ? cmsFLAGS_NOOPTIMIZE : cmsFLAGS_CLUT_PRE_LINEARIZATION);
    if (count)
        colour->from_srgb =
            cmsCreateTransform(srgb, TYPE_RGB_16, own, type, intent, cmsFLAGS_NOOPTIMIZE);
    cmsCloseProfile(srgb);
    cmsCloseProfile(own);
    if (!(colour->shaper || colour->to_srgb) || changes_nothing(colour) ||
        (count && !(colour->from_srgb && survive(colour, neighbours, count))))
        stele_colour_release(colour);
}

void stele_colour_release(stele_colour_space *colour)
{
    g_free(g_steal_pointer(&colour->shaper));
    if (colour->to_srgb) cmsDeleteTransform(g_steal_pointer(&colour->to_srgb));
    if (colour->from_srgb) cmsDeleteTransform(g_steal_pointer(&colour->from_srgb));
}
