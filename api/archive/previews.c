#include "api/archive/previews.h"

#include "api/build.h"
#include "engine/views/previews.h"

char *stele_preview_uri(GBytes *jpeg)
{
    g_autofree char *encoded =
        g_base64_encode(g_bytes_get_data(jpeg, NULL), g_bytes_get_size(jpeg));
    return g_strconcat("data:image/jpeg;base64,", encoded, NULL);
}

static json_t *uri_json(GBytes *jpeg)
{
    g_autofree char *uri = stele_preview_uri(jpeg);
    return json_string(uri);
}

json_t *stele_previews_json(const stele_previews *previews)
{
    json_t *array = json_array();
    for (int i = 0; previews && i < previews->count; i++) {
        stele_box box = previews->views[i].box;
        GBytes *const *jpegs = previews->views[i].jpegs;
        array = append(array, json_pack("{s:[iiii], s:o, s:o, s:o}", "box", box.x, box.y, box.width,
                                        box.height, "before", uri_json(jpegs[STELE_SHOWN_BEFORE]),
                                        "after", uri_json(jpegs[STELE_SHOWN_AFTER]), "marked",
                                        uri_json(jpegs[STELE_SHOWN_MARKED])));
    }
    return array;
}
