/* How much of the true text Tesseract reads in a picture. */
#ifndef STELE_ENGINE_METRICS_LEGIBILITY_H
#define STELE_ENGINE_METRICS_LEGIBILITY_H

#include <glib.h>

#include "engine/letters/excerpts.h"
#include "engine/metrics/metrics.h"

/* The comparison has a reference, its text, or both. Every picture is read along the same lines,
 * so that only its pixels can change its score. */
stele_status stele_legibility_measure(stele_metrics *metrics, const stele_comparison *comparison,
                                      const stele_watch *watch, stele_error *err);

/* Appends the folded letters that are read in an excerpt of a sheet. */
stele_status stele_legibility_read(GString *text, stele_ocr *ocr, const stele_sheet *sheet,
                                   const stele_band *band, float length, stele_error *err);

/* The edit distance, in which a letter and its look-alike in the other script are one. */
int stele_legibility_edits(const char *text, const char *truth);

#endif
