/* Scores of one text against another, by equations 5 and 6 of the MESA paper. */
#ifndef STELE_ENGINE_METRICS_EDITS_H
#define STELE_ENGINE_METRICS_EDITS_H

#include "engine/metrics/scores.h"

/* Levenshtein's, between the folded letters of two UTF-8 texts. All else in them is passed over. */
int stele_edit_distance(const char *first, const char *second);

/* Sets the distance, TRS and LLS. */
void stele_scores_set_edits(stele_scores *scores, int distance);

#endif
