#include "server/cli/models/list.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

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

/* In order of name. `path_of` says where one of that kind would be. */
static void list_each(char *(*path_of)(const char *name), void (*list)(const char *name))
{
    g_autofree char *any = path_of(""), *folder = g_path_get_dirname(any),
                    *suffix = g_path_get_basename(any);
    struct dirent **files = NULL;
    int count = scandir(folder, &files, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        char *name = files[i]->d_name;
        if (g_str_has_suffix(name, suffix)) {
            name[strlen(name) - strlen(suffix)] = '\0';
            list(name);
        }
        free(files[i]);
    }
    free(files);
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
    list_each(stele_trained_path, list_trained);
    list_each(stele_ocr_trained_path, list_reader);
    return status;
}
