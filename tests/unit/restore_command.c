/* `stele restore`, as the real program, run in a scratch folder. */
#include <pty.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/program.h"
#include "tests/support/restorations.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"
#include "tests/support/weights.h"

#define JOB "stone.png --mask mask.png --layer-weights equal --device cpu "

static const stele_box hole = {20, 20, 30, 6};

static void enter_folder(void)
{
    raster stone = raster_stone(96, 72, 16, (int[]){190, 170, 140}, 1);
    raster mask = raster_mask(96, 72, hole);
    use_seeded_models("vgg16");
    raster_save(&stone, "stone.png");
    raster_save(&stone, "exemplar.jpg");
    raster_save(&mask, "mask.png");
    ck_assert_int_eq(chdir(scratch_path("")), 0);
    ck_assert_int_eq(symlink("stone.png", "link.png"), 0);
}

/* For g_strfreev. */
static char **command_line(const char *words)
{
    char **argv = NULL;
    const char *program = keep(g_shell_quote(built_path("stele")));
    ck_assert(g_shell_parse_argv(keep(g_strconcat(program, " restore ", words, NULL)), NULL, &argv,
                                 NULL));
    return argv;
}

static program_result run(const char *words)
{
    g_auto(GStrv) argv = command_line(words);
    return run_program((const char *const *)argv);
}

static void expect_text(json_t *report, const char *path, const char *text)
{
    ck_assert_pstr_eq(json_string_value(report_at(report, path)), text);
}

static void expect_hash(json_t *report, const char *path, const char *file)
{
    size_t size = 0;
    const guchar *bytes = (const guchar *)read_file(file, &size);
    expect_text(report, path, keep(g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, size)));
}

START_TEST(it_writes_the_picture_and_its_report)
{
    enter_folder();
    program_result result =
        run(JOB "--exemplar ./exemplar.jpg -o 'out[1].TIF' --report r.json "
                "--marked m.png --used-mask u.png --iterations=4 --note '\"λ\"'");
    ck_assert_msg(result.status == 0, "%s", result.err);
    ck_assert_mem_eq(read_file("out[1].TIF", NULL), "II*", 3);
    ck_assert_int_eq(raster_load("m.png").bands, 3);
    ck_assert_int_eq(raster_load("u.png").bands, 1);

    json_auto_t *report = json_load_file("r.json", 0, NULL);
    expect_text(report, "method", "auto");
    expect_text(report, "backbone", "vgg16");
    expect_text(report, "options.note", "\"λ\"");
    expect_text(report, "layers.0.exemplar", "exemplar.jpg");
    expect_hash(report, "provenance.image.sha256", "stone.png");
    expect_hash(report, "provenance.mask.sha256", "mask.png");
    expect_hash(report, "provenance.exemplars.0.sha256", "exemplar.jpg");
    expect_hash(report, "provenance.result.sha256", "out[1].TIF");
    ck_assert(strstr(json_string_value(report_at(report, "statement")), "no evidence"));
    ck_assert_double_eq(report_number(report, "restored_pixels"), hole.width * hole.height);
    ck_assert_double_eq(report_number(report, "regions.0.box.2"), hole.width);
    ck_assert_double_eq(report_number(report, "optimizer.losses.4"),
                        report_number(report, "optimizer.loss_last"));
}
END_TEST

START_TEST(the_reports_options_repeat_the_job)
{
    enter_folder();
    ck_assert_int_eq(run(JOB "-o a.png --report r.json --iterations 4 --init noise").status, 0);
    json_auto_t *report = json_load_file("r.json", 0, NULL);
    g_autoptr(GString) words = g_string_new("stone.png --mask mask.png -o b.png");
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(report_at(report, "options"), name, value) g_string_append_printf(
        words, " --%s=%s", name, (char *)keep(json_dumps(value, JSON_ENCODE_ANY)));
    ck_assert_int_eq(run(words->str).status, 0);
    ck_assert(same_bytes("a.png", "b.png"));
}
END_TEST

START_TEST(an_input_from_a_pipe_is_hashed_as_it_was_read)
{
    enter_folder();
    scratch_write("text.txt", "DIS MANIBVS\n", 12);
    const char *script =
        "cat text.txt | \"$0\" restore " JOB
        "--method mesa --iterations 0 --transcription /dev/stdin -o a.png --report r.json";
    program_result result =
        run_program((const char *[]){"sh", "-c", script, built_path("stele"), NULL});
    ck_assert_msg(result.status == 0, "%s", result.err);
    json_auto_t *report = json_load_file("r.json", 0, NULL);
    expect_hash(report, "provenance.transcription.sha256", "text.txt");
}
END_TEST

static const struct {
    const char *words, *cause;
} mistakes[] = {
    {"--mask mask.png -o a.png", "image is missing"},
    {"stone.png -o a.png", "mask is missing"},
    {JOB, "output is missing"},
    {JOB "-o a.png exemplar.jpg", "unexpected 'exemplar.jpg'"},
    {JOB "-o a.png --mask mask.png", "mask is given twice"},
    {JOB "-o a.png --reprot r.json", "did you mean '--report'"},
    {JOB "-o a.png --reference t.png", "reference 't.png' cannot be read"},
    {JOB "-o a.png --iterations -1", "from 0 to 100000"},
    {JOB "-o a.png --exemplar absent.png", "exemplar 'absent.png' cannot be read"},
    {JOB "-o a.jpg", ".png, .tif or .jp2"},
    {JOB "-o a.png --format tiff", "differ"},
    {JOB "-o a.png --marked m.tif", "marked must be named .png"},
    {JOB "-o ./stone.png", "would overwrite the image"},
    {JOB "-o link.png", "would overwrite the image"},
    {JOB "-o a.png --report mask.png", "would overwrite the mask"},
    {JOB "-o a.png --marked ./a.png", "the same file"},
    {JOB "-o a.png --report absent/r.json", "report cannot be written"},
    {JOB "-o -", "not standard output"},
    {JOB "-o a.png --report /dev/stdout", "not standard output"},
    {JOB "-o .", "not a folder"},
};

START_TEST(a_mistake_exits_with_2_and_writes_nothing)
{
    enter_folder();
    use_empty_models(); /* Were the work to begin, it would fail otherwise. */
    int files = count_files(".");
    program_result result = run(mistakes[_i].words);
    ck_assert_msg(result.status == 2 && strstr(result.err, mistakes[_i].cause), "%d: %s",
                  result.status, result.err);
    ck_assert_int_eq(count_files("."), files);
}
END_TEST

START_TEST(a_failed_write_keeps_the_old_file)
{
    enter_folder();
    const char *name = _i ? "old.tif" : "old.png";
    scratch_write(name, "old", 3);
    int files = count_files(".");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4000, usual.rlim_max});
    program_result result =
        run(keep(g_strconcat(JOB "--iterations 0 --used-mask u.png -o ", name, NULL)));
    setrlimit(RLIMIT_FSIZE, &usual);
    ck_assert_msg(result.status == 1 && strstr(result.err, "output cannot be written"), "%s",
                  result.err);
    ck_assert_str_eq(read_file(name, NULL), "old");
    ck_assert_int_eq(count_files("."), files);
}
END_TEST

START_TEST(a_terminal_shows_progress_and_ctrl_c_leaves_nothing)
{
    enter_folder();
    int files = count_files("."), screen = -1, terminal = -1, ending = 0;
    ck_assert_int_eq(openpty(&screen, &terminal, NULL, NULL, NULL), 0);
    g_auto(GStrv) argv =
        command_line(JOB "-o a.png --report r.json --iterations 100000 --tolerance 0");
    GPid child = 0;
    signal(SIGINT, SIG_DFL);
    ck_assert(g_spawn_async_with_fds(NULL, argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                     &child, -1, -1, terminal, NULL));
    close(terminal);
    char shown[64] = "";
    ck_assert_int_gt(read(screen, shown, sizeof shown - 1), 0);
    ck_assert_int_eq(shown[0], '\r');
    kill(child, SIGINT);
    ck_assert_int_eq(waitpid(child, &ending, 0), child);
    ck_assert(WIFSIGNALED(ending) && WTERMSIG(ending) == SIGINT);
    ck_assert_int_eq(count_files("."), files);
}
END_TEST

START_TEST(help_lists_every_option)
{
    const char *help = run("--help").out;
    for (const stele_option *option = stele_option_table; option->name; option++)
        ck_assert(
            strstr(help, g_strdelimit(keep(g_strconcat("--", option->name, NULL)), "_", '-')));
}
END_TEST

TESTS(restore_command)
{
    tcase_add_test(tests, it_writes_the_picture_and_its_report);
    tcase_add_test(tests, the_reports_options_repeat_the_job);
    tcase_add_test(tests, an_input_from_a_pipe_is_hashed_as_it_was_read);
    tcase_add_loop_test(tests, a_mistake_exits_with_2_and_writes_nothing, 0, COUNT(mistakes));
    tcase_add_loop_test(tests, a_failed_write_keeps_the_old_file, 0, 2);
    tcase_add_test(tests, a_terminal_shows_progress_and_ctrl_c_leaves_nothing);
    tcase_add_test(tests, help_lists_every_option);
}
