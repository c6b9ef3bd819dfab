#include "api/holdings.h"

#include <string.h>

#include "api/values.h"

static const char *id_of(const json_t *row)
{
    return json_string_value(json_object_get(row, "id"));
}

static json_t *created_json(const json_t *row)
{
    return stele_time_json(json_integer_value(json_object_get(row, "created")));
}

json_t *stele_upload_json(const json_t *row)
{
    const char *id = id_of(row);
    return json_pack("{s:s, s:O?, s:O, s:o, s:{s:s+, s:s++, s:s++}}", "id", id, "name",
                     json_object_get(row, "name"), "size", json_object_get(row, "size"), "created",
                     created_json(row), "links", "self", "/v1/uploads/", id, "content",
                     "/v1/uploads/", id, "/content", "iiif", "/iiif/", id, "/info.json");
}

json_t *stele_collection_json(const json_t *row)
{
    const json_t *files = json_object_get(row, "files");
    json_t *exemplars = json_array(), *letters = NULL;
    for (size_t i = 0; i < json_array_size(files); i++) {
        const json_t *stored = json_array_get(files, i);
        json_t *file =
            json_pack("{s:O, s:O, s:O}", "name", json_object_get(stored, "name"), "hash",
                      json_object_get(stored, "hash"), "size", json_object_get(stored, "size"));
        if (strcmp(json_string_value(json_object_get(stored, "role")), "exemplar") == 0)
            json_array_append_new(exemplars, file);
        else
            letters = file;
    }
    return json_pack("{s:s, s:o, s:o, s:o?, s:{s:s+}}", "name", id_of(row), "created",
                     created_json(row), "exemplars", exemplars, "exemplar_letters", letters,
                     "links", "self", "/v1/collections/", id_of(row));
}
