/* `stele keys`: works on the database itself, whether or not a daemon is running. */
#include "server/jobs/keys.h"

#include <glib.h>
#include <stdio.h>
#include <sys/stat.h>

#include "api/values.h"
#include "server/cli/commands.h"
#include "server/cli/paths.h"
#include "server/jobs/schema.h"

static const char *action = "", *name, *data, *database_url;

static const stele_flag_rule rules[] = {
    {"action", .plain = true, .text = &action},
    {"name", .plain = true, .text = &name},
    {"data", "DIR", "As for `stele serve`", .text = &data},
    {"database", "URL", "As for `stele serve`", .text = &database_url},
    {0},
};

static stele_status list_keys(stele_database *database, stele_error *err)
{
    json_auto_t *rows = NULL;
    if (stele_keys_list(&rows, database, err)) return err->status;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        json_auto_t *made = stele_time_json(stele_row_integer(row, "created"));
        json_auto_t *revoked = stele_time_json(stele_row_integer(row, "revoked"));
        printf("%-24s made %s", stele_row_text(row, "name"), json_string_value(made));
        if (json_is_string(revoked)) printf("  revoked %s", json_string_value(revoked));
        putchar('\n');
    }
    return STELE_OK;
}

static stele_status print_new_key(stele_database *database, stele_error *err)
{
    char key[STELE_KEY_TEXT_SIZE];
    g_autofree char *chosen = name ? g_strdup(name) : g_strdup_printf("key-%08x", g_random_int());
    if (g_str_equal(action, "create") ? stele_key_create(key, database, chosen, err)
                                      : stele_key_rotate(key, database, chosen, err))
        return err->status;
    fprintf(stderr, "The key '%s', which cannot be shown again:\n", chosen);
    puts(key);
    return STELE_OK;
}

static stele_status run(const GArray *, stele_error *err)
{
    bool lists = g_str_equal(action, "list") && !name,
         revokes = g_str_equal(action, "revoke") && name;
    bool makes = g_str_equal(action, "create") || (g_str_equal(action, "rotate") && name);
    if (!lists && !revokes && !makes)
        return stele_fail(
            err, STELE_ERR_OPTION, NULL,
            "say create [NAME], list, revoke NAME or rotate NAME; see `stele keys --help`");

    umask(S_IRWXG | S_IRWXO);
    stele_database *database = NULL;
    if (stele_schema_open(&database, stele_data_folder(data), database_url, err))
        return err->status;
    stele_status status = lists     ? list_keys(database, err)
                          : revokes ? stele_key_revoke(database, name, err)
                                    : print_new_key(database, err);
    stele_database_close(database);
    return status;
}

const stele_command stele_keys_command = {
    .name = "keys",
    .summary = "Make, list and revoke the service's keys",
    .usage = "create [NAME] | list | revoke NAME | rotate NAME [FLAGS]",
    .about = "A key sees only its own jobs, uploads and collections. Once one has been made, the\n"
             "service asks every client for one. Changes hold at once, without a restart.\n\n"
             "  create   Print a new key, this once. `" STELE_OPERATOR
             "` gets what was made without a key.\n"
             "  list     Print each key's name, and when it was made and revoked.\n"
             "  revoke   End a key and its links. Its data stays.\n"
             "  rotate   Print a new key for the same data, and end the old one.",
    .rules = rules,
    .reads_environment = true,
    .run = run,
};
