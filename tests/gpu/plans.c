/* Without a GPU: cuDNN has a plan, on an H100, for each of VGG's convolutions in both directions.
 */
#include <stdio.h>

#include "kernels/cuda/cudnn_plans.h"

static const char H100[] =
    "{\"deviceVer\":900,\"driverVer\":13000,\"cudaDeviceId\":0,\"deviceName\":\"H100\","
    "\"multiProcessorCount\":132,\"warpSize\":32,\"maxGridSize\":[2147483647,65535,65535],"
    "\"maxBlockSize\":[1024,1024,64],\"regsPerBlock\":65536,\"maxSharedMemoryPerBlock\":49152,"
    "\"maxSharedMemoryPerBlockOptin\":232448,\"reservedSharedMemoryPerBlock\":1024,"
    "\"maxRegistersPerSM\":65536,\"maxCtasPerSM\":32,\"maxThreadsPerBlock\":1024,"
    "\"maxThreadsPerSM\":2048,\"pciDeviceId\":0,\"isTccDriver\":0,\"supportCoopLaunch\":1,"
    "\"smClockRateKHz\":1980000,\"memClockRateKHz\":2619000,\"totalGlobalMem\":85028372480,"
    "\"l2CacheSize\":52428800}";

static const int SIDES[][2] = {{64, 64},   {64, 128},  {128, 64},  {128, 128}, {128, 256},
                               {256, 128}, {256, 256}, {256, 512}, {512, 256}, {512, 512}};

int main(void)
{
    stele_backend backend = {0};
    cudnn_plans *plans = cudnn_plans_open_offline(&backend, H100);
    int built = 0;
    for (size_t i = 0; i < sizeof SIDES / sizeof *SIDES; i++)
        for (stele_type type = STELE_F32; type <= STELE_BF16; type++)
            for (int tiles = 1; !backend.fault && tiles < 1000000; tiles *= 7) {
                stele_filter_shape shape = {SIDES[i][0], SIDES[i][1], type};
                size_t workspace;
                built +=
                    cudnn_plans_find(plans, shape, cudnn_batch(shape, tiles), &workspace) != NULL;
            }
    cudnn_plans_close(plans);
    if (backend.fault) puts(backend.reason);
    printf("%d passed, %d failed\n", built, backend.fault != STELE_FAULT_NONE);
    return backend.fault != STELE_FAULT_NONE;
}
