/* `stele models`: fetches, imports and lists the weights. */
#include "server/cli/models.h"

#include <glib.h>
#include <stdio.h>

#include "engine/models/checkpoint.h"
#include "engine/models/models.h"
#include "engine/text/ocr.h"
#include "server/cli/commands.h"
#include "server/cli/fetch.h"
#include "server/cli/flags.h"
#include "server/cli/imports.h"

void stele_models_help(void)
{
    puts("Usage: stele models fetch [vgg19 | vgg16 | lpips | alexnet]\n"
         "       stele models import FILE...\n"
         "       stele models list\n"
         "\n"
         "fetch   Downloads VGG19's convolutions (80 MB) from Hugging Face. If the hub withholds\n"
         "        them, takes VGG16's (59 MB) and says so. `lpips` takes all that metric needs:\n"
         "        VGG16, its makers' heads, and AlexNet if that can be had.\n"
         "import  Installs one of those from a .safetensors or .pth file, or from the lpips\n"
         "        package's wheel. No pickle is executed.\n"
         "list    Checks the installed weights, and prints their revisions and hashes.\n"
         "\n"
         "No command replaces a file.\n"
         "\n"
         "STELE_MODELS             The folder of weights (default: ~/.cache/stele/models)\n"
         "HF_ENDPOINT              A mirror of https://huggingface.co\n"
         "STELE_LPIPS_URL          A copy of the lpips package's wheel\n"
         "STELE_ALEXNET_URL        A copy of torchvision's AlexNet\n"
         "HF_HUB_DOWNLOAD_TIMEOUT  Seconds before a stalled download fails (default: 30)");
}

static stele_status list_model(const char *name, bool is_default, stele_error *err)
{
    if (!stele_model_installed(name)) {
        printf("%s  not installed\n", name);
        return STELE_OK;
    }
    char *path = stele_model_path(name);
    stele_model model;
    stele_status status = stele_model_open(&model, name, err);
    if (status) {
        printf("%s  broken: %s\n", name, path);
        stele_fail(err, status, NULL, "%s; remove it, and run `stele models fetch`", err->detail);
    } else {
        printf("%s  %s%s\n", name, path, is_default ? " (the default)" : "");
        printf("       revision %s\n", *model.revision ? model.revision : "not recorded");
        printf("       sha256   %s\n", model.sha256);
    }
    stele_model_close(&model);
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

static void list_reader(const char *name)
{
    stele_error err;
    stele_ocr *ocr = NULL;
    g_autofree char *path = stele_ocr_trained_path(name);
    printf("%s  %s: %s\n", name, stele_ocr_open(&ocr, name, &err) ? "broken" : "ocr", path);
    stele_ocr_close(ocr);
}

stele_status stele_models_list(stele_error *err)
{
    static const char *const for_lpips[] = {"alexnet", "lpips-vgg", "lpips-alex"};
    const char *best = NULL;
    stele_status status = stele_backbone_choose(&best, NULL, err);
    for (size_t i = 0; i < STELE_BACKBONES + G_N_ELEMENTS(for_lpips); i++) {
        const char *name =
            i < STELE_BACKBONES ? stele_backbone_names[i] : for_lpips[i - STELE_BACKBONES];
        stele_error failure = {0};
        if (list_model(name, name == best, &failure) && !status) {
            *err = failure;
            status = failure.status;
        }
    }
    g_auto(GStrv) trained = stele_trained_names(stele_trained_path);
    for (char **name = trained; *name; name++)
        list_trained(*name);
    g_auto(GStrv) readers = stele_trained_names(stele_ocr_trained_path);
    for (char **name = readers; *name; name++)
        list_reader(*name);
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

static stele_status fetch_lpips(stele_error *err)
{
    bool withheld = false;
    if (stele_backbone_fetch("vgg16", &withheld, err) || stele_fetch_heads(err)) return err->status;
    if (stele_fetch_alexnet(err))
        fprintf(stderr, "AlexNet is not available, so lpips_alex will be null: %s.\n", err->detail);
    return STELE_OK;
}

static stele_status fetch(const char *name, stele_error *err)
{
    bool withheld = false;
    if (!name) return fetch_best(err);
    if (g_str_equal(name, "lpips")) return fetch_lpips(err);
    if (g_str_equal(name, "alexnet")) return stele_fetch_alexnet(err);
    for (int i = 0; i < STELE_BACKBONES; i++)
        if (g_str_equal(name, stele_backbone_names[i]))
            return stele_backbone_fetch(name, &withheld, err);
    return stele_fail(err, STELE_ERR_OPTION, NULL,
                      "unknown model '%s'; choose vgg19, vgg16, lpips or alexnet", name);
}

/* It has done its work even if a backbone is still to come. */
static stele_status import(char *const *paths, stele_error *err)
{
    if (!*paths) return stele_fail(err, STELE_ERR_OPTION, NULL, "import needs a file");
    for (; *paths; paths++)
        if (stele_import_file(*paths, err)) return err->status;
    stele_models_list(err);
    return STELE_OK;
}

stele_status stele_models_command(char **words, stele_error *err)
{
    enum { LIST, FETCH, IMPORT, ACTIONS };
    static const char *const actions[ACTIONS] = {"list", "fetch", "import"};
    static const unsigned most_arguments[ACTIONS] = {0, 1, UINT_MAX};
    int action = LIST;
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    stele_flags flags = {.words = words};
    for (bool first = true; stele_flags_remain(&flags); first = false) {
        stele_flag flag;
        if (stele_flags_next(&flags, &flag, err)) return err->status;
        while (first && action < ACTIONS && !g_str_equal(flag.value, actions[action]))
            action++;
        if (*flag.name || action == ACTIONS || (!first && arguments->len == most_arguments[action]))
            return stele_flag_refuse(&flag, "models", err);
        if (!first) g_ptr_array_add(arguments, (char *)flag.value);
    }
    g_ptr_array_add(arguments, NULL);

    if (action == IMPORT) return import((char **)arguments->pdata, err);
    if (action == FETCH && fetch(arguments->pdata[0], err)) return err->status;
    return stele_models_list(err);
}
