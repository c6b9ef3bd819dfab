/* Without a GPU: cuDNN has a plan, on an H100, for each of VGG's convolutions in both directions,
 * and for each kind that training uses. */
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

/* Images, height, width, inputs, outputs, kernel, stride, dilation and margin. */
static const int TRAINED[][9] = {
    {16, 40, 40, 3, 64, 3, 1, 1, 1},    {16, 40, 40, 64, 1, 3, 1, 1, 1},
    {1, 258, 131, 32, 128, 3, 2, 1, 0}, {1, 258, 258, 132, 128, 3, 1, 1, 0},
    {1, 256, 256, 32, 4, 1, 1, 1, 0},   {1, 3, 3, 128, 128, 3, 1, 1, 0},
    {8, 32, 32, 256, 512, 2, 2, 1, 0},  {4, 32, 32, 160, 32, 3, 1, 1, 1},
    {4, 256, 256, 5, 48, 5, 1, 1, 2},   {4, 16, 16, 96, 192, 3, 1, 16, 16},
    {1, 32, 32, 96, 1024, 3, 1, 1, 1},  {1, 64, 64, 96, 1024, 4, 2, 1, 1},
    {8, 2, 2, 256, 256, 5, 2, 1, 2},    {1, 224, 224, 3, 64, 11, 4, 1, 2},
    {2, 23, 17, 17, 70, 4, 3, 2, 5},
};

static int plan(cudnn_plans *plans, stele_dense dense)
{
    size_t workspace;
    return cudnn_plans_find(plans, &dense, &workspace) != NULL;
}

int main(void)
{
    stele_backend backend = {0};
    cudnn_plans *plans = cudnn_plans_open_offline(&backend, H100);
    int built = 0;
    for (stele_type type = STELE_F32; type <= STELE_BF16; type++) {
        for (size_t i = 0; i < sizeof SIDES / sizeof *SIDES; i++)
            for (int tiles = 1; !backend.fault && tiles < 1000000; tiles *= 7) {
                stele_filter_shape shape = {SIDES[i][0], SIDES[i][1], type};
                built += plan(plans, cudnn_tiles(shape, cudnn_batch(shape, tiles)));
            }
        for (size_t i = 0; i < sizeof TRAINED / sizeof *TRAINED; i++)
            for (int goal = 0; !backend.fault && goal <= STELE_FIND_FILTER; goal++) {
                const int *t = TRAINED[i];
                stele_dense dense = {goal, type, t[0], t[1], t[2], t[3],
                                     t[4], t[5], t[6], t[7], t[8]};
                built += plan(plans, cudnn_widened(dense));
            }
    }
    cudnn_plans_close(plans);
    if (backend.fault) puts(backend.reason);
    printf("%d passed, %d failed\n", built, backend.fault != STELE_FAULT_NONE);
    return backend.fault != STELE_FAULT_NONE;
}
