/* The commands of `stele`, which server/main.c lists. */
#ifndef STELE_SERVER_CLI_COMMANDS_H
#define STELE_SERVER_CLI_COMMANDS_H

#include "server/cli/command.h"

enum { STELE_EXIT_DONE = 0, STELE_EXIT_FAILED = 1, STELE_EXIT_BAD_REQUEST = 2 };

extern const stele_command stele_restore_command;
extern const stele_command stele_align_command;
extern const stele_command stele_detect_command;
extern const stele_command stele_evaluate_command;
extern const stele_command stele_read_command;
extern const stele_command stele_damage_command;
extern const stele_command stele_train_command;
extern const stele_command stele_train_ocr_command;
extern const stele_command stele_compare_command;
extern const stele_command stele_serve_command;
extern const stele_command stele_keys_command;
extern const stele_command stele_models_command;
extern const stele_command stele_doctor_command;
extern const stele_command stele_worker_command;

#endif
