/* `stele models`: fetches and lists the weights. */
#include "server/cli/models.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "engine/models/checkpoint.h"
#include "engine/models/models.h"
#include "server/cli/commands.h"
#include "server/cli/fetch.h"
#include "server/cli/flags.h"

void stele_models_help(void)
{
    puts("Usage: stele models fetch [vgg19 | vgg16]\n"
         "       stele models list\n"
         "\n"
         "fetch  Downloads VGG19's convolutions (80 MB) from Hugging Face. If the hub withholds\n"
         "       them, takes VGG16's (59 MB) and says so. Never replaces a file.\n"
         "list   Checks the installed weights, and prints their revisions and hashes.\n"
         "\n"
         "STELE_MODELS             The folder of weights (default: ~/.cache/stele/models)\n"
         "HF_ENDPOINT              A mirror of https://huggingface.co\n"
         "HF_HUB_DOWNLOAD_TIMEOUT  Seconds before a stalled download fails (default: 30)");
}

static stele_status list_backbone(const char *name, bool is_default, stele_error *err)
{
    if (!stele_backbone_installed(name)) {
        printf("%s  not installed\n", name);
        return STELE_OK;
    }
    char *path = stele_backbone_path(name);
    stele_backbone *backbone = NULL;
    stele_status status = stele_backbone_open(&backbone, name, err);
    if (status) {
        printf("%s  broken: %s\n", name, path);
        stele_fail(err, status, NULL, "%s; remove it, and run `stele models fetch`", err->detail);
    } else {
        printf("%s  %s%s\n", name, path, is_default ? " (the default)" : "");
        printf("       revision %s\n", *backbone->revision ? backbone->revision : "not recorded");
        printf("       sha256   %s\n", backbone->sha256);
    }
    stele_backbone_close(backbone);
    g_free(path);
    return status;
}

static void list_trained(const char *name)
{
    stele_error err;
    stele_checkpoint *model = NULL;
    g_autofree char *path = stele_trained_path(name);
    const char *method = stele_checkpoint_load(&model, NULL, path, &err)
                             ? NULL
                             : stele_checkpoint_metadata(model, "method");
    const char *steps = method ? stele_checkpoint_metadata(model, "steps") : NULL;
    if (steps)
        printf("%s  %s, %s steps: %s\n", name, method, steps, path);
    else
        printf("%s  broken: %s\n", name, path);
    stele_checkpoint_close(model);
}

stele_status stele_models_list(stele_error *err)
{
    const char *best = NULL;
    stele_status status = stele_backbone_choose(&best, NULL, err);
    for (int i = 0; i < STELE_BACKBONES; i++) {
        const char *name = stele_backbone_names[i];
        stele_error failure = {0};
        if (list_backbone(name, name == best, &failure) && !status) {
            *err = failure;
            status = failure.status;
        }
    }
    g_auto(GStrv) trained = stele_trained_names();
    for (char **name = trained; *name; name++)
        list_trained(*name);
    fflush(stdout); /* Before main() prints a failure. */
    return status;
}

static stele_status fetch_best(stele_error *err)
{
    bool withheld = false;
    stele_status status = stele_backbone_fetch("vgg19", &withheld, err);
    if (!withheld) return status;
    fprintf(stderr, "VGG19 is not available: %s.\n", err->detail);
    fputs("Using VGG16 instead. The next fetch will try VGG19 again.\n", stderr);
    return stele_backbone_fetch("vgg16", &withheld, err);
}

static stele_status fetch_named(const char *name, stele_error *err)
{
    bool withheld = false;
    for (int i = 0; i < STELE_BACKBONES; i++)
        if (strcmp(name, stele_backbone_names[i]) == 0)
            return stele_backbone_fetch(name, &withheld, err);
    return stele_fail(err, STELE_ERR_OPTION, NULL, "unknown model '%s'; choose vgg19 or vgg16",
                      name);
}

stele_status stele_models_command(char **words, stele_error *err)
{
    bool fetch = false;
    const char *name = NULL;
    stele_flags flags = {.words = words};
    for (int position = 0; stele_flags_remain(&flags); position++) {
        stele_flag flag;
        if (stele_flags_next(&flags, &flag, err)) return err->status;
        bool plain = !flag.name[0];
        if (plain && position == 0 && strcmp(flag.value, "fetch") == 0)
            fetch = true;
        else if (plain && position == 1 && fetch)
            name = flag.value;
        else if (!plain || position > 0 || strcmp(flag.value, "list") != 0)
            return stele_flag_refuse(&flag, "models", err);
    }

    if (fetch && (name ? fetch_named(name, err) : fetch_best(err))) return err->status;
    return stele_models_list(err);
}
