/* Charts as inline SVG, styled by the page of markup.h. Values that are not finite are left out. */
#ifndef STELE_API_ARCHIVE_CHARTS_H
#define STELE_API_ARCHIVE_CHARTS_H

#include <glib.h>
#include <jansson.h>

typedef struct {
    const char *title;         /* For a reader who cannot see it. */
    const char *across, *down; /* The axes' names. */
} stele_chart_labels;

/* An array of numbers against their places from 0; by logarithm if they span a factor of 100. */
void stele_chart_curve(GString *page, stele_chart_labels labels, const json_t *values);

/* How many of the numbers fall in each of some equal bins. `cuts` are dashed, and may be NULL. */
void stele_chart_histogram(GString *page, stele_chart_labels labels, const json_t *values,
                           const json_t *cuts);

#endif
