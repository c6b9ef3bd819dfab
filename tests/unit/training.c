/* The training library on the CPU, beyond what every back end must pass. */
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "engine/learned/networks/networks.h"
#include "engine/models/checkpoint.h"
#include "engine/nn/selfcheck.h"
#include "tests/core/training.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"

static stele_backend *cpu;

static void open_cpu(void)
{
    cpu = must_open(false);
}

static void close_cpu(void)
{
    stele_backend_close(cpu);
}

static stele_type fastest(void)
{
    return stele_backend_device(cpu)->fastest;
}

typedef enum { DIP, DNCNN, DRUNET, ESRGAN, DEEPFILL, CRITIC, NETWORKS } network;

static stele_node *build(network which, lesson l, stele_shape shape, stele_network_size size)
{
    stele_parameters *p = l.parameters;
    stele_node *x = stele_nn_jitter(stele_nn_input(l.graph, shape), 0.3f);
    shape.channels = 1;
    stele_node *hole = stele_nn_scale(stele_nn_input(l.graph, shape), 0, 0.5f);
    switch (which) {
    case DIP: return stele_dip(p, x, size, 4);
    case DNCNN: return stele_dncnn(p, x, 3, size);
    case DRUNET: return stele_drunet(p, x, 3, size);
    case ESRGAN: return stele_esrgan(p, x, 3, size);
    case DEEPFILL: return stele_deepfill(p, x, hole, size).refined;
    default: return stele_critic(p, x, hole, size);
    }
}

START_TEST(each_network_learns)
{
    lesson l = lesson_open(cpu, fastest(), 1, NULL);
    stele_node *y =
        build(_i, l, (stele_shape){2, 8, 16, 3}, (stele_network_size){8, _i == DNCNN ? 3 : 1});
    stele_node *target = stele_nn_scale(stele_nn_input(l.graph, stele_node_shape(y)), 0, 0.25f);
    MUST(stele_graph_finish(l.graph, stele_nn_mse(y, target, NULL), &err));
    /* With no norms, DRUNet diverges at the others' rate, and rounding decides where it ends. */
    float rate = _i == DRUNET ? 0.001f : 0.01f;
    float first = lesson_step(l, rate), last = first;
    for (int step = 0; step < 25; step++)
        last = lesson_step(l, rate);
    ck_assert_float_lt(last, 0.6f * first);
    lesson_close(l);
}
END_TEST

/* ESRGAN has 16,697,987 in 23 groups, and DRUNet 32,640,960 at width 64 with a fourth input. */
START_TEST(networks_have_the_published_number_of_weights)
{
    static const struct {
        network which;
        stele_network_size size;
        size_t count;
    } rows[] = {
        {DNCNN, {64, 17}, 28 * 64 + 15 * (9 * 64 * 64 + 4 * 64) + 9 * 64 * 3 + 3},
        {DRUNET, {8, 4}, (32640960 - 7 * 9 * 64) / 64 + 6 * 9 * 8},
        {ESRGAN, {64, 1}, 16697987 - 22 * 719424},
    };
    lesson l = lesson_open(cpu, STELE_F32, 1, NULL);
    build(rows[_i].which, l, (stele_shape){1, 8, 8, 3}, rows[_i].size);
    stele_array *list = lesson_list(l, STELE_LIST_STATE);
    size_t count = 0;
    for (const stele_array *array = list; array->values; array++)
        if (!g_str_has_prefix(array->name, "adam.")) count += stele_array_count(array);
    ck_assert_uint_eq(count, rows[_i].count);
    free(list);
    lesson_close(l);
}
END_TEST

static stele_array *trained_with(int threads, stele_type type)
{
    omp_set_num_threads(threads);
    stele_backend *backend = must_open(false);
    lesson l = lesson_open(backend, type, 1, NULL);
    stele_node *y = build(DIP, l, (stele_shape){1, 37, 50, 3}, (stele_network_size){32, 1});
    stele_node *loss = stele_nn_add(stele_nn_mean(y), 1, stele_trial_loss(l.graph, l.parameters));
    MUST(stele_graph_finish(l.graph, loss, &err));
    lesson_step(l, 0.01f);
    stele_array *state = lesson_list(l, STELE_LIST_STATE);
    lesson_close(l);
    stele_backend_close(backend);
    return state;
}

static void expect_the_same_for_any_threads(stele_type type)
{
    stele_array *one = trained_with(1, type), *three = trained_with(3, type);
    ck_assert_uint_eq(lists_differ(one, three), 0);
    free(one), free(three);
}

START_TEST(threads_change_nothing)
{
    expect_the_same_for_any_threads(_i ? fastest() : STELE_F32);
}
END_TEST

START_TEST(a_cpu_without_avx512_convolves_alike)
{
    setenv("ONEDNN_MAX_CPU_ISA", "AVX2", true);
    stele_backend *backend = must_open(false);
    for (int seed = 0; seed < 16; seed++) {
        verdict result = check_dense(backend, seed);
        ck_assert_msg(result.passed, "%s", result.figures);
    }
    stele_backend_close(backend);
    expect_the_same_for_any_threads(STELE_F32);
}
END_TEST

static lesson trial(const stele_array_source *source)
{
    lesson l;
    MUST(stele_parameters_open(&l.parameters, cpu, 1, source, &err));
    MUST(stele_graph_open(&l.graph, cpu, fastest(), l.parameters, &err));
    MUST(stele_graph_finish(l.graph, stele_trial_loss(l.graph, l.parameters), &err));
    return l;
}

static stele_checkpoint *checkpoint_of(lesson l)
{
    GBytes *file;
    stele_checkpoint *checkpoint;
    json_t *metadata = json_pack("{s:s}", "method", "trial");
    MUST(stele_checkpoint_encode(&file, (stele_parameters *[]){l.parameters, NULL},
                                 STELE_LIST_STATE, metadata, &err));
    static int count; /* An earlier one may still be mapped. */
    const char *path = scratch_write(keep(g_strdup_printf("%d.safetensors", count++)),
                                     g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    MUST(stele_checkpoint_load(&checkpoint, NULL, path, &err));
    json_decref(metadata);
    g_bytes_unref(file);
    return checkpoint;
}

START_TEST(a_checkpoint_resumes_exactly)
{
    lesson first = trial(NULL);
    lesson_step(first, 0.01f);
    stele_checkpoint *checkpoint = checkpoint_of(first);
    ck_assert_str_eq(stele_checkpoint_metadata(checkpoint, "method"), "trial");
    stele_array_source source = stele_checkpoint_source(checkpoint);
    lesson second = trial(&source);
    ck_assert_int_eq(stele_parameters_steps(second.parameters), 1);
    for (int step = 0; step < 3; step++)
        ck_assert_float_eq(lesson_step(first, 0.01f), lesson_step(second, 0.01f));
    lesson_close(first), lesson_close(second);
    stele_checkpoint_close(checkpoint);
}
END_TEST

START_TEST(weights_of_another_network_are_refused)
{
    lesson saved = trial(NULL), l;
    stele_checkpoint *checkpoint = checkpoint_of(saved);
    stele_array_source source = stele_checkpoint_source(checkpoint);
    MUST(stele_parameters_open(&l.parameters, cpu, 1, &source, &err));
    MUST(stele_graph_open(&l.graph, cpu, STELE_F32, NULL, &err));
    stele_node *x = stele_nn_input(l.graph, (stele_shape){1, 4, 4, 3});
    stele_nn_mean(stele_nn_conv(l.parameters, x, (stele_conv){.outputs = 7}, _i ? "down" : "side"));
    stele_error failure;
    ck_assert_int_eq(stele_graph_finish(l.graph, NULL, &failure), STELE_ERR_MODEL);
    ck_assert_ptr_nonnull(strstr(failure.detail, _i ? "shape of down.weight" : "no side.weight"));
    lesson_close(l), lesson_close(saved);
    stele_checkpoint_close(checkpoint);
}
END_TEST

START_TEST(unfit_sizes_fail_cleanly)
{
    static const struct {
        network which;
        stele_shape shape;
        stele_status status;
    } rows[] = {
        {DRUNET, {1, 12, 8, 3}, STELE_ERR_INPUT},
        {DRUNET, {1, 4, 4, 3}, STELE_ERR_INPUT},
        {DEEPFILL, {1, 12, 12, 3}, STELE_ERR_INPUT},
        {DIP, {1, 0, 8, 3}, STELE_ERR_INPUT},
        {DIP, {4, 100000, 100000, 3}, STELE_ERR_LIMIT},
        {DEEPFILL, {4, 100000, 100000, 3}, STELE_ERR_LIMIT},
        {CRITIC, {4, 100000, 100000, 3}, STELE_ERR_LIMIT},
        {DIP, {1, 1, 1, 3}, STELE_OK},
    };
    lesson l = lesson_open(cpu, STELE_F32, 1, NULL);
    stele_node *y = build(rows[_i].which, l, rows[_i].shape, (stele_network_size){4, 2});
    stele_error failure;
    ck_assert_int_eq(stele_graph_finish(l.graph, stele_nn_mean(y), &failure), rows[_i].status);
    if (!rows[_i].status) ck_assert(isfinite(lesson_step(l, 0.01f)));
    lesson_close(l);
}
END_TEST

START_TEST(divergence_is_an_error_and_is_not_saved)
{
    lesson l = lesson_open(cpu, fastest(), 1, NULL);
    stele_node *y = build(DRUNET, l, (stele_shape){1, 8, 8, 3}, (stele_network_size){4, 1});
    MUST(stele_graph_finish(l.graph, stele_nn_mean(y), &err));
    stele_error failure = {0};
    float loss;
    for (int step = 0; step < 5 && !failure.status; step++)
        stele_graph_train(l.graph, STELE_ADAM(1e6f), &loss, &failure);
    ck_assert_ptr_nonnull(strstr(failure.detail, "diverged"));
    GBytes *file;
    ck_assert_int_eq(stele_checkpoint_encode(&file, (stele_parameters *[]){l.parameters, NULL},
                                             STELE_LIST_STATE, NULL, &failure),
                     STELE_ERR_MODEL);
    lesson_close(l);
}
END_TEST

/* Taught a steady stream, a frozen batch norm undoes that stream's mean and deviation. */
START_TEST(frozen_parameters_use_running_statistics_and_pass_gradients_on)
{
    stele_shape shape = {1, 32, 32, 2};
    lesson taught = lesson_open(cpu, STELE_F32, 1, NULL), l = lesson_open(cpu, STELE_F32, 2, NULL);
    stele_node *x = stele_nn_jitter(stele_nn_scale(stele_nn_input(taught.graph, shape), 0, 5), 2);
    x = stele_nn_batch_norm(taught.parameters, x, STELE_LINEAR, "norm");
    MUST(stele_graph_finish(taught.graph, stele_nn_mean(x), &err));
    for (int step = 0; step < 80; step++)
        lesson_step(taught, 0);
    stele_array *before = lesson_list(taught, STELE_LIST_STATE);

    x = stele_nn_parameter(l.graph, l.parameters, (stele_shape){1, 1, 1, 2}, "x");
    stele_node *y = stele_nn_batch_norm(taught.parameters, x, STELE_LINEAR, "norm");
    MUST(stele_graph_finish(l.graph, stele_nn_mse(y, stele_nn_scale(x, 0, 1), NULL), &err));
    for (int step = 0; step < 200; step++)
        lesson_step(l, 0.2f);
    float *found = node_values(x);
    ck_assert_float_eq_tol(found[0], 5 + 2, 0.1f);
    stele_array *after = lesson_list(taught, STELE_LIST_STATE);
    ck_assert_uint_eq(lists_differ(before, after), 0);
    free(found), free(before), free(after);
    lesson_close(l), lesson_close(taught);
}
END_TEST

START_TEST(a_perceptual_loss_draws_a_picture_towards_its_target)
{
    stele_shape shape = {1, 6, 6, 3};
    lesson l = lesson_open(cpu, fastest(), 1, NULL);
    stele_parameters *vgg;
    MUST(stele_parameters_open(&vgg, cpu, 1, NULL, &err));
    stele_node *made = stele_nn_parameter(l.graph, l.parameters, shape, "made");
    stele_node *loss = stele_perceptual_loss(vgg, (stele_network_size){64, 3}, 2, made,
                                             stele_nn_input(l.graph, shape));
    MUST(stele_graph_finish(l.graph, loss, &err));
    float first = lesson_step(l, 0.1f), last = first;
    for (int step = 0; step < 12; step++)
        last = lesson_step(l, 0.1f);
    ck_assert_float_lt(last, 0.4f * first);
    lesson_close(l);
    stele_parameters_close(vgg);
}
END_TEST

TESTS(training)
{
    tcase_add_checked_fixture(tests, open_cpu, close_cpu);
    tcase_add_loop_test(tests, each_network_learns, 0, NETWORKS);
    tcase_add_loop_test(tests, networks_have_the_published_number_of_weights, 0, 3);
    tcase_add_loop_test(tests, threads_change_nothing, 0, 2);
    tcase_add_test(tests, a_checkpoint_resumes_exactly);
    tcase_add_loop_test(tests, weights_of_another_network_are_refused, 0, 2);
    tcase_add_loop_test(tests, unfit_sizes_fail_cleanly, 0, 8);
    tcase_add_test(tests, divergence_is_an_error_and_is_not_saved);
    tcase_add_test(tests, frozen_parameters_use_running_statistics_and_pass_gradients_on);
    tcase_add_test(tests, a_perceptual_loss_draws_a_picture_towards_its_target);
}

/* oneDNN reads its limit once, so this cannot follow the fixture. */
TESTS(training_avx2)
{
    tcase_add_test(tests, a_cpu_without_avx512_convolves_alike);
}
