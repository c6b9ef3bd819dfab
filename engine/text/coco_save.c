#include <glib.h>
#include <jansson.h>
#include <string.h>

#include "engine/staged.h"
#include "engine/text/alphabet.h"
#include "engine/text/coco.h"

enum { IMAGE_ID = 1 };

static json_t *box_json(stele_box box)
{
    return json_pack("[i, i, i, i]", box.x, box.y, box.width, box.height);
}

static json_t *pin_json(const stele_coco_letter *letter)
{
    const stele_coco_pin *pin = &letter->pin;
    if (!pin->position) return NULL;
    json_t *source = NULL;
    if (pin->source)
        source = json_pack("{s:s, s:o}", "name", pin->source, "box", box_json(pin->source_box));
    char text[STELE_LETTER_SIZE];
    return json_pack("{s:s, s:i, s:s, s:i, s:s, s:o*}", "character",
                     stele_letter_text(text, letter->letter), "text_part", pin->part + 1, "line",
                     pin->line, "position", pin->position, "status", pin->status, "source", source);
}

/* A letter's code point is its category's id, so ids agree from file to file. */
static json_t *annotation_json(const stele_coco_letter *letter, int id)
{
    json_t *tags = json_object();
    if (letter->grade)
        json_object_set_new(tags, "BaseType",
                            json_pack("[o]", json_sprintf("bt%d", letter->grade)));
    return json_pack("{s:i, s:i, s:i, s:o, s:I, s:i, s:o, s:o*}", "id", id, "image_id", IMAGE_ID,
                     "category_id", (int)letter->letter, "bbox", box_json(letter->box), "area",
                     (json_int_t)letter->box.width * letter->box.height, "iscrowd", 0, "tags", tags,
                     "stele", pin_json(letter));
}

/* Takes `item`. One to a line, since people correct the file by hand. */
static void append_item(GString *list, json_t *item)
{
    char *text = json_dumps(item, 0);
    g_string_append_printf(list, "%s\n    %s", list->len ? "," : "", text ? text : "null");
    free(text);
    json_decref(item);
}

static char *picture_text(const stele_coco_picture *picture)
{
    g_autoptr(GString) images = g_string_new(NULL);
    g_autoptr(GString) categories = g_string_new(NULL);
    g_autoptr(GString) annotations = g_string_new(NULL);
    g_autoptr(GHashTable) listed = g_hash_table_new(g_int_hash, g_int_equal);
    append_item(images, json_pack("{s:i, s:s, s:i, s:i}", "id", IMAGE_ID, "file_name",
                                  picture->name ? picture->name : "image", "width", picture->width,
                                  "height", picture->height));
    for (int i = 0; i < picture->count; i++) {
        stele_coco_letter *letter = &picture->letters[i];
        char name[STELE_LETTER_SIZE];
        if (g_hash_table_add(listed, &letter->letter))
            append_item(categories, json_pack("{s:i, s:s}", "id", (int)letter->letter, "name",
                                              stele_letter_text(name, letter->letter)));
        append_item(annotations, annotation_json(letter, i + 1));
    }
    return g_strdup_printf("{\n  \"images\": [%s\n  ],\n  \"categories\": [%s\n  ],\n"
                           "  \"annotations\": [%s\n  ]\n}\n",
                           images->str, categories->str, annotations->str);
}

stele_status stele_coco_save(const stele_coco_picture *picture, const char *path, stele_error *err)
{
    g_autofree char *text = picture_text(picture);
    return stele_staged_save(path, "output", text, strlen(text), err);
}
