/* The `stele` program: picks a command, and turns its outcome into a message and an exit status. */
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "engine/limits.h"
#include "engine/version.h"
#include "server/cli/commands.h"

typedef struct {
    const char *name;
    stele_status (*run)(char **words, stele_error *err);
    void (*help)(void);
    const char *summary; /* NULL hides the command. */
} command;

static const command commands[] = {
    {"restore", stele_restore_command, stele_restore_help, "Restore one photograph"},
    {"align", stele_align_command, stele_align_help, "Find a reading's letters on a photograph"},
    {"detect", stele_detect_command, stele_detect_help, "Propose a mask of a photograph's damage"},
    {"evaluate", stele_evaluate_command, stele_evaluate_help, "Score a picture against the truth"},
    {"read", stele_read_command, stele_read_help, "Show how a transcription is understood"},
    {"damage", stele_damage_command, stele_damage_help, "Make damaged copies of clean photographs"},
    {"train", stele_train_command, stele_train_help, "Train a model for a learned method"},
    {"compare", stele_compare_command, stele_compare_help,
     "Score methods side by side on many pictures"},
    {"serve", stele_serve_command, stele_serve_help, "Run the HTTP service"},
    {"keys", stele_keys_command, stele_keys_help, "Make, list and revoke the service's keys"},
    {"models", stele_models_command, stele_models_help, "Fetch and list network weights"},
    {"doctor", stele_doctor_command, stele_doctor_help, "Check what this machine can run"},
    {"worker", stele_worker_command, NULL, NULL},
    {0},
};

static void print_usage(FILE *stream)
{
    fputs("Stele restores photographs of damaged inscriptions and papyri.\n\n"
          "Usage: stele COMMAND [FLAGS]\n\n",
          stream);
    for (const command *each = commands; each->name; each++)
        if (each->summary) fprintf(stream, "  %-9s %s\n", each->name, each->summary);
    fputs("\n`stele COMMAND --help` lists a command's flags, and `stele --version` the release.\n"
          "Exit status: 0 done, 2 the request or an input is wrong, 1 anything else.\n",
          stream);
}

static bool is_help(const char *word)
{
    return !strcmp(word, "--help") || !strcmp(word, "-h");
}

static bool asks_for_help(char **words)
{
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (is_help(*words)) return true;
    return false;
}

static stele_status run_command(const char *name, char **words, stele_error *err)
{
    const command *found = commands;
    while (found->name && strcmp(found->name, name) != 0)
        found++;
    if (!found->name)
        return stele_fail(err, STELE_ERR_OPTION, NULL, "unknown command '%s'; see `stele --help`",
                          name);
    if (!found->help || !asks_for_help(words)) return found->run(words, err);
    found->help();
    return STELE_OK;
}

static int report_failure(const stele_error *err)
{
    if (err->input[0] && !g_str_has_prefix(err->detail, err->input))
        fprintf(stderr, "stele: %s: %s\n", err->input, err->detail);
    else
        fprintf(stderr, "stele: %s\n", err->detail);

    bool request_is_wrong = err->status == STELE_ERR_OPTION || err->status == STELE_ERR_INPUT ||
                            err->status == STELE_ERR_UNSUPPORTED || err->status == STELE_ERR_LIMIT;
    return request_is_wrong ? STELE_EXIT_BAD_REQUEST : STELE_EXIT_FAILED;
}

int main(int argc, char **argv)
{
    stele_error err = {0};
    if (argc < 2) {
        print_usage(stderr);
        return STELE_EXIT_BAD_REQUEST;
    }
    if (is_help(argv[1]) || !strcmp(argv[1], "help"))
        print_usage(stdout);
    else if (!strcmp(argv[1], "--version"))
        puts("stele " STELE_VERSION);
    else if (stele_limits_check(&err) || run_command(argv[1], argv + 2, &err))
        return report_failure(&err);
    return STELE_EXIT_DONE;
}
