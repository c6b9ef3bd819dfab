/* The paper's layer weights: the mass that a distribution of letter widths gives five intervals. */
#ifndef STELE_ENGINE_LETTERS_FIT_H
#define STELE_ENGINE_LETTERS_FIT_H

enum { STELE_FIT_INTERVALS = 5, STELE_FIT_FEWEST_LETTERS = 20 };

typedef enum { STELE_NORMAL, STELE_LOG_NORMAL, STELE_GAMMA, STELE_FAMILIES } stele_family;

typedef struct {
    const char *name;               /* "normal", "log-normal" or "gamma". */
    const char *parameter_names[2]; /* Static, like name. */
    double parameters[2];           /* By maximum likelihood. */
    double aic;
} stele_distribution;

typedef struct {
    /* Narrowest letters first, so shallowest layer first. They sum to 1. */
    double weights[STELE_FIT_INTERVALS];
    /* NULL, or a static phrase that says why the weights are equal; the rest is then zero. */
    const char *equal_because;
    stele_distribution candidates[STELE_FAMILIES];
    stele_family best;
    double mean, deviation;               /* Of the best distribution. */
    double cuts[STELE_FIT_INTERVALS - 1]; /* At 0.5 and 1.5 deviations each side of the mean. */
} stele_width_fit;

/* One width for each letter, from any source, in any unit. */
stele_width_fit stele_widths_fit(const double *widths, int count);

#endif
