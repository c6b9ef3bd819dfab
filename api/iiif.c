#include "api/iiif.h"

#include "engine/tiles/view.h"

enum { TILE = 512 };

json_t *stele_iiif_info_json(const char *id, int width, int height)
{
    json_t *factors = json_pack("[i]", 1);
    for (int factor = 1; width > TILE * factor || height > TILE * factor; factor *= 2)
        json_array_append_new(factors, json_integer(2 * (json_int_t)factor));
    return json_pack("{s:s, s:s, s:s, s:s, s:s, s:i, s:i, s:i, s:i, s:[{s:i, s:o}], s:[s, s, s], "
                     "s:[s, s]}",
                     "@context", STELE_IIIF_CONTEXT, "id", id, "type", "ImageService3", "protocol",
                     "http://iiif.io/api/image", "profile", "level2", "width", width, "height",
                     height, "maxWidth", STELE_IIIF_LONGEST_SIDE, "maxArea", STELE_IIIF_MOST_PIXELS,
                     "tiles", "width", TILE, "scaleFactors", factors, "extraQualities", "color",
                     "gray", "bitonal", "extraFeatures", "mirroring", "sizeUpscaling");
}
