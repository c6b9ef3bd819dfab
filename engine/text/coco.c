#include "engine/text/coco.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "engine/image/boxes.h"
#include "engine/text/alphabet.h"
#include "engine/text/coco_images.h"
#include "engine/text/document.h"

enum { MOST_MEGABYTES = 64, WORST_GRADE = 5, FARTHEST = 1 << 28 };

typedef struct {
    const char *input;
    const json_t *annotations;
    json_t *letters; /* Each category's, by its id as text. */
} catalogue;

/* Ids are numbers in most files and strings in some. Free the result with g_free. */
static char *id_text(const json_t *id)
{
    if (json_is_string(id)) return g_strdup(json_string_value(id));
    return json_is_number(id) ? g_strdup_printf("%.0f", json_number_value(id)) : g_strdup("");
}

static bool same_id(const json_t *a, const json_t *b)
{
    if (json_typeof(a) == json_typeof(b)) return json_equal(a, b);
    g_autofree char *first = id_text(a), *second = id_text(b);
    return g_str_equal(first, second);
}

/* 0 unless the name is one letter, with any accents. */
static uint32_t letter_named(const char *name)
{
    uint32_t letter = 0;
    for (const char *at = name; at && *at; at = g_utf8_next_char(at)) {
        uint32_t next = stele_letter_fold(g_utf8_get_char(at));
        if (next && letter) return 0;
        if (next) letter = next;
    }
    return letter;
}

static json_t *index_categories(const json_t *categories)
{
    json_t *letters = json_object();
    for (size_t i = 0; i < json_array_size(categories); i++) {
        const json_t *category = json_array_get(categories, i);
        g_autofree char *id = id_text(json_object_get(category, "id"));
        uint32_t letter = letter_named(json_string_value(json_object_get(category, "name")));
        json_object_set_new(letters, id, json_integer(letter));
    }
    return letters;
}

static bool read_box(stele_box *box, const json_t *list)
{
    double x, y, width, height;
    if (json_unpack((json_t *)list, "[FFFF!]", &x, &y, &width, &height)) return false;
    if (width < 0 || height < 0 || fabs(x) + fabs(y) + width + height > FARTHEST) return false;
    *box = (stele_box){.x = (int)lround(x), .y = (int)lround(y)};
    box->width = (int)lround(x + width) - box->x;
    box->height = (int)lround(y + height) - box->y;
    return true;
}

static int read_grade(const json_t *annotation)
{
    const json_t *tag = json_object_get(json_object_get(annotation, "tags"), "BaseType");
    const char *text = json_string_value(json_is_array(tag) ? json_array_get(tag, 0) : tag);
    if (!text || g_ascii_strncasecmp(text, "bt", 2) != 0) return 0;
    int grade = g_ascii_digit_value(text[2]);
    return grade >= 1 && grade <= WORST_GRADE ? grade : 0;
}

static bool read_pin(stele_coco_pin *pin, const json_t *annotation)
{
    json_t *extra = json_object_get(annotation, "stele"), *source = NULL, *box = NULL;
    if (!extra) return true;
    const char *line = "", *status = "", *name = NULL;
    int part = 1;
    if (json_unpack(extra, "{s?i, s?s, s?i, s?s, s?o}", "text_part", &part, "line", &line,
                    "position", &pin->position, "status", &status, "source", &source) ||
        part < 1 || pin->position < 0)
        return false;
    pin->part = part - 1;
    pin->supplied = !strcmp(status, "supplied") || !strcmp(status, "missing");
    g_strlcpy(pin->status, status, sizeof pin->status);
    g_strlcpy(pin->line, line, sizeof pin->line);
    if (!source || json_is_null(source)) return true;
    if (json_unpack(source, "{s:s, s:o}", "name", &name, "box", &box) ||
        !read_box(&pin->source_box, box))
        return false;
    pin->source = g_strdup(name);
    return true;
}

static stele_status read_annotation(GArray *letters, const catalogue *file, size_t index,
                                    const stele_coco_picture *picture, stele_error *err)
{
    const json_t *annotation = json_array_get(file->annotations, index);
    g_autofree char *id = id_text(json_object_get(annotation, "category_id"));
    const json_t *category = json_object_get(file->letters, id);
    stele_coco_letter letter = {.letter = (uint32_t)json_integer_value(category),
                                .grade = read_grade(annotation)};
    stele_box whole = {0, 0, picture->width, picture->height};
    const char *fault = NULL;
    if (!category)
        fault = "its category_id is not among the categories";
    else if (!read_box(&letter.box, json_object_get(annotation, "bbox")))
        fault = "its bbox is not [x, y, width, height]";
    else if (!letter.box.width || !letter.box.height)
        return STELE_OK;
    else if (!stele_box_intersect(letter.box, whole).width)
        fault = "its bbox is outside the picture, so the boxes must be for another one";
    else if (!read_pin(&letter.pin, annotation))
        fault = "its 'stele' member is not as `stele align` writes it";
    if (fault)
        return stele_fail(err, STELE_ERR_INPUT, file->input, "%s, annotation %zu: %s", file->input,
                          index + 1, fault);
    letter.box = stele_box_intersect(letter.box, whole);
    g_array_append_val(letters, letter);
    return STELE_OK;
}

/* A script is the picture's if nearly all its letters are of it: a bilingual keeps both. */
static void unify_script(stele_coco_picture *picture)
{
    int counts[STELE_SCRIPT_GREEK + 1] = {0};
    for (int i = 0; i < picture->count; i++)
        counts[stele_letter_script(picture->letters[i].letter)]++;
    int greek = counts[STELE_SCRIPT_GREEK], latin = counts[STELE_SCRIPT_LATIN];
    stele_script script = greek > latin ? STELE_SCRIPT_GREEK : STELE_SCRIPT_LATIN;
    int foreign = 0;
    for (int i = 0; i < picture->count; i++) {
        uint32_t twin = stele_letter_twin(picture->letters[i].letter, script);
        foreign += twin && stele_letter_script(twin) != script;
    }
    if (foreign * 20 > picture->count) return;
    for (int i = 0; i < picture->count; i++)
        picture->letters[i].letter = stele_letter_twin(picture->letters[i].letter, script);
}

/* The file may call the picture something else than this request does. */
static void rename_sources(stele_coco_picture *picture, const json_t *image)
{
    const char *old = json_string_value(json_object_get(image, "file_name"));
    for (int i = 0; old && i < picture->count; i++) {
        char **source = &picture->letters[i].pin.source;
        if (g_strcmp0(*source, old) != 0) continue;
        g_free(*source);
        *source = g_strdup(picture->name);
    }
}

static stele_status read_letters(stele_coco_picture *picture, const catalogue *file,
                                 const json_t *image, stele_error *err)
{
    const json_t *id = json_object_get(image, "id");
    GArray *letters = g_array_new(false, false, sizeof(stele_coco_letter));
    stele_status status = STELE_OK;
    for (size_t i = 0; !status && i < json_array_size(file->annotations); i++) {
        const json_t *owner = json_object_get(json_array_get(file->annotations, i), "image_id");
        if (!id || !owner)
            status = stele_fail(err, STELE_ERR_INPUT, file->input,
                                "%s: each image needs an id, and each annotation an image_id",
                                file->input);
        else if (same_id(owner, id))
            status = read_annotation(letters, file, i, picture, err);
    }
    picture->count = (int)letters->len;
    picture->letters = (stele_coco_letter *)g_array_free(letters, false);
    unify_script(picture);
    rename_sources(picture, image);
    return status;
}

static stele_status read_root(stele_coco_picture *pictures, int count, const json_t *root,
                              const char *input, stele_error *err)
{
    const json_t *images = json_object_get(root, "images");
    const json_t *categories = json_object_get(root, "categories");
    catalogue file = {.input = input, .annotations = json_object_get(root, "annotations")};
    if (!json_array_size(images) || !json_is_array(categories) || !json_is_array(file.annotations))
        return stele_fail(err, STELE_ERR_INPUT, input,
                          "%s is not COCO: it needs lists of images, categories and annotations",
                          input);
    const json_t **found = g_new0(const json_t *, count);
    stele_status status = stele_coco_match_images(found, pictures, count, images, input, err);
    file.letters = index_categories(categories);
    for (int i = 0; !status && i < count; i++)
        if (found[i]) status = read_letters(&pictures[i], &file, found[i], err);
    json_decref(file.letters);
    g_free((void *)found);
    return status;
}

stele_status stele_coco_load(stele_coco_picture *pictures, int count, const stele_file *file,
                             const char *input, stele_error *err)
{
    char *text = NULL;
    stele_status status = stele_document_load(&text, file, input, MOST_MEGABYTES, err);
    if (status) return status;
    json_error_t fault;
    json_t *root = json_loads(text, 0, &fault);
    g_free(text);
    if (!root) {
        g_autofree char *cause = g_utf8_make_valid(fault.text, -1);
        return stele_fail(err, STELE_ERR_INPUT, input, "%s, line %d: this is not JSON: %s", input,
                          fault.line, cause);
    }
    status = read_root(pictures, count, root, input, err);
    json_decref(root);
    return status;
}

void stele_coco_release(stele_coco_picture *picture)
{
    for (int i = 0; i < picture->count; i++)
        g_free(picture->letters[i].pin.source);
    g_clear_pointer(&picture->letters, g_free);
    picture->count = 0;
}
