#include "engine/image/save.h"

#include <errno.h>

#include "engine/image/library.h"
#include "engine/options.h"

static const char *const records[] = {VIPS_META_EXIF_NAME, VIPS_META_IPTC_NAME, VIPS_META_XMP_NAME,
                                      VIPS_META_PHOTOSHOP_NAME, VIPS_META_IMAGEDESCRIPTION};

stele_status stele_save_choose(int *format, const stele_picture *picture, stele_error *err)
{
    if (*format == STELE_UNSET)
        *format = picture->format->kind == STELE_TIFF ? STELE_FORMAT_TIFF : STELE_FORMAT_PNG;
    if (*format == STELE_FORMAT_PNG && picture->format->kind == STELE_PNG) return STELE_OK;

    const void *profile = NULL;
    size_t size = 0;
    if (vips_image_get_typeof(picture->image, VIPS_META_ICC_NAME))
        vips_image_get_blob(picture->image, VIPS_META_ICC_NAME, &profile, &size);
    if (profile && !vips_icc_is_compatible_profile(picture->image, profile, size))
        return stele_fail(err, STELE_ERR_UNSUPPORTED, picture->input,
                          "%s has a colour profile that is broken, or is not for %s pictures; "
                          "remove or replace it",
                          picture->label, picture->colours == 1 ? "grey" : "RGB");
    if (!profile && !stele_chunks_mean_srgb(&picture->chunks))
        return stele_fail(err, STELE_ERR_UNSUPPORTED, "format",
                          "format tiff cannot hold the gamma or primaries of %s; use png",
                          picture->label);
    return STELE_OK;
}

bool stele_save_drops_records(const stele_picture *picture)
{
    for (size_t i = 0; i < G_N_ELEMENTS(records); i++)
        if (vips_image_get_typeof(picture->image, records[i])) return true;
    g_auto(GStrv) fields = vips_image_get_fields(picture->image);
    for (char **field = fields; *field; field++)
        if (g_str_has_prefix(*field, "png-comment-")) return true;
    return vips_image_get_n_pages(picture->image) > 1;
}

stele_status stele_save_tiff(const stele_staged *file, VipsImage *image, const stele_watch *watch,
                             stele_error *err)
{
    /* They describe the photograph, and would pass the restoration off as it. */
    for (size_t i = 0; i < G_N_ELEMENTS(records); i++)
        vips_image_remove(image, records[i]);
    VipsTarget *target = vips_target_new_to_descriptor(file->fd);
    if (!target) return stele_staged_fail(file, errno, err);

    stele_vips_watch watching = {.watch = watch, .stage = "writing"};
    stele_vips_follow(image, &watching);
    gboolean big = VIPS_IMAGE_SIZEOF_IMAGE(image) > G_MAXUINT32 - (64 << 20);
    int failed = vips_tiffsave_target(image, target, "bigtiff", big, NULL);
    stele_vips_unfollow(image, &watching);
    g_object_unref(target);
    if (watching.cancelled) return stele_fail(err, STELE_ERR_CANCELLED, NULL, "cancelled");
    if (!failed) return STELE_OK;
    g_autofree char *cause = stele_vips_cause();
    return stele_fail(err, STELE_ERR_IO, file->role, "%s cannot be written: %s", file->role, cause);
}
