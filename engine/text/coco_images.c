#include "engine/text/coco_images.h"

#include <glib.h>
#include <string.h>

static const char *name_of(const json_t *image)
{
    const char *name = json_string_value(json_object_get(image, "file_name"));
    return name ? name : "";
}

static double side_of(const json_t *image, const char *side)
{
    return json_number_value(json_object_get(image, side));
}

/* READ writes 0 where it does not know. */
static bool has_size(const json_t *image)
{
    return side_of(image, "width") > 0 && side_of(image, "height") > 0;
}

static bool same_size(const json_t *image, const stele_coco_picture *picture)
{
    return side_of(image, "width") == picture->width && side_of(image, "height") == picture->height;
}

/* Without folders, case or the differences between one system's accents and another's. */
static char *bare_name(const char *name, bool with_extension)
{
    const char *start = name;
    for (const char *at = name; *at; at++)
        if (*at == '/' || *at == '\\') start = at + 1;
    const char *dot = with_extension ? NULL : strrchr(start, '.');
    g_autofree char *folded = g_utf8_casefold(start, dot ? dot - start : -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFC);
}

/* Of namesakes in different folders, the one of the right size. *rivals counts those as good. */
static const json_t *find_named(int *rivals, const json_t *images,
                                const stele_coco_picture *picture, bool with_extension)
{
    g_autofree char *wanted = bare_name(picture->name ? picture->name : "", with_extension);
    const json_t *best = NULL;
    for (size_t i = 0; *wanted && i < json_array_size(images); i++) {
        const json_t *image = json_array_get(images, i);
        g_autofree char *name = bare_name(name_of(image), with_extension);
        if (strcmp(name, wanted) != 0) continue;
        int gain = best ? same_size(image, picture) - same_size(best, picture) : 1;
        if (gain > 0) best = image;
        if (gain >= 0) *rivals = gain ? 0 : *rivals + 1;
    }
    return best;
}

/* For a picture that was renamed, or sent without a name: its size must leave no doubt. */
static const json_t *find_sized(const json_t *images, const stele_coco_picture *pictures, int count,
                                int which)
{
    const json_t *found = json_array_get(images, 0);
    if (count == 1 && json_array_size(images) == 1) return found;
    int matches = 0;
    for (size_t i = 0; i < json_array_size(images); i++) {
        if (!same_size(json_array_get(images, i), &pictures[which])) continue;
        found = json_array_get(images, i);
        matches++;
    }
    for (int i = 0; matches == 1 && i < count; i++)
        if (i != which && same_size(found, &pictures[i])) return NULL;
    return matches == 1 ? found : NULL;
}

static stele_status check_size(const json_t *image, const stele_coco_picture *picture,
                               const char *input, stele_error *err)
{
    if (!has_size(image) || same_size(image, picture)) return STELE_OK;
    return stele_fail(err, STELE_ERR_INPUT, input,
                      "%s has boxes for another picture: its '%s' is %g x %g pixels, and '%s' is "
                      "%d x %d",
                      input, name_of(image), side_of(image, "width"), side_of(image, "height"),
                      picture->name ? picture->name : "", picture->width, picture->height);
}

stele_status stele_coco_match_images(const json_t **found, const stele_coco_picture *pictures,
                                     int count, const json_t *images, const char *input,
                                     stele_error *err)
{
    bool any_named = false, any = false;
    for (int i = 0; i < count; i++) {
        int rivals = 0;
        found[i] = find_named(&rivals, images, &pictures[i], true);
        if (!found[i]) found[i] = find_named(&rivals, images, &pictures[i], false);
        if (rivals)
            return stele_fail(err, STELE_ERR_INPUT, input, "%s has %d images called '%s'", input,
                              rivals + 1, pictures[i].name);
        any_named |= found[i] != NULL;
    }
    for (int i = 0; i < count; i++) {
        if (!any_named) found[i] = find_sized(images, pictures, count, i);
        if (found[i] && check_size(found[i], &pictures[i], input, err)) return err->status;
        any |= found[i] != NULL;
    }
    if (any) return STELE_OK;
    return stele_fail(err, STELE_ERR_INPUT, input,
                      "%s has boxes for other pictures, such as '%s', and none whose file_name is "
                      "'%s'",
                      input, name_of(json_array_get(images, 0)),
                      count && pictures[0].name ? pictures[0].name : "");
}
