#include "engine/metrics/scores.h"

#include <glib.h>
#include <math.h>

const stele_metric_style stele_metric_styles[STELE_METRICS] = {
    [STELE_PSNR] = {"psnr", "PSNR, dB", STELE_HIGHER, 2},
    [STELE_PSNR_MASKED] = {"psnr_masked", "PSNR inside the mask, dB", STELE_HIGHER, 2},
    [STELE_SSIM] = {"ssim", "SSIM", STELE_HIGHER, 3},
    [STELE_SSIM_MASKED] = {"ssim_masked", "SSIM inside the mask", STELE_HIGHER, 3},
    [STELE_LPIPS_VGG] = {"lpips_vgg", "LPIPS (VGG16)", STELE_LOWER, 3},
    [STELE_LPIPS_VGG_MASKED] = {"lpips_vgg_masked", "LPIPS (VGG16) inside the mask", STELE_LOWER,
                                3},
    [STELE_LPIPS_ALEX] = {"lpips_alex", "LPIPS (AlexNet)", STELE_LOWER, 3},
    [STELE_LPIPS_ALEX_MASKED] = {"lpips_alex_masked", "LPIPS (AlexNet) inside the mask",
                                 STELE_LOWER, 3},
    [STELE_LEVENSHTEIN] = {"levenshtein", "Levenshtein distance", STELE_LOWER, 0},
    [STELE_TRS] = {"trs", "Text recovery score", STELE_HIGHER, 2},
    [STELE_LLS] = {"lls", "Log-scaled Levenshtein similarity", STELE_HIGHER, 3},
    [STELE_SEAM] = {"seam", "Seam, against the surroundings", STELE_NEARER_ONE, 2},
    [STELE_GRAIN] = {"grain", "Grain, against the surroundings", STELE_NEARER_ONE, 2},
};

const char *const stele_better_names[] = {
    [STELE_HIGHER] = "higher", [STELE_LOWER] = "lower", [STELE_NEARER_ONE] = "nearer 1"};

double stele_metric_merit(const stele_metric_style *style, double value)
{
    if (style->better == STELE_NEARER_ONE) return -fabs(log(value));
    return style->better == STELE_HIGHER ? value : -value;
}

void stele_scores_start(stele_scores *scores)
{
    *scores = (stele_scores){0};
    for (int metric = 0; metric < STELE_METRICS; metric++)
        scores->values[metric] = NAN;
}

void stele_scores_excuse(stele_scores *scores, stele_metric first, stele_metric last,
                         const char *reason)
{
    for (stele_metric metric = first; metric <= last; metric++) {
        char *kept = scores->reasons[metric];
        const char *end = NULL; /* Cutting it to length may split a character. */
        g_strlcpy(kept, reason, sizeof scores->reasons[metric]);
        g_utf8_validate(kept, -1, &end);
        kept[end - kept] = '\0';
        scores->values[metric] = NAN;
    }
}

void stele_metrics_release(stele_metrics *metrics)
{
    for (int i = 0; i < STELE_MOST_JUDGED; i++)
        g_free(metrics->of[i].text);
    g_free(metrics->true_text);
    *metrics = (stele_metrics){0};
}
