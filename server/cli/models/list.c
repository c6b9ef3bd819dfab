#include "server/cli/models/list.h"

#include <stdio.h>

#include "engine/models/checkpoint.h"
#include "engine/models/models.h"
#include "engine/text/ocr.h"

static stele_status list_model(const char *name, bool is_default, stele_error *err)
{
    if (!stele_model_installed(name)) {
        printf("%s  not installed\n", name);
        return STELE_OK;
    }
    g_autofree char *path = stele_model_path(name);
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
    return status;
}
