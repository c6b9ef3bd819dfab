/* Times a network's training step, for tests/peers/training.py to set beside PyTorch's. Given a
 * file of weights and pictures, it instead takes one step from those, and saves FILE.gradients and
 * the bare floats of FILE.output. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "engine/learned/networks/networks.h"
#include "engine/models/checkpoint.h"
#include "tests/core/training.h"

enum { CODE_CHANNELS = 32, WARM_UP = 2 };

typedef struct {
    stele_node *output, *loss;
} ends;

/* The pictures are among the `fixed` parameters. */
static ends build(const char *name, lesson l, stele_parameters *fixed, stele_network_size size,
                  stele_shape shape)
{
    stele_parameters *p = l.parameters;
    stele_node *target = stele_nn_parameter(l.graph, fixed, shape, "target"), *y;
    if (!strcmp(name, "vgg")) {
        y = stele_nn_parameter(l.graph, p, shape, "input");
        return (ends){
            y, stele_perceptual_loss(fixed, (stele_network_size){64, 3}, size.depth, y, target)};
    }
    if (!strcmp(name, "dip")) shape.channels = CODE_CHANNELS;
    stele_node *x = stele_nn_parameter(l.graph, fixed, shape, "input");
    shape.channels = 1;
    stele_node *hole = stele_nn_parameter(l.graph, fixed, shape, "hole");
    if (!strcmp(name, "critic")) {
        y = stele_critic(p, x, hole, size);
        return (ends){y, stele_nn_hinge(y, 1)};
    }
    if (!strcmp(name, "deepfill")) {
        stele_deepfill_nodes made = stele_deepfill(p, x, hole, size);
        return (ends){made.filled, stele_nn_add(stele_nn_mse(made.coarse, target, NULL), 1,
                                                stele_nn_mse(made.refined, target, NULL))};
    }
    y = !strcmp(name, "dip")      ? stele_dip(p, x, size, 4)
        : !strcmp(name, "dncnn")  ? stele_dncnn(p, x, 3, size)
        : !strcmp(name, "drunet") ? stele_drunet(p, x, 3, size)
                                  : stele_esrgan(p, x, 3, size);
    return (ends){y, stele_nn_mse(y, target, NULL)};
}

static double milliseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void time_steps(lesson l, int steps)
{
    double wall = 1e30, cpu = 1e30;
    for (int step = -WARM_UP; step < steps; step++) {
        double began = milliseconds(CLOCK_MONOTONIC), used = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
        lesson_step(l, 1e-4f);
        cpu = MIN(cpu, milliseconds(CLOCK_PROCESS_CPUTIME_ID) - used);
        wall = MIN(wall, milliseconds(CLOCK_MONOTONIC) - began);
    }
    printf("%.3f %.3f\n", wall, cpu);
}

static void save(const char *path, const char *suffix, const void *bytes, size_t size)
{
    char *name = g_strconcat(path, suffix, NULL);
    if (!g_file_set_contents(name, bytes, (gssize)size, NULL)) g_error("cannot write %s", name);
    g_free(name);
}

static void save_step(lesson l, const stele_node *output, const char *path)
{
    GBytes *gradients;
    printf("%.9g\n", lesson_step(l, 0));
    MUST(stele_checkpoint_encode(&gradients, (stele_parameters *[]){l.parameters, NULL},
                                 STELE_LIST_GRADIENTS, NULL, &err));
    save(path, ".gradients", g_bytes_get_data(gradients, NULL), g_bytes_get_size(gradients));
    float *values = node_values(output);
    save(path, ".output", values, node_count(output) * sizeof *values);
    free(values);
    g_bytes_unref(gradients);
}

static stele_checkpoint *load(const char *path)
{
    stele_checkpoint *checkpoint;
    MUST(stele_checkpoint_load(&checkpoint, NULL, path, &err));
    return checkpoint;
}

int main(int argc, char **argv)
{
    if (argc != 9) {
        fprintf(stderr, "usage: %s cpu|cuda fp32|auto NETWORK WIDTH DEPTH IMAGES SIDE STEPS|FILE\n",
                argv[0]);
        return 2;
    }
    int numbers[5];
    for (int i = 0; i < 5; i++)
        numbers[i] = (int)strtol(argv[4 + i], NULL, 10);
    stele_backend *backend = must_open(!strcmp(argv[1], "cuda"));
    stele_type type = !strcmp(argv[2], "fp32") ? STELE_F32 : stele_backend_device(backend)->fastest;
    stele_checkpoint *checkpoint = numbers[4] ? NULL : load(argv[8]);
    stele_array_source source = stele_checkpoint_source(checkpoint);
    lesson l;
    stele_parameters *fixed;
    MUST(stele_parameters_open(&fixed, backend, 1, checkpoint ? &source : NULL, &err));
    MUST(stele_parameters_open(&l.parameters, backend, 2, checkpoint ? &source : NULL, &err));
    MUST(stele_graph_open(&l.graph, backend, type, l.parameters, &err));
    ends network = build(argv[3], l, fixed, (stele_network_size){numbers[0], numbers[1]},
                         (stele_shape){numbers[2], numbers[3], numbers[3], 3});
    stele_node_keep(network.output);
    MUST(stele_graph_finish(l.graph, network.loss, &err));
    if (checkpoint)
        save_step(l, network.output, argv[8]);
    else
        time_steps(l, numbers[4]);
    lesson_close(l);
    stele_parameters_close(fixed);
    stele_checkpoint_close(checkpoint);
    stele_backend_close(backend);
    return 0;
}
