/* Measures a result, and the picture that it was made from, against the truth. */
#ifndef STELE_ENGINE_METRICS_METRICS_H
#define STELE_ENGINE_METRICS_METRICS_H

#include "engine/engine.h"
#include "engine/metrics/scores.h"
#include "engine/picture/picture.h"
#include "engine/text/reading.h"

/* The pictures are decoded and of one size. All but the first may be NULL. */
typedef struct {
    const stele_picture *judged[STELE_MOST_JUDGED];
    const stele_picture *reference;
    const stele_reading *reference_text;
    const stele_region *mask;
    const stele_reading *guide;   /* The reading that the restoration drew letters from. */
    const stele_options *options; /* For language, letter_height and precision. Never NULL. */
} stele_comparison;

static inline int stele_comparison_count(const stele_comparison *comparison)
{
    return comparison->judged[STELE_BEFORE] ? 2 : 1;
}

/* Takes every figure that the comparison allows, a tile at a time. One that lacks weights or OCR
 * data has a reason for a value, and is no failure. Always release *out. */
stele_status stele_metrics_measure(stele_metrics *out, stele_engine *engine,
                                   const stele_comparison *comparison, const stele_watch *watch,
                                   stele_error *err);

#endif
