/* `stele keys`: works on the database itself, whether or not a daemon is running. */
#include "server/jobs/keys.h"

#include <glib.h>
#include <stdio.h>
#include <sys/stat.h>

#include "api/values.h"
#include "server/cli/commands.h"
#include "server/cli/flags.h"
#include "server/jobs/schema.h"

void stele_keys_help(void)
{
    puts("Usage: stele keys create [NAME] | list | revoke NAME | rotate NAME\n"
         "                  [--data DIR] [--database URL]\n\n"
         "A key sees only its own jobs, uploads and collections. Once one has been made, the\n"
         "service asks every client for one. Changes hold at once, without a restart.\n\n"
         "  create   Print a new key, this once. The name `" STELE_OPERATOR "` gets what was made\n"
         "           without a key.\n"
         "  list     Print each key's name, and when it was made and revoked.\n"
         "  revoke   End a key and its links. Its data stays.\n"
         "  rotate   Print a new key for the same data, and end the old one.\n\n"
         "--data and --database, or STELE_DATA and STELE_DATABASE, are as for `stele serve`.");
}

typedef struct {
    const char *action, *name, *data, *database;
} wish;

static const char *variable(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

static stele_status read_wish(wish *wish, char **words, stele_error *err)
{
    stele_flags flags = {.words = words};
    while (stele_flags_remain(&flags)) {
        stele_flag flag;
        if (stele_flags_next(&flags, &flag, err)) return err->status;
        if (g_str_equal(flag.name, "data") && *flag.value)
            wish->data = flag.value;
        else if (g_str_equal(flag.name, "database") && *flag.value)
            wish->database = flag.value;
        else if (!flag.name[0] && !wish->action)
            wish->action = flag.value;
        else if ((!flag.name[0] || g_str_equal(flag.name, "name")) && !wish->name)
            wish->name = flag.value;
        else
            return stele_flag_refuse(&flag, "keys", err);
    }
    bool needs_name = !g_strcmp0(wish->action, "revoke") || !g_strcmp0(wish->action, "rotate");
    if (!g_strcmp0(wish->action, "create") || (needs_name && wish->name) ||
        (!g_strcmp0(wish->action, "list") && !wish->name))
        return STELE_OK;
    return stele_fail(
        err, STELE_ERR_OPTION, NULL,
        "say create [NAME], list, revoke NAME or rotate NAME; see `stele keys --help`");
}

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

static stele_status carry_out(const wish *wish, stele_database *database, stele_error *err)
{
    if (!g_strcmp0(wish->action, "list")) return list_keys(database, err);
    if (!g_strcmp0(wish->action, "revoke")) return stele_key_revoke(database, wish->name, err);
    char key[STELE_KEY_TEXT_SIZE];
    g_autofree char *name =
        wish->name ? g_strdup(wish->name) : g_strdup_printf("key-%08x", g_random_int());
    if ((!g_strcmp0(wish->action, "create") ? stele_key_create : stele_key_rotate)(key, database,
                                                                                   name, err))
        return err->status;
    fprintf(stderr, "The key '%s', which cannot be shown again:\n", name);
    puts(key);
    return STELE_OK;
}

stele_status stele_keys_command(char **words, stele_error *err)
{
    g_autofree char *default_data = g_build_filename(g_get_user_data_dir(), "stele", NULL);
    wish wish = {.data = variable("STELE_DATA"), .database = variable("STELE_DATABASE")};
    stele_database *database = NULL;
    umask(S_IRWXG | S_IRWXO);
    if (read_wish(&wish, words, err) ||
        stele_schema_open(&database, wish.data ? wish.data : default_data, wish.database, err))
        return err->status;
    stele_status status = carry_out(&wish, database, err);
    stele_database_close(database);
    return status;
}
