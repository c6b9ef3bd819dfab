#include "engine/letters/fit.h"

#include <math.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_psi.h>

/* Widths that vary by less than this share of their mean have no shape to fit. It also keeps the
 * gamma's shape within the range where GSL, which aborts on an error, reports none. */
static const double LEAST_VARIATION = 0.01;
static const double CUTS[STELE_FIT_INTERVALS - 1] = {-1.5, -0.5, 0.5, 1.5};

/* All that the three likelihoods need of the widths. */
typedef struct {
    int count;
    double mean, deviation;
    double log_mean, log_deviation; /* Of their logarithms. */
} summary;

typedef struct {
    stele_distribution distribution;
    double mean, deviation;
    double (*below)(double width, double first_parameter, double second_parameter);
} candidate;

static summary summarise(const double *widths, int count)
{
    summary s = {.count = count};
    for (int i = 0; i < count; i++) {
        s.mean += widths[i] / count;
        s.log_mean += log(widths[i]) / count;
    }
    for (int i = 0; i < count; i++) {
        s.deviation += pow(widths[i] - s.mean, 2) / count;
        s.log_deviation += pow(log(widths[i]) - s.log_mean, 2) / count;
    }
    s.deviation = sqrt(s.deviation);
    s.log_deviation = sqrt(s.log_deviation);
    return s;
}

/* Every family has two parameters. */
static double aic(const summary *s, double mean_log_likelihood)
{
    return 2 * 2 - 2 * s->count * mean_log_likelihood;
}

static double normal_entropy(double deviation)
{
    return log(deviation) + log(2 * M_PI * M_E) / 2;
}

static double normal_below(double width, double mean, double deviation)
{
    return gsl_cdf_gaussian_P(width - mean, deviation);
}

static double log_normal_below(double width, double mu, double sigma)
{
    return width > 0 ? gsl_cdf_lognormal_P(width, mu, sigma) : 0;
}

static candidate fit_normal(const summary *s)
{
    double likelihood = -normal_entropy(s->deviation);
    return (candidate){
        {"normal", {"mean", "deviation"}, {s->mean, s->deviation}, aic(s, likelihood)},
        s->mean,
        s->deviation,
        normal_below,
    };
}

static candidate fit_log_normal(const summary *s)
{
    double mu = s->log_mean, sigma = s->log_deviation;
    double likelihood = -normal_entropy(sigma) - mu, mean = exp(mu + sigma * sigma / 2);
    return (candidate){
        {"log-normal", {"mu", "sigma"}, {mu, sigma}, aic(s, likelihood)},
        mean,
        mean * sqrt(expm1(sigma * sigma)),
        log_normal_below,
    };
}

/* The shape k solves log k - digamma k = gap. The left side is convex and above 1 / 2k, so
 * Newton's method climbs to the root from 1 / (2 gap) without overshooting. */
static candidate fit_gamma(const summary *s)
{
    double gap = log(s->mean) - s->log_mean, shape = 0.5 / gap;
    for (int i = 0; i < 8; i++)
        shape -= (log(shape) - gsl_sf_psi(shape) - gap) / (1 / shape - gsl_sf_psi_1(shape));
    double scale = s->mean / shape;
    double likelihood = (shape - 1) * s->log_mean - shape - shape * log(scale) - lgamma(shape);
    return (candidate){
        {"gamma", {"shape", "scale"}, {shape, scale}, aic(s, likelihood)},
        s->mean,
        sqrt(shape) * scale,
        gsl_cdf_gamma_P,
    };
}

static stele_width_fit equal_weights(const char *because)
{
    stele_width_fit fit = {.equal_because = because};
    for (int i = 0; i < STELE_FIT_INTERVALS; i++)
        fit.weights[i] = 1.0 / STELE_FIT_INTERVALS;
    return fit;
}

/* The outer intervals are open, so the masses already sum to 1. */
static void weigh_intervals(stele_width_fit *fit, const candidate *best)
{
    const double *parameters = best->distribution.parameters;
    double before = 0;
    for (int i = 0; i < STELE_FIT_INTERVALS - 1; i++) {
        fit->cuts[i] = best->mean + CUTS[i] * best->deviation;
        double below = best->below(fit->cuts[i], parameters[0], parameters[1]);
        fit->weights[i] = below - before;
        before = below;
    }
    fit->weights[STELE_FIT_INTERVALS - 1] = 1 - before;
}

stele_width_fit stele_widths_fit(const double *widths, int count)
{
    if (count < STELE_FIT_FEWEST_LETTERS) return equal_weights("fewer than 20 letters were found");
    summary s = summarise(widths, count);
    if (!isfinite(s.log_deviation) || !isfinite(s.deviation))
        return equal_weights("a letter's width is not a positive number");
    if (s.deviation <= LEAST_VARIATION * s.mean)
        return equal_weights("the letters are all of one width");

    const candidate candidates[STELE_FAMILIES] = {
        [STELE_NORMAL] = fit_normal(&s),
        [STELE_LOG_NORMAL] = fit_log_normal(&s),
        [STELE_GAMMA] = fit_gamma(&s),
    };
    stele_width_fit fit = {0};
    for (stele_family family = 0; family < STELE_FAMILIES; family++) {
        fit.candidates[family] = candidates[family].distribution;
        if (fit.candidates[family].aic < fit.candidates[fit.best].aic) fit.best = family;
    }
    fit.mean = candidates[fit.best].mean;
    fit.deviation = candidates[fit.best].deviation;
    weigh_intervals(&fit, &candidates[fit.best]);
    return fit;
}
