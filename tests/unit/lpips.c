/* LPIPS on narrow seeded networks, against the definition worked out densely. */
#include <math.h>

#include "engine/models/safetensors.h"
#include "tests/support/evaluations.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"
#include "tests/support/weights.h"

enum { TAPS = 5, MOST_LAYERS = 13 };

typedef struct {
    int number, outputs, kernel, stride, pad;
    int pool; /* The side of a maximum before it, or 0. */
    bool tap;
} layer;

typedef struct {
    const char *name, *heads, *metric;
    layer layers[MOST_LAYERS + 1];
} design;

#define PLAIN(number, pool, tap) {number, 16, 3, 1, 1, pool, tap}

static const design designs[] = {
    {"vgg16",
     "lpips-vgg",
     "lpips_vgg",
     {PLAIN(0, 0, false), PLAIN(2, 0, true), PLAIN(5, 2, false), PLAIN(7, 0, true),
      PLAIN(10, 2, false), PLAIN(12, 0, false), PLAIN(14, 0, true), PLAIN(17, 2, false),
      PLAIN(19, 0, false), PLAIN(21, 0, true), PLAIN(24, 2, false), PLAIN(26, 0, false),
      PLAIN(28, 0, true)}},
    {"alexnet",
     "lpips-alex",
     "lpips_alex",
     {{0, 16, 11, 4, 2, 0, true},
      {3, 16, 5, 1, 2, 3, true},
      {6, 32, 3, 1, 1, 3, true},
      PLAIN(8, 0, true),
      PLAIN(10, 0, true)}},
};

typedef struct {
    stele_stored_tensor convolutions[2 * MOST_LAYERS], heads[TAPS];
} weights;

typedef struct {
    int width, height, channels;
    float *values;
} map;

static stele_stored_tensor seeded(GRand *random, stele_stored_tensor tensor, double low,
                                  double high)
{
    float *values = keep(g_new(float, stele_stored_count(&tensor)));
    for (size_t i = 0; i < stele_stored_count(&tensor); i++)
        values[i] = (float)g_rand_double_range(random, low, high);
    tensor.bytes = values;
    return tensor;
}

static void install(const char *name, const stele_stored_tensor *tensors, int count)
{
    g_autoptr(GBytes) file = stele_safetensors_encode(tensors, count, NULL);
    scratch_write(keep(g_strdup_printf("models/%s.safetensors", name)),
                  g_bytes_get_data(file, NULL), g_bytes_get_size(file));
}

static weights install_seeded(const design *network, int layers)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    weights made = {0};
    stele_stored_tensor *next = made.convolutions, *head = made.heads;
    int inputs = 3;
    for (const layer *each = network->layers; each->outputs; inputs = each++->outputs, next += 2) {
        double bound = sqrt(6.0 / inputs) / each->kernel;
        next[0] =
            seeded(random,
                   (stele_stored_tensor){
                       .rank = 4, .shape = {each->outputs, inputs, each->kernel, each->kernel}},
                   -bound, bound);
        next[1] =
            seeded(random, (stele_stored_tensor){.rank = 1, .shape = {each->outputs}}, 0, 0.2);
        g_snprintf(next[0].name, sizeof next->name, "features.%d.weight", each->number);
        g_snprintf(next[1].name, sizeof next->name, "features.%d.bias", each->number);
        if (!each->tap) continue;
        *head = seeded(random, (stele_stored_tensor){.rank = 4, .shape = {1, each->outputs, 1, 1}},
                       0, 1);
        g_snprintf(head->name, sizeof head->name, "lin%d.model.1.weight", (int)(head - made.heads));
        head++;
    }
    use_empty_models();
    install(network->name, made.convolutions, MIN(2 * layers, (int)(next - made.convolutions)));
    install(network->heads, made.heads, TAPS);
    return made;
}

static map new_map(int width, int height, int channels)
{
    return (map){width, height, channels, keep(g_new0(float, (size_t)width * height * channels))};
}

static float *at(map of, int x, int y)
{
    return of.values + ((size_t)y * of.width + x) * of.channels;
}

static map scaled_input(const raster *picture)
{
    static const float shift[] = {-0.030F, -0.088F, -0.188F}, scale[] = {0.458F, 0.448F, 0.450F};
    map input = new_map(picture->width, picture->height, 3);
    for (int i = 0; i < 3 * input.width * input.height; i++)
        input.values[i] = ((float)picture->samples[i] / 127.5F - 1 - shift[i % 3]) / scale[i % 3];
    return input;
}

static map pool(map in, int side)
{
    map out = new_map((in.width - side) / 2 + 1, (in.height - side) / 2 + 1, in.channels);
    for (int p = 0; p < out.width * out.height; p++)
        for (int k = 0, x = p % out.width, y = p / out.width; k < side * side; k++)
            for (int c = 0; c < in.channels; c++)
                at(out, x, y)[c] =
                    fmaxf(at(out, x, y)[c], at(in, 2 * x + k % side, 2 * y + k / side)[c]);
    return out;
}

/* It is the measure, not what is measured. */
__attribute__((no_sanitize("address", "undefined"))) static map
convolve(map in, const layer *form, const float *filter, const float *bias)
{
    g_assert(filter && bias);
    int side = form->kernel, span = 2 * form->pad - side, taps = side * side;
    map out = new_map((in.width + span) / form->stride + 1, (in.height + span) / form->stride + 1,
                      form->outputs);
    for (int p = 0; p < out.width * out.height; p++) {
        float *sums = at(out, p, 0);
        for (int k = 0; k < taps; k++) {
            int x = p % out.width * form->stride - form->pad + k % side,
                y = p / out.width * form->stride - form->pad + k / side;
            if (x < 0 || y < 0 || x >= in.width || y >= in.height) continue;
            const float *values = at(in, x, y);
            for (int c = 0; c < in.channels; c++)
                for (int o = 0; o < out.channels; o++)
                    sums[o] += filter[(o * in.channels + c) * taps + k] * values[c];
        }
        for (int o = 0; o < out.channels; o++)
            sums[o] = fmaxf(sums[o] + bias[o], 0);
    }
    return out;
}

static double distance_at(map a, map b, const float *head, int x, int y)
{
    g_assert(head);
    double length_a = 1e-10, length_b = 1e-10, sum = 0;
    for (int c = 0; c < a.channels; c++)
        length_a = hypot(length_a, at(a, x, y)[c]), length_b = hypot(length_b, at(b, x, y)[c]);
    for (int c = 0; c < a.channels; c++)
        sum += head[c] * pow(at(a, x, y)[c] / length_a - at(b, x, y)[c] / length_b, 2);
    return sum;
}

static void add_tap(double *whole, double *masked, map a, map b, const float *head,
                    const raster *picture, stele_box mask)
{
    for (int p = 0; p < a.width * a.height; p++)
        *whole += distance_at(a, b, head, p, 0) / (a.width * a.height);
    for (int p = 0; p < mask.width * mask.height; p++) {
        int column = mask.x + p % mask.width, row = mask.y + p / mask.width;
        double x = CLAMP((column + 0.5) * a.width / picture->width - 0.5, 0, a.width - 1);
        double y = CLAMP((row + 0.5) * a.height / picture->height - 0.5, 0, a.height - 1);
        for (int k = 0; k < 4; k++) {
            int near_x = (int)x + k % 2, near_y = (int)y + k / 2;
            double share = (1 - fabs(near_x - x)) * (1 - fabs(near_y - y));
            if (share > 0)
                *masked +=
                    share * distance_at(a, b, head, near_x, near_y) / (mask.width * mask.height);
        }
    }
}

static const struct {
    int design, width, height;
    stele_box changed, mask;
} trials[] = {
    {0, 37, 301, {3, 140, 9, 5}, {0, 130, 20, 30}},     /* Most of it need not be computed. */
    {0, 2063, 17, {1000, 3, 60, 9}, {1020, 0, 50, 17}}, /* Two strips meet in the damage. */
    {1, 67, 401, {0, 0, 67, 401}, {40, 300, 27, 101}},
    {1, 2063, 35, {1000, 3, 60, 9}, {1020, 0, 50, 17}},
};

START_TEST(lpips_follows_its_definition)
{
    const design *network = &designs[trials[_i].design];
    weights held = install_seeded(network, MOST_LAYERS);
    raster truth = raster_random(trials[_i].width, trials[_i].height, 3, 255, 1),
           picture = disturbed(&truth, trials[_i].changed, 2);
    map maps[] = {scaled_input(&picture), scaled_input(&truth)};
    const stele_stored_tensor *filter = held.convolutions, *head = held.heads;
    double whole = 0, masked = 0;
    for (const layer *each = network->layers; each->outputs; each++, filter += 2) {
        for (int i = 0; i < 2; i++)
            maps[i] = convolve(each->pool ? pool(maps[i], each->pool) : maps[i], each,
                               filter[0].bytes, filter[1].bytes);
        if (each->tap)
            add_tap(&whole, &masked, maps[0], maps[1], head++->bytes, &truth, trials[_i].mask);
    }

    bool exact = _i != 2;
    json_t *metrics = evaluate(&picture, &truth, trials[_i].mask, exact ? "fp32" : "auto");
    double share = exact ? 1e-4 : 1e-2;
    ck_assert_double_eq_tol(report_number(metrics, network->metric), whole, share * whole);
    ck_assert_double_eq_tol(
        report_number(metrics, keep(g_strconcat(network->metric, "_masked", NULL))), masked,
        share * masked);
}
END_TEST

START_TEST(four_blocks_restore_but_give_no_lpips)
{
    install_seeded(&designs[0], 10);
    raster picture = raster_random(32, 32, 3, 255, 1);
    json_t *metrics = evaluate(&picture, &picture, (stele_box){0, 0, 4, 4}, "auto");
    ck_assert_ptr_nonnull(
        strstr(json_string_value(report_at(metrics, "unavailable.lpips_vgg")), "five blocks"));
    ck_assert_int_eq(RUN_STELE("models", "list").status, 0);
}
END_TEST

TESTS(lpips)
{
    tcase_add_loop_test(tests, lpips_follows_its_definition, 0, COUNT(trials));
    tcase_add_test(tests, four_blocks_restore_but_give_no_lpips);
}
