/* `stele compare`. */
#include <string.h>
#include <unistd.h>

#include "server/cli/compare/variants.h"
#include "server/cli/csv.h"
#include "tests/support/program.h"
#include "tests/support/restorations.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"
#include "tests/support/weights.h"

static const struct {
    const char *text;
    bool ablates;
    const char *folders; /* Or a part of the error. */
} choices[] = {
    {" DnCNN, drunet  --max-seconds=3 seed=1 seed=2 ", false,
     "dncnn+max_seconds=3+seed=2 drunet+max_seconds=3+seed=2"},
    {"auto,auto note=../a+b", false, "auto+note=..%2Fa%2Bb"},
    {"mesa,auto layer_weights=equal", true,
     "mesa+layer_weights=1,1,1,1,0 mesa+layer_weights=equal+exemplar_rule=mean"},
    {"auto", true, "ablations needs mesa"},
    {" ", false, "method is empty"},
    {"drunnet", false, "not 'drunnet'"},
    {"auto mesa", false, "'mesa' is out of place"},
    {"auto method=mesa", false, "out of place"},
    {"mesa iteration=3", false, "did you mean 'iterations'"},
    {"mesa dilate=3", false, "changes what is scored"},
};

START_TEST(methods_are_named_with_their_own_options)
{
    stele_error err;
    g_autoptr(GPtrArray) variants = stele_variants_new();
    g_autoptr(GString) said = g_string_new(NULL);
    if (stele_variants_add(variants, choices[_i].text, &err) ||
        (choices[_i].ablates && stele_variants_ablate(variants, &err)))
        g_string_append(said, err.detail);
    for (unsigned i = 0; i < variants->len; i++)
        g_string_append_printf(said, " %s", ((stele_variant *)variants->pdata[i])->folder);
    ck_assert_msg(strstr(said->str, choices[_i].folders), "%s", said->str);
}
END_TEST

/* The cell under a heading, in the line that starts with these cells. */
static const char *cell_of(const char *path, const char *start, const char *heading)
{
    g_autoptr(GPtrArray) rows = NULL;
    ck_assert(!stele_csv_parse(&rows, strchr(read_file(path, NULL), '"'), ',', "table",
                               &(stele_error){0}));
    char **header = rows->pdata[0];
    for (unsigned i = 1; i < rows->len; i++) {
        char **cells = rows->pdata[i];
        if (!g_str_has_prefix(keep(g_strjoinv("|", cells)), start)) continue;
        for (int k = 0; header[k]; k++)
            if (g_str_equal(header[k], heading)) return keep(g_strdup(cells[k]));
    }
    ck_abort_msg("no %s for %s", heading, start);
}

static double psnr_of(const char *path, const char *start)
{
    return g_ascii_strtod(cell_of(path, start, "psnr_masked"), NULL);
}

/* The mask of `a` is a scratch. That of `b` covers most of it, which `strict` refuses. */
static void make_pairs(void)
{
    const stele_box boxes[] = {{20, 20, 12, 2}, {0, 0, 64, 28}};
    use_seeded_models("vgg16");
    ck_assert_int_eq(chdir(scratch_path("")), 0);
    scratch_write("in/<broken>.png", "<html>", 6);
    for (int i = 0; i < COUNT(boxes); i++) {
        raster stone = raster_stone(64, 48, 12, (int[]){190, 170, 140}, 1);
        raster mask = raster_mask(64, 48, boxes[i]);
        raster_save(&stone, keep(g_strdup_printf("in/%c.reference.png", 'a' + i)));
        raster_fill(&stone, boxes[i], (int[]){20, 20, 20});
        raster_save(&stone, keep(g_strdup_printf("in/%c.png", 'a' + i)));
        raster_save(&mask, keep(g_strdup_printf("in/%c.mask.png", 'a' + i)));
    }
}

static program_result compare(void)
{
    return RUN_STELE("compare", "in", "-o", "out", "--method=mesa iterations=2",
                     "--method=mesa strict=true", "--method=drunet model=absent", "--iterations=1",
                     "--layer-weights=equal", "--letter-height=12", "--device=cpu");
}

START_TEST(a_comparison_passes_failures_averages_fairly_and_resumes)
{
    make_pairs();
    program_result run = compare();
    ck_assert_msg(run.status && strstr(run.err, "3 of 9 restored"), "%s", run.err);

    const char *all = "out/comparison.csv", *means = "out/means.csv";
    json_auto_t *report = json_load_file("out/mesa+iterations=2/a.report.json", 0, NULL);
    ck_assert_double_eq_tol(psnr_of(all, "a|damaged|"),
                            report_number(report, "metrics_before.psnr_masked"), 1e-3);
    ck_assert_double_eq_tol(psnr_of(all, "a|mesa iterations=2|"),
                            report_number(report, "metrics.psnr_masked"), 1e-3);
    ck_assert_str_eq(cell_of(all, "a|mesa iterations=2|", "steps"), "2");
    ck_assert_str_eq(cell_of(all, "a|mesa strict=true|", "steps"), "1");
    ck_assert_str_eq(cell_of(all, "b|mesa strict=true|", "status"), "failed");
    ck_assert(strstr(cell_of(all, "a|drunet", "error"), "absent"));

    ck_assert_double_gt(psnr_of(all, "b|mesa iterations=2|"), 0);
    ck_assert(psnr_of(means, "mesa iterations=2|") == psnr_of(all, "a|mesa iterations=2|"));
    ck_assert(psnr_of(means, "pictures averaged|") == 1);
    ck_assert_str_eq(cell_of(means, "drunet", "psnr_masked"), "");

    const char *page = read_file("out/comparison.html", NULL);
    g_auto(GStrv) parts = g_strsplit(page, "<img src=\"data:image/jpeg;base64,", 0);
    ck_assert_int_eq(g_strv_length(parts), 1 + 4 + 3);
    ck_assert(strstr(page, "&lt;broken&gt;") && !strstr(page, "<broken>"));

    /* A job that ran again would have another time. */
    const char *first = read_file(all, NULL);
    ck_assert_int_eq(unlink(all), 0);
    compare();
    ck_assert(g_str_equal(read_file(all, NULL), first));
}
END_TEST

TESTS(compare)
{
    tcase_add_loop_test(tests, methods_are_named_with_their_own_options, 0, COUNT(choices));
    tcase_add_test(tests, a_comparison_passes_failures_averages_fairly_and_resumes);
}
