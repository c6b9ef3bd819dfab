/* What has become of a batch's items, kept in its output folder so that it can be resumed. */
#ifndef STELE_SERVER_CLI_BATCH_JOURNAL_H
#define STELE_SERVER_CLI_BATCH_JOURNAL_H

#include <jansson.h>
#include <stdio.h>

#include "engine/error.h"

typedef struct {
    FILE *stream;    /* A JSON object on each line. The last of a name counts. */
    json_t *entries; /* By name, escaped as in a URL. */
} stele_journal;

/* Refuses a folder that another batch is writing to. Always close the journal. */
stele_status stele_journal_open(stele_journal *journal, const char *folder, stele_error *err);
void stele_journal_close(stele_journal *journal);

/* The item's last outcome, if it had this fingerprint; else NULL. */
json_t *stele_journal_find(const stele_journal *journal, const char *name, const char *fingerprint);

/* A NULL outcome says that the item's files are being replaced. Any thread may call. */
void stele_journal_write(const stele_journal *journal, const char *name, const char *fingerprint,
                         const json_t *outcome);

#endif
