#include "server/cli/compare/variants.h"

#include <string.h>

#include "engine/methods.h"

/* The paper's Figure 22: fewer layers, unweighted layers, all exemplars at once, a random start. */
static const char *const ablations[][2] = {
    {"layer_weights", "1,0,0,0,0"},
    {"layer_weights", "1,1,0,0,0"},
    {"layer_weights", "1,1,1,0,0"},
    {"layer_weights", "1,1,1,1,0"},
    {"layer_weights", "equal"},
    {"exemplar_rule", "mean"},
    {"init", "noise"},
};

static void free_variant(void *pointer)
{
    stele_variant *variant = pointer;
    g_strfreev(variant->settings);
    g_free(variant->label);
    g_free(variant->folder);
    g_free(variant);
}

GPtrArray *stele_variants_new(void)
{
    return g_ptr_array_new_with_free_func(free_variant);
}

/* Some file systems do not tell folders apart by case. */
static gboolean are_alike(const void *one, const void *other)
{
    return !g_ascii_strcasecmp(((const stele_variant *)one)->folder,
                               ((const stele_variant *)other)->folder);
}

/* Takes the settings. */
static void add_variant(GPtrArray *variants, char **settings)
{
    g_autofree char *joined = g_strjoinv(" ", settings);
    const char *label = joined + strlen("method=");
    stele_variant *variant = g_new(stele_variant, 1);
    *variant = (stele_variant){settings, g_strdup(label),
                               g_strdelimit(g_uri_escape_string(label, " =,", FALSE), " ", '+')};
    if (g_ptr_array_find_with_equal_func(variants, variant, are_alike, NULL))
        free_variant(variant);
    else
        g_ptr_array_add(variants, variant);
}

/* `word` is NAME=VALUE, where the name may be spelt as a flag. */
static stele_status take_option(char ***settings, const char *word, stele_error *err)
{
    static const char *const of_scoring[] = {"dilate", "mask_from", "language", NULL};
    g_auto(GStrv) parts = g_strsplit(word + strspn(word, "-"), "=", 2);
    if (!parts[0] || !parts[1] || g_str_equal(parts[0], "method"))
        return stele_fail(err, STELE_ERR_OPTION, "method",
                          "method takes names and then options, as in \"dncnn,drunet "
                          "iterations=100\"; '%s' is out of place",
                          word);
    const char *name = g_strdelimit(parts[0], "-", '_');
    if (g_strv_contains(of_scoring, name))
        return stele_fail(err, STELE_ERR_OPTION, name,
                          "%s changes what is scored, so give it as a flag, for all methods", name);
    stele_options trial;
    stele_options_init(&trial);
    if (stele_options_set(&trial, name, parts[1], err)) return err->status;
    *settings = g_environ_setenv(*settings, name, parts[1], TRUE);
    return STELE_OK;
}

static stele_status add_method(GPtrArray *variants, const char *method, char **words,
                               stele_error *err)
{
    stele_options trial;
    stele_options_init(&trial);
    if (stele_options_set(&trial, "method", method, err)) return err->status;
    g_auto(GStrv) settings = g_environ_setenv(NULL, "method", stele_method_of(&trial)->name, TRUE);
    for (; *words; words++)
        if (take_option(&settings, *words, err)) return err->status;
    add_variant(variants, g_steal_pointer(&settings));
    return STELE_OK;
}

stele_status stele_variants_add(GPtrArray *variants, const char *text, stele_error *err)
{
    g_autofree char *clean = g_strstrip(g_utf8_make_valid(text, -1));
    if (!*clean) return stele_fail(err, STELE_ERR_OPTION, "method", "method is empty");
    /* A space after a comma does not end a list. */
    g_auto(GStrv) words = g_regex_split_simple("(?<![,\\s])\\s+", clean, 0, 0);
    g_auto(GStrv) methods = g_strsplit(words[0], ",", 0);
    for (char **method = methods; *method; method++)
        if (add_method(variants, *method, words + 1, err)) return err->status;
    return STELE_OK;
}

stele_status stele_variants_ablate(GPtrArray *variants, stele_error *err)
{
    bool found = false;
    for (unsigned i = 0, chosen = variants->len; i < chosen; i++) {
        char **settings = ((stele_variant *)variants->pdata[i])->settings;
        const stele_method *method = stele_method_find(settings[0] + strlen("method="));
        if (method->structured || method->recipe) continue;
        found = true;
        for (size_t k = 0; k < G_N_ELEMENTS(ablations); k++)
            add_variant(variants, g_environ_setenv(g_strdupv(settings), ablations[k][0],
                                                   ablations[k][1], TRUE));
    }
    return found ? STELE_OK
                 : stele_fail(err, STELE_ERR_OPTION, "ablations",
                              "ablations needs mesa or mesa-paper among the methods");
}
