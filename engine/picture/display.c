#include "engine/picture/display.h"

#include <vips/vips.h>

static bool has_usable_profile(VipsImage *image)
{
    const void *profile = NULL;
    size_t size = 0;
    return vips_image_get_typeof(image, VIPS_META_ICC_NAME) &&
           !vips_image_get_blob(image, VIPS_META_ICC_NAME, &profile, &size) &&
           vips_icc_is_compatible_profile(image, profile, size);
}

static int convert(VipsImage *image, VipsImage **srgb)
{
    if (has_usable_profile(image) &&
        !vips_icc_transform(image, srgb, "srgb", "embedded", TRUE, "depth", 8, NULL))
        return 0;
    return vips_colourspace(image, srgb, VIPS_INTERPRETATION_sRGB, NULL);
}

VipsImage *stele_picture_display(const stele_picture *picture)
{
    g_autoptr(GObject) scope = G_OBJECT(vips_image_new());
    VipsImage **steps = (VipsImage **)vips_object_local_array(VIPS_OBJECT(scope), 2);
    VipsImage *image = picture->image, *shown = NULL;
    if (picture->bands > picture->colours) {
        VipsArrayDouble *white =
            vips_array_double_newv(1, picture->colours == 4 ? 0.0 : picture->full);
        vips_flatten(image, &steps[0], "background", white, "max_alpha", (double)picture->full,
                     NULL);
        vips_area_unref(VIPS_AREA(white));
        image = steps[0];
    }
    if (image && !convert(image, &steps[1])) vips_cast_uchar(steps[1], &shown, NULL);
    return shown;
}
