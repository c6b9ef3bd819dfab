#include "api/archive/members.h"

#include <math.h>
#include <string.h>

const stele_caption stele_captions[] = {
    {"options/identifier", "Identifier"},
    {"options/citation", "Citation"},
    {"options/rights", "Rights"},
    {"options/note", "Note"},
    {0},
};

json_t *stele_member(const json_t *node, const char *path)
{
    while (*path) {
        size_t length = strcspn(path, "/");
        node = json_object_getn(node, path, length);
        path += length + (path[length] == '/');
    }
    return json_is_null(node) ? NULL : (json_t *)node;
}

const char *stele_member_text(const json_t *node, const char *path)
{
    const char *text = json_string_value(stele_member(node, path));
    return text ? text : "";
}

double stele_member_number(const json_t *node, const char *path)
{
    const json_t *member = stele_member(node, path);
    return json_is_number(member) ? json_number_value(member) : NAN;
}

bool stele_member_is(const json_t *node, const char *path, const char *text)
{
    return strcmp(stele_member_text(node, path), text) == 0;
}

stele_box stele_member_box(const json_t *node, const char *path)
{
    stele_box box = {0};
    json_unpack(stele_member(node, path), "[iiii]", &box.x, &box.y, &box.width, &box.height);
    return box;
}

const char *stele_report_title(const json_t *report)
{
    const char *identifier = stele_member_text(report, "options/identifier");
    return *identifier ? identifier : stele_member_text(report, "provenance/image/name");
}
