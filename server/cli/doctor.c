/* `stele doctor`: tries each thing that a restoration needs, and says how to mend what fails. */
#include <stdio.h>

#include "engine/mesa/selfcheck.h"
#include "engine/text/ocr.h"
#include "kernels/device.h"
#include "server/cli/commands.h"
#include "server/cli/models/list.h"

/* Returns 1, for counting. */
static int fault(const char *cause, const char *remedy)
{
    printf("FAULT: %s\n", cause);
    if (remedy) printf("       %s\n", remedy);
    return 1;
}

static int check_weights(void)
{
    puts("Weights");
    stele_error err = {0};
    return stele_models_list(&err) ? fault(err.detail, NULL) : 0;
}

static int check_backend(stele_backend *backend, stele_backend *cpu, const char *remedy)
{
    const stele_device *device = stele_backend_device(backend);
    printf("%s, %s, %s\n", device->model, device->libraries,
           device->fastest == STELE_BF16 ? "bf16" : "fp32");
    stele_error err = {0};
    if (stele_selfcheck(backend, cpu, &err)) return fault(err.detail, remedy);
    puts("self-check passed");
    return 0;
}

static int check_gpus(stele_backend *cpu)
{
    puts("\nCUDA");
    char reason[STELE_REASON_SIZE] = "";
    int count = stele_cuda_count(reason), faults = 0;
    if (count == 0)
        printf("not in use: %s\nJobs run on the CPU. For a GPU, install NVIDIA's driver, CUDA and "
               "cuDNN, and run `make` again.\n",
               reason);
    for (int index = 0; index < count; index++) {
        const char *remedy = "Check the driver and cuDNN, or use `--device cpu`.";
        stele_backend *gpu = stele_cuda_open(index, reason);
        printf("GPU %d: ", index);
        faults += gpu ? check_backend(gpu, cpu, remedy) : fault(reason, remedy);
        stele_backend_close(gpu);
    }
    return faults;
}

static int check_devices(void)
{
    puts("\nCPU");
    char reason[STELE_REASON_SIZE] = "";
    stele_backend *cpu = stele_cpu_open(reason);
    if (!cpu) return fault(reason, "Reinstall oneDNN (libdnnl-dev), and run `make` again.");
    int faults = check_backend(cpu, cpu, "Use `--precision fp32`.");
    faults += check_gpus(cpu);
    stele_backend_close(cpu);
    return faults;
}

static int check_language(const char *language)
{
    stele_ocr *ocr = NULL;
    stele_error err = {0};
    if (stele_ocr_open(&ocr, language, &err)) {
        char remedy[96];
        snprintf(remedy, sizeof remedy, "Install the packages libtesseract5 and tesseract-ocr-%s.",
                 language);
        return fault(err.detail, remedy);
    }
    stele_ocr_close(ocr);
    printf("%s loads\n", language);
    return 0;
}

static int check_tesseract(void)
{
    puts("\nTesseract");
    int faults = check_language("lat");
    return faults + check_language("grc");
}

static stele_status run(const GArray *, stele_error *err)
{
    int faults = check_weights();
    faults += check_devices();
    faults += check_tesseract();
    if (faults)
        return stele_fail(err, STELE_ERR_MODEL, NULL, "found %d fault%s", faults,
                          faults == 1 ? "" : "s");
    puts("\nNo faults found.");
    return STELE_OK;
}

const stele_command stele_doctor_command = {
    .name = "doctor",
    .summary = "Check what this machine can run",
    .usage = "[--help]",
    .about =
        "Checks the weights, the CPU, each GPU and Tesseract, and says how to mend what fails.\n"
        "Exits with 1 if it finds a fault. Having no GPU is not one.",
    .run = run,
};
