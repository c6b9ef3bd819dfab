#include "api/iiif_source.h"

#include <glib.h>
#include <string.h>

static bool holds(const json_t *array, const char *text)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (g_strcmp0(json_string_value(json_array_get(array, i)), text) == 0) return true;
    return false;
}

/* Version 2 keeps in its profile what version 3 has at the top. */
static json_t *member(const json_t *info, const char *name)
{
    json_t *found = json_object_get(info, name), *profile = json_object_get(info, "profile");
    for (size_t i = 0; !found && i < json_array_size(profile); i++)
        found = json_object_get(json_array_get(profile, i), name);
    return found;
}

static const char *best_format(const json_t *info)
{
    const json_t *profile = json_object_get(info, "profile");
    const char *level =
        json_string_value(json_is_array(profile) ? json_array_get(profile, 0) : profile);
    const json_t *extra = member(info, "extraFormats"),
                 *formats = extra ? extra : member(info, "formats");
    if (holds(formats, "png") || (level && strstr(level, "level2"))) return "png";
    return holds(formats, "tif") ? "tif" : "jpg";
}

static bool is_capped(const json_t *info, const char *limit, double size)
{
    double most = json_number_value(member(info, limit));
    return most > 0 && most < size;
}

stele_status stele_iiif_source_find(char **url, const json_t *document, const char *input,
                                    stele_error *err)
{
    *url = NULL;
    const char *id_3 = json_string_value(json_object_get(document, "id"));
    const char *id = id_3 ? id_3 : json_string_value(json_object_get(document, "@id"));
    if (!id || g_strcmp0(json_string_value(json_object_get(document, "protocol")),
                         "http://iiif.io/api/image") != 0)
        return STELE_OK;

    double width = json_number_value(member(document, "width")),
           height = json_number_value(member(document, "height"));
    const char *height_limit = member(document, "maxHeight") ? "maxHeight" : "maxWidth";
    if (is_capped(document, "maxWidth", width) || is_capped(document, height_limit, height) ||
        is_capped(document, "maxArea", width * height))
        return stele_fail(err, STELE_ERR_INPUT, input,
                          "%s is %.0f x %.0f, but its IIIF server gives out less; send the master, "
                          "or the URL of a region or a size",
                          input, width, height);
    *url = g_strdup_printf("%s%sfull/%s/0/default.%s", id, g_str_has_suffix(id, "/") ? "" : "/",
                           id_3 ? "max" : "full", best_format(document));
    return STELE_OK;
}
