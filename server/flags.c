#include "server/flags.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "engine/options.h"

bool stele_flags_remain(stele_flags *flags)
{
    if (!flags->past_flags && *flags->words && !strcmp(*flags->words, "--")) {
        flags->past_flags = true;
        flags->words++;
    }
    return *flags->words;
}

/* Fills the name, and the value if it is joined on with `=`. */
static stele_status split_flag(const char *word, stele_flag *flag, stele_error *err)
{
    size_t length = strcspn(word, "=");
    if (word[length]) flag->value = word + length + 1;
    if (length == 2 && word[1] == 'o') {
        g_strlcpy(flag->name, "output", sizeof flag->name);
        return STELE_OK;
    }
    if (word[1] != '-' || length == 2)
        return stele_fail(err, STELE_ERR_OPTION, NULL, "unknown flag '%s'", word);
    snprintf(flag->name, sizeof flag->name, "%.*s", (int)length - 2, word + 2);
    g_strdelimit(flag->name, "-", '_');
    return STELE_OK;
}

static bool is_switch(const stele_flags *flags, const char *name)
{
    const stele_option *option = stele_option_find(name);
    return (option && option->kind == STELE_OPTION_SWITCH) ||
           (flags->switches && g_strv_contains(flags->switches, name));
}

stele_status stele_flags_next(stele_flags *flags, stele_flag *flag, stele_error *err)
{
    const char *word = *flags->words++;
    *flag = (stele_flag){0};
    if (flags->past_flags || word[0] != '-' || !word[1]) {
        flag->value = word;
        return STELE_OK;
    }
    stele_status status = split_flag(word, flag, err);
    if (status || flag->value) return status;

    if (is_switch(flags, flag->name))
        flag->value = "true";
    else if (*flags->words && !g_str_has_prefix(*flags->words, "--"))
        flag->value = *flags->words++;
    else
        return stele_fail(err, STELE_ERR_OPTION, flag->name, "%s needs a value", word);
    return STELE_OK;
}

GArray *stele_flags_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(stele_flag));
}

void stele_flags_add(GArray *flags, const char *name, const char *value)
{
    stele_flag flag = {.value = value};
    g_strlcpy(flag.name, name, sizeof flag.name);
    g_array_append_val(flags, flag);
}

const char *stele_flags_find(const GArray *flags, const char *name)
{
    const char *value = NULL;
    const stele_flag *flag = NULL;
    STELE_EACH_FLAG (flag, flags)
        if (g_str_equal(flag->name, name)) value = flag->value;
    return value;
}
