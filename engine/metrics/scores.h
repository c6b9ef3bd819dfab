/* The figures by which a restoration is judged. docs/metrics.md defines each. */
#ifndef STELE_ENGINE_METRICS_SCORES_H
#define STELE_ENGINE_METRICS_SCORES_H

#include "engine/hash.h"
#include "engine/text/ocr.h"

/* A picture metric's masked twin comes right after it. */
typedef enum {
    STELE_PSNR,
    STELE_PSNR_MASKED,
    STELE_SSIM,
    STELE_SSIM_MASKED,
    STELE_LPIPS_VGG,
    STELE_LPIPS_VGG_MASKED,
    STELE_LPIPS_ALEX,
    STELE_LPIPS_ALEX_MASKED,
    STELE_LEVENSHTEIN,
    STELE_TRS,
    STELE_LLS,
    STELE_SEAM,
    STELE_GRAIN,
    STELE_METRICS
} stele_metric;

typedef enum { STELE_HIGHER, STELE_LOWER, STELE_NEARER_ONE } stele_better;
extern const char *const stele_better_names[];

typedef struct {
    const char *name;  /* In JSON. */
    const char *title; /* For people. */
    stele_better better;
    int decimals; /* As many as mean something. */
} stele_metric_style;

extern const stele_metric_style stele_metric_styles[STELE_METRICS];

/* Of two values, the better has the greater merit. */
double stele_metric_merit(const stele_metric_style *style, double value);

/* One picture's. */
typedef struct {
    double values[STELE_METRICS];     /* NaN where there is none. */
    char reasons[STELE_METRICS][200]; /* Why, where the inputs called for one. Else empty. */
    char *text;                       /* What Tesseract read, folded; or NULL. */
} stele_scores;

/* Sets every value to NaN. */
void stele_scores_start(stele_scores *scores);

/* Gives the reason why the metrics from `first` to `last` have no value. */
void stele_scores_excuse(stele_scores *scores, stele_metric first, stele_metric last,
                         const char *reason);

enum { STELE_AFTER, STELE_BEFORE, STELE_MOST_JUDGED };

typedef enum { STELE_ON_VGG, STELE_ON_ALEXNET, STELE_LPIPS_NETWORKS } stele_lpips_network;

typedef struct {
    const char *name; /* Static; NULL where none were used. */
    char sha256[STELE_HASH_SIZE];
} stele_weights_used;

typedef struct {
    int count; /* Of the pictures judged. */
    stele_scores of[STELE_MOST_JUDGED];
    char *true_text; /* Folded; NULL where no text was scored. */
    bool text_given; /* It is reference_text, not Tesseract's reading of the reference. */
    bool guided;     /* Much the same text guided the restoration. */
    char language[STELE_LANGUAGE_SIZE];
    stele_weights_used weights[STELE_LPIPS_NETWORKS][2]; /* The network's, and its heads'. */
} stele_metrics;

/* Accepts all zero, and leaves it so. */
void stele_metrics_release(stele_metrics *metrics);

#endif
