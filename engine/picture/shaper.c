#include "engine/picture/shaper.h"

#include <lcms2.h>

enum { STEPS = 4096, STEP = (G_MAXUINT16 + 1) / STEPS };

/* Each table has an entry past its end, to interpolate toward. */
struct stele_shaper {
    float to_linear[3][STEPS + 1], matrix[3][3], from_linear[STEPS + 2];
};

static bool is_shaper(cmsHPROFILE profile)
{
    return cmsGetColorSpace(profile) == cmsSigRgbData && cmsIsMatrixShaper(profile) &&
           !cmsIsTag(profile, cmsSigAToB0Tag) && !cmsIsTag(profile, cmsSigAToB1Tag);
}

static double determinant(const cmsCIEXYZ *a, const cmsCIEXYZ *b, const cmsCIEXYZ *c)
{
    return a->X * (b->Y * c->Z - b->Z * c->Y) - a->Y * (b->X * c->Z - b->Z * c->X) +
           a->Z * (b->X * c->Y - b->Y * c->X);
}

stele_shaper *stele_shaper_new(void *profile, void *srgb)
{
    static const cmsTagSignature curves[] = {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
    static const cmsTagSignature primaries[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                                cmsSigBlueColorantTag};
    if (!is_shaper(profile)) return NULL;
    const cmsCIEXYZ *red = cmsReadTag(srgb, primaries[0]), *green = cmsReadTag(srgb, primaries[1]),
                    *blue = cmsReadTag(srgb, primaries[2]);
    double whole = determinant(red, green, blue);
    stele_shaper shaper;
    for (int c = 0; c < 3; c++) {
        const cmsToneCurve *curve = cmsReadTag(profile, curves[c]);
        const cmsCIEXYZ *own = cmsReadTag(profile, primaries[c]);
        if (!curve || !own) return NULL;
        for (int i = 0; i <= STEPS; i++)
            shaper.to_linear[c][i] = cmsEvalToneCurveFloat(curve, (float)(i * STEP) / G_MAXUINT16);
        /* This primary as a mixture of sRGB's, by Cramer's rule. */
        shaper.matrix[0][c] = (float)(determinant(own, green, blue) / whole);
        shaper.matrix[1][c] = (float)(determinant(red, own, blue) / whole);
        shaper.matrix[2][c] = (float)(determinant(red, green, own) / whole);
    }
    cmsToneCurve *encoding = cmsReverseToneCurve(cmsReadTag(srgb, curves[0]));
    if (!encoding) return NULL;
    for (int i = 0; i < STEPS + 2; i++)
        shaper.from_linear[i] = cmsEvalToneCurveFloat(encoding, (float)MIN(i, STEPS) / STEPS);
    cmsFreeToneCurve(encoding);
    return g_memdup2(&shaper, sizeof shaper);
}

static float between(const float *entries, float share)
{
    return entries[0] + share * (entries[1] - entries[0]);
}

void stele_shaper_apply(const stele_shaper *shaper, const guint16 *samples, size_t count,
                        float *rgb)
{
    for (size_t i = 0; i < count; i++, samples += 3) {
        float linear[3];
#pragma GCC unroll 3
        for (int c = 0; c < 3; c++)
            linear[c] = between(&shaper->to_linear[c][samples[c] / STEP],
                                (float)(samples[c] % STEP) / STEP);
#pragma GCC unroll 3
        for (int c = 0; c < 3; c++) {
            const float *row = shaper->matrix[c];
            float place = STEPS * (row[0] * linear[0] + row[1] * linear[1] + row[2] * linear[2]);
            place = place > 0 ? MIN(place, STEPS) : 0;
            *rgb++ = between(&shaper->from_linear[(int)place], place - (float)(int)place);
        }
    }
}
