/* The `stele` program: picks a command, and turns its outcome into a message and an exit status. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "engine/limits.h"
#include "engine/version.h"
#include "server/cli/commands.h"
#include "server/cli/console.h"

static const stele_command *const commands[] = {
    &stele_restore_command, &stele_align_command,  &stele_detect_command, &stele_evaluate_command,
    &stele_read_command,    &stele_damage_command, &stele_train_command,  &stele_train_ocr_command,
    &stele_compare_command, &stele_serve_command,  &stele_keys_command,   &stele_models_command,
    &stele_doctor_command,  &stele_worker_command,
};

static void print_usage(FILE *stream)
{
    fputs("Stele restores photographs of damaged inscriptions and papyri.\n\n"
          "Usage: stele COMMAND [FLAGS]\n\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (commands[i]->summary)
            fprintf(stream, "  %-9s  %s\n", commands[i]->name, commands[i]->summary);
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

static const stele_command *find_command(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(commands[i]->name, name)) return commands[i];
    return NULL;
}

static stele_status run_command(char **words, stele_error *err)
{
    g_autofree char *two_words = g_strconcat(words[0], " ", words[1], NULL);
    const stele_command *command = find_command(two_words);
    if (!command) command = find_command(words[0]);
    if (!command)
        return stele_fail(err, STELE_ERR_OPTION, NULL, "unknown command '%s'; see `stele --help`",
                          words[0]);
    words += g_str_equal(command->name, two_words) ? 2 : 1;
    if (!asks_for_help(words)) return stele_command_run(command, words, err);
    stele_command_print_help(command);
    return STELE_OK;
}

static int report_failure(const stele_error *err)
{
    if (err->input[0] && !g_str_has_prefix(err->detail, err->input))
        stele_console_say("%s: %s", err->input, err->detail);
    else
        stele_console_say("%s", err->detail);

    bool request_is_wrong = err->status == STELE_ERR_OPTION || err->status == STELE_ERR_INPUT ||
                            err->status == STELE_ERR_UNSUPPORTED || err->status == STELE_ERR_LIMIT;
    return request_is_wrong ? STELE_EXIT_BAD_REQUEST : STELE_EXIT_FAILED;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return STELE_EXIT_BAD_REQUEST;
    }
    stele_error err = {0};
    stele_status status = STELE_OK;
    if (is_help(argv[1]) || !strcmp(argv[1], "help"))
        print_usage(stdout);
    else if (!strcmp(argv[1], "--version"))
        puts("stele " STELE_VERSION);
    else
        status = stele_limits_check(&err) ? err.status : run_command(argv + 1, &err);

    bool printed = fflush(stdout) == 0 && !ferror(stdout);
    if (!status && !printed)
        status = stele_fail(&err, STELE_ERR_IO, NULL, "standard output cannot be written: %s",
                            g_strerror(errno));
    stele_console_finish();
    return status ? report_failure(&err) : STELE_EXIT_DONE;
}
