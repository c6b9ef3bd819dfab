#include "engine/models/models.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/models/catalogue.h"

const char *const stele_backbone_names[STELE_BACKBONES] = {"vgg19", "vgg16"};

char *stele_models_folder(void)
{
    const char *chosen = getenv("STELE_MODELS");
    if (chosen && *chosen) return g_canonicalize_filename(chosen, NULL);
    return g_build_filename(g_get_user_cache_dir(), "stele", "models", NULL);
}

char *stele_model_path(const char *name)
{
    g_autofree char *folder = stele_models_folder();
    return g_strdup_printf("%s/%s.safetensors", folder, name);
}

bool stele_model_installed(const char *name)
{
    g_autofree char *path = stele_model_path(name);
    struct stat entry;
    return lstat(path, &entry) == 0;
}

stele_status stele_backbone_choose(const char **name, const char *wanted, stele_error *err)
{
    for (int i = 0; i < STELE_BACKBONES; i++) {
        *name = stele_backbone_names[i];
        if ((!wanted || strcmp(wanted, *name) == 0) && stele_model_installed(*name))
            return STELE_OK;
    }
    *name = NULL;
    if (!wanted)
        return stele_fail(err, STELE_ERR_MODEL, NULL,
                          "no weights are installed: run `stele models fetch`");
    return stele_fail(err, STELE_ERR_MODEL, "backbone",
                      "%s is not installed: run `stele models fetch %s`", wanted, wanted);
}

char *stele_trained_path(const char *name)
{
    g_autofree char *folder = stele_models_folder();
    return g_strdup_printf("%s/trained/%s.safetensors", folder, name);
}

stele_status stele_trained_check(const char *name, stele_error *err)
{
    g_autofree char *path = stele_trained_path(name);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) return STELE_OK;
    return stele_fail(err, STELE_ERR_OPTION, "model",
                      "model %s is not installed; `stele models list` names those that are", name);
}

static stele_status map_file(GMappedFile **out, const char *name, stele_error *err)
{
    g_autofree char *path = stele_model_path(name);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* A pipe must not hang us. */
    if (file < 0) return stele_fail(err, STELE_ERR_MODEL, NULL, "%s", g_strerror(errno));
    *out = g_mapped_file_new_from_fd(file, FALSE, NULL);
    close(file);
    return *out ? STELE_OK : stele_fail(err, STELE_ERR_MODEL, NULL, "it is not a regular file");
}

static const float *take(float **next, const stele_stored_tensor *tensor)
{
    float *values = *next;
    stele_stored_to_floats(values, tensor);
    *next += stele_stored_count(tensor);
    return values;
}

/* A copy, since the file may be unaligned, and may be overwritten while a worker lives. */
static stele_backbone *copy_weights(const stele_features *features)
{
    size_t count = 0;
    const stele_stored_tensor *tensor = features->tensors;
    for (int block = 0; block < STELE_VGG_BLOCKS; block++)
        for (int i = 0; i < 2 * features->depth[block]; i++)
            count += stele_stored_count(tensor++);

    stele_backbone *backbone = calloc(1, sizeof *backbone + count * sizeof(float));
    if (!backbone) return NULL;
    float *next = (float *)(backbone + 1);
    tensor = features->tensors;
    for (int block = 0; block < STELE_VGG_BLOCKS; block++) {
        backbone->weights.depth[block] = features->depth[block];
        for (int i = 0; i < features->depth[block]; i++) {
            stele_conv_weights *conv = &backbone->weights.conv[block][i];
            conv->outputs = tensor->shape[0];
            conv->inputs = tensor->shape[1];
            conv->weight = take(&next, tensor++);
            conv->bias = take(&next, tensor++);
        }
    }
    return backbone;
}

static stele_status read_model(stele_model *model, const char *name, const char *file,
                               const stele_safetensors_header *header, stele_error *err)
{
    stele_features *features = &model->features;
    const char *held = NULL;
    if (stele_catalogue_find(&held, features, header, err)) return err->status;
    if (held && strcmp(held, name) != 0) /* Reports would name the wrong one. */
        return stele_fail(err, STELE_ERR_MODEL, NULL, "it holds %s, so name it %s.safetensors",
                          held, held);
    if (!held && !g_str_has_prefix(name, "vgg"))
        return stele_fail(err, STELE_ERR_MODEL, NULL, "it holds a VGG");

    for (int i = 0; i < features->count; i++)
        features->tensors[i].bytes = file + features->tensors[i].offset;
    if (stele_features_check(model->sha256, features, err)) return err->status;
    const char *recorded = stele_features_recorded_sha256(header);
    if (recorded && strcmp(recorded, model->sha256) != 0)
        return stele_fail(err, STELE_ERR_MODEL, NULL, "it has changed since it was fetched");
    const char *revision = stele_features_recorded_revision(header);
    if (revision && g_str_is_ascii(revision))
        g_strlcpy(model->revision, revision, sizeof model->revision);
    return STELE_OK;
}

stele_status stele_model_open(stele_model *out, const char *name, stele_error *err)
{
    *out = (stele_model){0};
    stele_safetensors_header header = {0};
    stele_status status = map_file(&out->mapping, name, err);
    if (status) goto done;
    const char *file = g_mapped_file_get_contents(out->mapping);
    status = stele_safetensors_parse(&header, file, g_mapped_file_get_length(out->mapping), err);
    if (status) goto done;
    status = read_model(out, name, file, &header, err);
done:
    stele_safetensors_clear(&header);
    if (status != STELE_ERR_MODEL) return status;
    return stele_fail(err, status, NULL, "cannot use %s.safetensors: %s", name, err->detail);
}

void stele_model_close(stele_model *model)
{
    g_clear_pointer(&model->mapping, g_mapped_file_unref);
}

stele_status stele_backbone_open(stele_backbone **out, const char *name, stele_error *err)
{
    stele_model model = {0};
    stele_status status = stele_backbone_choose(&name, name, err);
    if (!status) status = stele_model_open(&model, name, err);
    stele_backbone *backbone = *out = status ? NULL : copy_weights(&model.features);
    stele_model_close(&model);
    if (!backbone) return status ? status : stele_fail_memory(err);
    backbone->name = name;
    memcpy(backbone->sha256, model.sha256, sizeof model.sha256);
    memcpy(backbone->revision, model.revision, sizeof model.revision);
    return STELE_OK;
}

void stele_backbone_close(stele_backbone *backbone)
{
    free(backbone);
}
