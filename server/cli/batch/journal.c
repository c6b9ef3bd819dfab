#include "server/cli/batch/journal.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <sys/file.h>

stele_status stele_journal_open(stele_journal *journal, const char *folder, stele_error *err)
{
    g_autofree char *path = g_build_filename(folder, ".stele-journal", NULL);
    *journal = (stele_journal){fopen(path, "a+e"), json_object()};
    if (!journal->stream)
        return stele_fail(err, STELE_ERR_OPTION, "output", "output cannot be written: %s",
                          g_strerror(errno));
    if (flock(fileno(journal->stream), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return stele_fail(err, STELE_ERR_IO, "output", "output is in use by another batch");

    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, journal->stream) > 0;) {
        /* A line that a crash cut short is passed over, and its item is done again. */
        json_auto_t *entry = json_loads(line, 0, NULL);
        json_object_set(journal->entries, json_string_value(json_object_get(entry, "name")), entry);
    }
    free(line);
    return STELE_OK;
}

void stele_journal_close(stele_journal *journal)
{
    if (journal->stream) fclose(journal->stream);
    json_decref(journal->entries);
}

json_t *stele_journal_find(const stele_journal *journal, const char *name, const char *fingerprint)
{
    g_autofree char *key = g_uri_escape_string(name, NULL, FALSE);
    const json_t *entry = json_object_get(journal->entries, key);
    bool same =
        g_strcmp0(json_string_value(json_object_get(entry, "fingerprint")), fingerprint) == 0;
    return same ? json_object_get(entry, "outcome") : NULL;
}

void stele_journal_write(const stele_journal *journal, const char *name, const char *fingerprint,
                         const json_t *outcome)
{
    g_autofree char *key = g_uri_escape_string(name, NULL, FALSE);
    json_auto_t *entry =
        json_pack("{s:s, s:s, s:O*}", "name", key, "fingerprint", fingerprint, "outcome", outcome);
    g_autofree char *line = json_dumps(entry, JSON_COMPACT);
    fprintf(journal->stream, "\n%s", line);
    fflush(journal->stream);
}
