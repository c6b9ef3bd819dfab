/* `stele models`: fetches, imports and lists the weights. */
#include <stdio.h>

#include "engine/models/models.h"
#include "server/cli/commands.h"
#include "server/cli/models/fetch.h"
#include "server/cli/models/imports.h"
#include "server/cli/models/list.h"

static const char *action;

static const stele_flag_rule rules[] = {
    {"action", .initial = "list", .plain = true, .text = &action},
    {"argument", .plain = true, .repeats = true},
    {0},
};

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
static stele_status import(const GArray *files, stele_error *err)
{
    if (!files->len) return stele_fail(err, STELE_ERR_OPTION, NULL, "import needs a file");
    const stele_flag *file = NULL;
    STELE_EACH_FLAG (file, files)
        if (stele_import_file(file->value, err)) return err->status;
    stele_models_list(err);
    return STELE_OK;
}

static stele_status run(const GArray *arguments, stele_error *err)
{
    if (g_str_equal(action, "import")) return import(arguments, err);
    if (g_str_equal(action, "list") && !arguments->len) return stele_models_list(err);
    if (!g_str_equal(action, "fetch") || arguments->len > 1)
        return stele_fail(err, STELE_ERR_OPTION, NULL,
                          "say fetch [NAME], import FILE... or list; see `stele models --help`");
    return fetch(stele_flags_find(arguments, "argument"), err) ? err->status
                                                               : stele_models_list(err);
}

const stele_command stele_models_command = {
    .name = "models",
    .summary = "Fetch, import and list network weights",
    .usage = "fetch [vgg19 | vgg16 | lpips | alexnet] | import FILE... | list",
    .about =
        "No command replaces a file.\n\n"
        "  fetch    Download VGG19's convolutions (80 MB) from Hugging Face; if the hub withholds\n"
        "           them, VGG16's (59 MB). `lpips` takes all that metric needs: VGG16, its\n"
        "           makers' heads, and AlexNet if that can be had.\n"
        "  import   Install one of those from a .safetensors or .pth file, or from the lpips\n"
        "           package's wheel. No pickle is executed.\n"
        "  list     Check the installed weights, and print their revisions and hashes.\n\n"
        "STELE_MODELS             The folder of weights (default: ~/.cache/stele/models)\n"
        "HF_ENDPOINT              A mirror of https://huggingface.co\n"
        "STELE_LPIPS_URL          A copy of the lpips package's wheel\n"
        "STELE_ALEXNET_URL        A copy of torchvision's AlexNet\n"
        "HF_HUB_DOWNLOAD_TIMEOUT  Seconds before a stalled download fails (default: 30)",
    .rules = rules,
    .run = run,
};
