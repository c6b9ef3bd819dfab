/* The subcommands of `stele`. Each has a row in the table in server/main.c. */
#ifndef STELE_SERVER_CLI_COMMANDS_H
#define STELE_SERVER_CLI_COMMANDS_H

#include "engine/error.h"

enum { STELE_EXIT_DONE = 0, STELE_EXIT_FAILED = 1, STELE_EXIT_BAD_REQUEST = 2 };

/* `words` are those after the command's name, ending in NULL. A command does not print its own
 * failure: main does that, and picks the exit status from it. */
stele_status stele_restore_command(char **words, stele_error *err);
stele_status stele_align_command(char **words, stele_error *err);
stele_status stele_detect_command(char **words, stele_error *err);
stele_status stele_evaluate_command(char **words, stele_error *err);
stele_status stele_read_command(char **words, stele_error *err);
stele_status stele_train_command(char **words, stele_error *err);
stele_status stele_train_ocr_command(char **words, stele_error *err);
stele_status stele_damage_command(char **words, stele_error *err);
stele_status stele_compare_command(char **words, stele_error *err);
stele_status stele_serve_command(char **words, stele_error *err);
stele_status stele_keys_command(char **words, stele_error *err);
stele_status stele_models_command(char **words, stele_error *err);
stele_status stele_doctor_command(char **words, stele_error *err);
stele_status stele_worker_command(char **words, stele_error *err);

/* What `stele COMMAND --help` prints, on standard output. */
void stele_restore_help(void);
void stele_align_help(void);
void stele_detect_help(void);
void stele_evaluate_help(void);
void stele_read_help(void);
void stele_train_help(void);
void stele_train_ocr_help(void);
void stele_damage_help(void);
void stele_compare_help(void);
void stele_serve_help(void);
void stele_keys_help(void);
void stele_models_help(void);
void stele_doctor_help(void);

#endif
