/* CUDA is loaded at run time, so that one build runs with or without it. */
#include "kernels/module.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

/* Stays loaded: CUDA cannot be unloaded safely. */
static const stele_module *load(char reason[STELE_REASON_SIZE])
{
    char program[PATH_MAX] = "", path[PATH_MAX + 32];
    ssize_t length = readlink("/proc/self/exe", program, sizeof program - 1);
    snprintf(path, sizeof path, "%s/libstele-cuda.so", dirname(program));
    if (length < 0 || access(path, R_OK)) {
        snprintf(reason, STELE_REASON_SIZE, "this build has no CUDA module");
        return NULL;
    }
    /* Loading cuBLAS only to learn this would add a tenth to a command's time. */
    if (!dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL)) {
        snprintf(reason, STELE_REASON_SIZE, "NVIDIA's driver does not load: %s", dlerror());
        return NULL;
    }
    /* NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the folder is the program's own. */
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const stele_module *module = library ? dlsym(library, "stele_cuda_module") : NULL;
    if (!module)
        snprintf(reason, STELE_REASON_SIZE, "the CUDA module does not load: %s", dlerror());
    return module;
}

int stele_cuda_count(char reason[STELE_REASON_SIZE])
{
    const stele_module *module = load(reason);
    return module ? module->count(reason) : 0;
}

stele_backend *stele_cuda_open(int index, char reason[STELE_REASON_SIZE])
{
    const stele_module *module = load(reason);
    return module ? module->open(index, reason) : NULL;
}
