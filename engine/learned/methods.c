#include "engine/learned/methods.h"

const stele_learned_method *stele_learned_find(int method)
{
    static const stele_learned_method methods[] = {
        {STELE_METHOD_DIP_DENOISE, STELE_DIP, {16, 3}, 250, 0.03F, NULL, false, STELE_LOSS_SQUARES},
        {STELE_METHOD_DIP_INPAINT, STELE_DIP, {16, 3}, 400, 0.03F, NULL, false, STELE_LOSS_SQUARES},
        {STELE_METHOD_DNCNN,
         STELE_DNCNN,
         {32, 9},
         350,
         0.004F,
         stele_dncnn,
         false,
         STELE_LOSS_SQUARES},
        {STELE_METHOD_DRUNET,
         STELE_DRUNET,
         {16, 1},
         400,
         0.002F,
         stele_drunet,
         true,
         STELE_LOSS_DISTANCES},
        {STELE_METHOD_ESRGAN,
         STELE_ESRGAN,
         {16, 1},
         200,
         0.003F,
         stele_esrgan,
         true,
         STELE_LOSS_PERCEPTUAL},
        {STELE_METHOD_DEEPFILL,
         STELE_DEEPFILL,
         {16, 2},
         1400,
         0.0014F,
         NULL,
         false,
         STELE_LOSS_ADVERSARIAL},
    };
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++)
        if (methods[i].method == method) return &methods[i];
    return NULL;
}

const stele_learned_method *stele_learned_in(const stele_options *options)
{
    bool lays_surface =
        options->method == STELE_METHOD_AUTO || options->method == STELE_METHOD_SURFACE;
    return stele_learned_find(lays_surface && options->surface == STELE_SURFACE_DEEPFILL
                                  ? STELE_METHOD_DEEPFILL
                                  : options->method);
}
