#include "server/cli/models/imports.h"

#include <stdio.h>

#include "engine/models/catalogue.h"
#include "engine/models/models.h"
#include "engine/models/unzip.h"
#include "server/cli/models/fetch.h"
#include "server/cli/models/published.h"

enum { MOST_HEAD_BYTES = 1 << 20 };

static const stele_published wheel = {
    "STELE_LPIPS_URL",
    "https://files.pythonhosted.org/packages/9b/13/1df50c7925d9d2746702719f40e864f51ed66f307b20ad32"
    "392f1ad2bb87/lpips-0.1.4-py3-none-any.whl",
    "fd537af5828b69d2e6ffc0a397bd506dbc28ca183543617690844c08e102ec5e", 1};

/* torchvision names a file by the start of its hash, and checks no more than that itself. */
static const stele_published alexnet = {
    "STELE_ALEXNET_URL", "https://download.pytorch.org/models/alexnet-owt-7be5be79.pth", "7be5be79",
    300};

static stele_status import_weights(GBytes *file, const char *origin, stele_error *err)
{
    g_autoptr(GBytes) converted = NULL;
    const char *name = NULL;
    if (stele_catalogue_convert(&converted, &name, file, origin, err))
        return stele_fail(err, STELE_ERR_INPUT, NULL, "cannot import %s: %s", origin, err->detail);
    if (stele_model_installed(name))
        fprintf(stderr, "%s is installed already, and is kept.\n", name);
    return stele_model_install(name, converted, err);
}

static stele_status import_bytes(GBytes *file, const char *path, stele_error *err)
{
    g_autofree char *origin = g_filename_display_basename(path);
    g_autoptr(GBytes) vgg = stele_unzip(file, "weights/v0.1/vgg.pth", MOST_HEAD_BYTES);
    g_autoptr(GBytes) alex = stele_unzip(file, "weights/v0.1/alex.pth", MOST_HEAD_BYTES);
    if (!vgg || !alex) return import_weights(file, origin, err);
    return import_weights(vgg, origin, err) ? err->status : import_weights(alex, origin, err);
}

stele_status stele_import_file(const char *path, stele_error *err)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return stele_fail(err, STELE_ERR_INPUT, NULL, "cannot import %s: there is no such file",
                          path);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GMappedFile) mapping = g_mapped_file_new(path, FALSE, &failure);
    if (!mapping) return stele_fail(err, STELE_ERR_INPUT, NULL, "%s", failure->message);
    g_autoptr(GBytes) file = g_mapped_file_get_bytes(mapping);
    return import_bytes(file, path, err);
}

static stele_status fetch(const stele_published *source, stele_error *err)
{
    g_autoptr(GBytes) file = NULL;
    return stele_published_fetch(&file, source, err) ? err->status
                                                     : import_bytes(file, source->url, err);
}

stele_status stele_fetch_heads(stele_error *err)
{
    bool installed = stele_model_installed("lpips-vgg") && stele_model_installed("lpips-alex");
    return installed ? STELE_OK : fetch(&wheel, err);
}

stele_status stele_fetch_alexnet(stele_error *err)
{
    return stele_model_installed("alexnet") ? STELE_OK : fetch(&alexnet, err);
}
