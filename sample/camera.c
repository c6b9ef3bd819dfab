#include "sample/camera.h"

#include <glib.h>

#include "engine/random.h"
#include "sample/noise.h"

enum { SHADOW_STEPS = 24 };

/* The lamp is up and to the left, 30 degrees above the face. */
static const point to_lamp = {-0.88f, -0.475f};
static const float lamp_sine = 0.5f, lamp_cosine = 0.866f;

static const float contrast = 1.25f; /* Cameras steepen the tones. */
static const float grey[3] = {0.97f, 0.925f, 0.845f}, ochre[3] = {1.05f, 0.89f, 0.66f};

static float relief_at(const stele_plane *relief, int x, int y)
{
    return stele_plane_row(relief, CLAMP(y, 0, relief->height - 1))[CLAMP(x, 0, relief->width - 1)];
}

/* Walks towards the lamp, looking for stone that stands in the way. */
static float unshadowed(const stele_plane *relief, int x, int y)
{
    float here = relief_at(relief, x, y), horizon = 0;
    for (int step = 2; step < SHADOW_STEPS; step++) {
        int across = (int)(to_lamp.x * (float)step), down = (int)(to_lamp.y * (float)step);
        float rise = relief_at(relief, x + across, y + down) - here;
        horizon = MAX(horizon, rise / sqrtf((float)(across * across + down * down)));
    }
    float lamp_slope = lamp_sine / lamp_cosine;
    return ramp(horizon, lamp_slope + 0.25f, lamp_slope - 0.05f);
}

static float light_at(const stele_plane *relief, const stele_plane *surroundings, int x, int y)
{
    point slope = {0.5f * (relief_at(relief, x + 1, y) - relief_at(relief, x - 1, y)),
                   0.5f * (relief_at(relief, x, y + 1) - relief_at(relief, x, y - 1))};
    float facing = (lamp_sine - lamp_cosine * (slope.x * to_lamp.x + slope.y * to_lamp.y)) /
                   sqrtf(1 + slope.x * slope.x + slope.y * slope.y);
    float distance = (float)x / (float)relief->width + 0.6f * (float)y / (float)relief->height;
    float lamp = (1.95f - 0.55f * distance) * fmaxf(facing, 0) * unshadowed(relief, x, y);
    float sunk = relief_at(surroundings, x, y) - relief_at(relief, x, y);
    return lamp + 0.2f * (1 - 0.55f * ramp(sunk, 0, 6));
}

static uint8_t to_srgb(float linear)
{
    float encoded = 1.055f * powf(fmaxf(linear, 0.004f), contrast / 2.4f) - 0.055f;
    return (uint8_t)lrintf(255 * fminf(encoded, 1));
}

uint8_t *photograph(const stone *slab)
{
    stele_plane light = must(stele_plane_copy(&slab->tone));
    stele_plane surroundings = must(stele_plane_blur(&slab->relief, 7));
#pragma omp parallel for
    for (int y = 0; y < light.height; y++)
        for (int x = 0; x < light.width; x++)
            stele_plane_row(&light, y)[x] *= light_at(&slab->relief, &surroundings, x, y);

    int width = light.width / FINENESS, height = light.height / FINENESS;
    stele_plane_replace(&light, must(stele_plane_resize(&light, width, height)));
    stele_plane rust = must(stele_plane_resize(&slab->rust, width, height));
    uint8_t *pixels = g_malloc(3 * stele_plane_area(&light));
    stele_random sensor = {1};
    for (size_t i = 0; i < stele_plane_area(&light); i++)
        for (int channel = 0; channel < 3; channel++) {
            float colour = grey[channel] + rust.values[i] * (ochre[channel] - grey[channel]);
            float grain = 0.007f * sqrtf(light.values[i]) * stele_random_normal(&sensor);
            pixels[3 * i + channel] = to_srgb(light.values[i] * colour + grain);
        }
    stele_plane_release(&rust);
    stele_plane_release(&surroundings);
    stele_plane_release(&light);
    return pixels;
}
