#include "server/http/islandora.h"

#include <string.h>

#include "engine/formats/formats.h"
#include "server/flags.h"

#define ARGS "X-Islandora-Args"

/* NULL where they do not parse. */
static char **words_of(const stele_exchange *exchange)
{
    const char *args = stele_exchange_header(exchange, ARGS);
    char **words = NULL;
    if (!args || !args[strspn(args, " ")]) return g_new0(char *, 1);
    return g_shell_parse_argv(args, NULL, &words, NULL) ? words : NULL;
}

char *stele_islandora_key(const stele_exchange *exchange)
{
    g_auto(GStrv) words = words_of(exchange);
    stele_flag flag;
    for (stele_flags flags = {.words = words}; words && stele_flags_remain(&flags) &&
                                               !stele_flags_next(&flags, &flag, &(stele_error){0});)
        if (g_str_equal(flag.name, "key")) return g_strdup(flag.value);
    return NULL;
}

static stele_status read_flags(stele_submission *submission, const stele_exchange *exchange,
                               stele_error *err)
{
    g_auto(GStrv) words = words_of(exchange);
    if (!words) return stele_fail(err, STELE_ERR_SYNTAX, ARGS, ARGS " has an unclosed quotation");
    for (stele_flags flags = {.words = words}; stele_flags_remain(&flags);) {
        stele_flag flag;
        if (stele_flags_next(&flags, &flag, err)) return err->status;
        if (!*flag.name)
            return stele_fail(err, STELE_ERR_OPTION, ARGS, ARGS " takes only flags, not '%s'",
                              flag.value);
        if (!g_str_equal(flag.name, "key") &&
            stele_submission_take(submission, flag.name, flag.value, err))
            return err->status;
    }
    return STELE_OK;
}

/* Alpaca stores the reply under the type that it asked for, whatever came. */
static stele_status read_format(stele_submission *submission, const char *accept, stele_error *err)
{
    if (!accept || !*accept || strchr(accept, '*')) return STELE_OK;
    for (int i = 0; stele_format_written(i); i++)
        if (strstr(accept, stele_format_written(i)->media_type))
            return stele_submission_set(submission, "format", stele_format_choice(i), err);
    g_autofree char *written = stele_formats_list(STELE_WRITTEN_TYPES);
    return stele_fail(err, STELE_ERR_OPTION, "Accept",
                      "Accept must be %s, which keep every pixel as it is", written);
}

stele_status stele_islandora_read(stele_submission *submission, const stele_exchange *exchange,
                                  stele_error *err)
{
    const char *resource = stele_exchange_header(exchange, "Apix-Ldp-Resource");
    if (resource) {
        if (stele_submission_link(submission, "image", resource, NULL, err)) return err->status;
        stele_part *image = submission->files->pdata[submission->files->len - 1];
        const char *token = stele_exchange_header(exchange, "Authorization");
        image->authorization = token && !strstr(token, STELE_KEY_PREFIX) ? token : NULL;
    }
    return read_flags(submission, exchange, err)
               ? err->status
               : read_format(submission, stele_exchange_header(exchange, "Accept"), err);
}
