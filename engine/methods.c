#include "engine/methods.h"

#include <string.h>

#define TEXTURE_STATEMENT                                                                          \
    "The pixels under the mask are synthesised texture. They are no evidence for any letter or "   \
    "stroke, even where they look like one."
#define LEARNED_STATEMENT                                                                          \
    "The pixels under the mask are a trained network's guess. It can invent strokes and whole "    \
    "letters, and they are no evidence for the text."
#define LEARNED(...) .statement = LEARNED_STATEMENT, .recipe = (&(const stele_recipe){__VA_ARGS__})

const stele_method stele_method_table[] = {
    {"auto", .structured = true, .writes = true, .iterations = 3,
     .layer_weights = {STELE_WEIGHTS_GIVEN, {1, 1, 1, 0, 0}},
     .statement = "The pixels under the mask are made up, and are no evidence for the text. "
                  "Strokes are mended from this hand's other letters, whole letters are copied in "
                  "only where the reading gives them, and blank surface there is no vacat."},
    {"mesa", .iterations = 100, .layer_weights.rule = STELE_WEIGHTS_LETTERS,
     .statement = TEXTURE_STATEMENT},
    {"mesa-paper", .as_published = true, .iterations = 5000,
     .layer_weights.rule = STELE_WEIGHTS_LETTERS, .statement = TEXTURE_STATEMENT},
    {"surface", .structured = true, .iterations = 3,
     .layer_weights = {STELE_WEIGHTS_GIVEN, {1, 1, 1, 0, 0}},
     .statement = "The pixels under the mask are made-up blank surface. They are no evidence that "
                  "nothing was written there."},

    {"dip-denoise", .iterations = 250,
     LEARNED(STELE_TRAINS_PRIOR, .denoises = true, .small = {16, 3}, .rate = 0.03F)},
    {"dip-inpaint", .iterations = 400,
     LEARNED(STELE_TRAINS_PRIOR, .small = {16, 3}, .rate = 0.03F)},
    {"dncnn", .iterations = 350,
     LEARNED(STELE_TRAINS_PAIRS, .network = stele_dncnn, .loss = STELE_LOSS_SQUARES,
             .published = {64, 17}, .small = {32, 9}, .rate = 0.004F)},
    {"drunet", .iterations = 400,
     LEARNED(STELE_TRAINS_PAIRS, .network = stele_drunet, .gives_change = true,
             .loss = STELE_LOSS_DISTANCES, .published = {64, 4}, .small = {16, 1}, .rate = 0.002F)},
    {"esrgan", .iterations = 200,
     LEARNED(STELE_TRAINS_PAIRS, .network = stele_esrgan, .gives_change = true,
             .loss = STELE_LOSS_PERCEPTUAL, .published = {64, 23}, .small = {16, 1},
             .rate = 0.003F)},
    {"deepfill", .iterations = 1400,
     LEARNED(STELE_TRAINS_GAN, .loss = STELE_LOSS_PERCEPTUAL, .published = {48, 4},
             .small = {16, 2}, .rate = 0.0014F)},
    {0},
};

const stele_method *stele_method_find(const char *name)
{
    for (const stele_method *method = stele_method_table; method->name; method++)
        if (strcmp(method->name, name) == 0) return method;
    return NULL;
}

const stele_method *stele_learned_in(const stele_options *options)
{
    const stele_method *method = stele_method_of(options);
    if (method->structured && options->surface == STELE_SURFACE_DEEPFILL)
        return stele_method_find("deepfill");
    return method->recipe ? method : NULL;
}

bool stele_method_has_model(const stele_method *method)
{
    return method && method->recipe && method->recipe->training != STELE_TRAINS_PRIOR;
}
