#include "server/cli/batch/attempt.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/models/models.h"
#include "server/cli/commands.h"

static const stele_destination *const result = &stele_destination_table[STELE_DESTINATION_RESULT];

static void add_file_facts(GString *facts, const char *path)
{
    struct stat file;
    /* The same folder may be spelt in many ways. */
    g_autofree char *canonical = g_canonicalize_filename(path, NULL);
    g_string_append(facts, canonical);
    if (stat(path, &file) == 0)
        g_string_append_printf(facts, " %jd %jd.%ld", (intmax_t)file.st_size,
                               (intmax_t)file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
}

char *stele_item_fingerprint(const stele_item *item)
{
    g_autoptr(GString) facts = g_string_new(NULL);
    for (char **setting = item->settings; *setting; setting++) {
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        g_autofree char *model =
            g_str_equal(parts[0], "model") ? stele_trained_path(parts[1]) : NULL;
        g_string_append_printf(facts, "%s=", parts[0]);
        if (model || stele_input_find(parts[0]))
            add_file_facts(facts, model ? model : parts[1]);
        else
            g_string_append(facts, parts[1]);
        /* Weights fetched since the last run add metrics. */
        if (g_str_equal(parts[0], "reference"))
            g_string_append_printf(facts, " %d%d", stele_model_installed("lpips-vgg"),
                                   stele_model_installed("alexnet"));
        g_string_append_c(facts, '\0');
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, facts->str, (gssize)facts->len);
}

static char *result_path(const stele_batch_plan *plan, const stele_item *item,
                         const char *extension)
{
    g_autofree char *name = g_strconcat(item->name, extension, NULL);
    return stele_batch_path(plan, result, name);
}

bool stele_attempt_is_whole(const stele_batch_plan *plan, const stele_item *item,
                            const json_t *outcome)
{
    const char *extension = json_string_value(json_object_get(outcome, "extension"));
    bool whole = extension;
    for (const stele_destination *each = result; whole && each->flag; each++) {
        g_autofree char *path = each == result ? result_path(plan, item, extension)
                                               : stele_batch_path(plan, each, item->name);
        whole = !path || access(path, F_OK) == 0;
    }
    return whole;
}

/* The result's format is known only afterwards, so until then its name promises none. */
#define UNFINISHED ".unfinished"

static char **command_line(const stele_batch_plan *plan, const stele_item *item)
{
    GPtrArray *words = g_ptr_array_new();
    g_ptr_array_add(words, g_strdup("/proc/self/exe"));
    g_ptr_array_add(words, g_strdup("restore"));
    for (char **setting = item->settings; *setting; setting++)
        g_ptr_array_add(words, g_strconcat("--", *setting, NULL));
    for (const stele_destination *each = result; each->flag; each++) {
        g_autofree char *path = each == result ? result_path(plan, item, UNFINISHED)
                                               : stele_batch_path(plan, each, item->name);
        if (path) g_ptr_array_add(words, g_strconcat("--", each->flag, "=", path, NULL));
    }
    if (plan->order.server)
        g_ptr_array_add(words, g_strconcat("--server=", plan->order.server, NULL));
    g_ptr_array_add(words, NULL);
    return (char **)g_ptr_array_free(words, FALSE);
}

static void end_with_parent(void *)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static json_t *failure(const char *cause, bool bad_input)
{
    g_autofree char *valid = g_utf8_make_valid(cause, -1);
    return json_pack("{s:s, s:b}", "error", valid, "bad_input", bad_input);
}

static json_t *failure_of_process(int status, char *said)
{
    if (WIFSIGNALED(status)) {
        g_autofree char *cause =
            g_strconcat("its process was ended: ", g_strsignal(WTERMSIG(status)), NULL);
        return failure(cause, false);
    }
    const char *last = g_strrstr(g_strchomp(said), "\nstele: ");
    const char *line = last ? last + 1 : said;
    return failure(g_str_has_prefix(line, "stele: ") ? line + strlen("stele: ") : line,
                   WEXITSTATUS(status) == STELE_EXIT_BAD_REQUEST);
}

static json_t *name_result(const stele_batch_plan *plan, const stele_item *item)
{
    g_autofree char *path =
        stele_batch_path(plan, &stele_destination_table[STELE_DESTINATION_REPORT], item->name);
    json_auto_t *report = json_load_file(path, 0, NULL);
    json_t *review = NULL, *warnings = NULL, *seconds = NULL;
    const char *media_type = NULL;
    if (json_unpack(report, "{s:o, s:o, s:o, s:{s:{s:s}}}", "needs_review", &review, "warnings",
                    &warnings, "seconds", &seconds, "provenance", "result", "media_type",
                    &media_type) ||
        !g_str_has_prefix(media_type, "image/"))
        return failure("its report cannot be read", false);

    const char *format = media_type + strlen("image/");
    g_autofree char *extension =
        g_strconcat(".", g_str_equal(format, "tiff") ? "tif" : format, NULL);
    g_autofree char *from = result_path(plan, item, UNFINISHED),
                    *to = result_path(plan, item, extension);
    if (rename(from, to) != 0) return failure(g_strerror(errno), false);
    json_t *codes = json_array();
    for (size_t i = 0; i < json_array_size(warnings); i++)
        json_array_append(codes, json_object_get(json_array_get(warnings, i), "code"));
    return json_pack("{s:s, s:O, s:o, s:O}", "extension", extension, "needs_review", review,
                     "warnings", codes, "seconds", seconds);
}

json_t *stele_attempt_item(const stele_batch_plan *plan, const stele_item *item)
{
    if (item->fault) return failure(item->fault, true);
    g_auto(GStrv) words = command_line(plan, item), environment = g_get_environ();
    if (plan->parallel > 1) {
        g_autofree char *threads =
            g_strdup_printf("%u", MAX(1, g_get_num_processors() / (unsigned)plan->parallel));
        environment = g_environ_setenv(environment, "OMP_NUM_THREADS", threads, FALSE);
    }
    g_autofree char *said = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, words, environment, G_SPAWN_DEFAULT, end_with_parent, NULL, NULL, &said,
                      &status, &error))
        return failure(error->message, false);
    return status ? failure_of_process(status, said) : name_result(plan, item);
}
