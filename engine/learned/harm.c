#include "engine/learned/harm.h"

#include "engine/image/boxes.h"

static float between(stele_random *random, float least, float most)
{
    return least + (most - least) * stele_random_uniform(random);
}

/* Both are the track of a disc that wanders and swells. All in letter heights. */
static const struct {
    float radius[2], length[2], turning;
} tracks[] = {
    [STELE_HARM_SCRATCH] = {{0.03F, 0.14F}, {1, 3}, 0.3F},
    [STELE_HARM_NOISE] = {{0.3F, 0.6F}, {0.2F, 1}, 1.5F},
};

void stele_harm_outline(stele_plane *mask, stele_harm harm, float x, float y, float letter,
                        stele_random *random)
{
    float radius = between(random, tracks[harm].radius[0], tracks[harm].radius[1]),
          step = radius / 3;
    float heading = between(random, 0, 2 * (float)M_PI);
    for (int way = 0; way < 2; way++) {
        float at_x = x, at_y = y, angle = heading + way * (float)M_PI, swell = 0;
        int steps = (int)(between(random, tracks[harm].length[0], tracks[harm].length[1]) / step);
        for (int i = 0; i <= steps; i++) {
            stele_plane_set_disc(mask, at_x, at_y, fmaxf(letter * radius * expf(swell), 0.75F));
            angle += tracks[harm].turning * sqrtf(step) * stele_random_normal(random);
            swell = 0.9F * swell + 0.08F * stele_random_normal(random);
            at_x += letter * step * cosf(angle);
            at_y += letter * step * sinf(angle);
        }
    }
}

/* Noise with a root mean square of 1, in grains of about sigma. */
static stele_plane grain(const stele_plane *like, float sigma, stele_random *random)
{
    stele_plane noise = stele_plane_new(like->width, like->height);
    size_t area = noise.values ? stele_plane_area(&noise) : 0;
    for (size_t i = 0; i < area; i++) {
        float first = stele_random_uniform(random);
        noise.values[i] = first - stele_random_uniform(random);
    }
    stele_plane_replace(&noise, stele_plane_blur(&noise, sigma));
    double sum = 1e-12;
    for (size_t i = 0; noise.values && i < area; i++)
        sum += noise.values[i] * noise.values[i];
    float gain = (float)sqrt((double)area / sum);
    for (size_t i = 0; noise.values && i < area; i++)
        noise.values[i] *= gain;
    return noise;
}

bool stele_harm_inflict(stele_plane colour[3], const stele_plane *mask, stele_harm harm,
                        float letter, float contrast, stele_random *random)
{
    bool worn = harm == STELE_HARM_NOISE;
    float kept = worn ? between(random, 0.3F, 0.8F) : 0,
          shade = worn ? 0 : between(random, -2.5F, 1.5F);
    float fine_strength = between(random, 0.1F, 0.9F),
          coarse_strength = between(random, 0.1F, 0.8F);
    stele_plane fine = grain(mask, letter * between(random, 0.008F, 0.02F), random);
    stele_plane coarse = grain(mask, letter * between(random, 0.02F, 0.06F), random);
    bool ok = fine.values && coarse.values;
    for (size_t i = 0; ok && i < stele_plane_area(mask); i++) {
        float added = contrast *
                      (shade + fine_strength * fine.values[i] + coarse_strength * coarse.values[i]);
        for (int c = 0; c < 3; c++)
            colour[c].values[i] += mask->values[i] * (added - (1 - kept) * colour[c].values[i]);
    }
    stele_plane_release(&fine);
    stele_plane_release(&coarse);
    return ok;
}
