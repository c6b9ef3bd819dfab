#include <glib.h>
#include <string.h>

#include "engine/text/coco.h"
#include "tests/support/scratch.h"
#include "tests/support/tests.h"
#include "tests/support/transcriptions.h"

/* Apostrophes stand for quotation marks. */
#define IMAGE(id, name, width, height)                                                             \
    "{'id':" #id ",'file_name':'" name "','width':" #width ",'height':" #height "}"
#define BOX(image, category, more)                                                                 \
    "{'image_id':" #image ",'category_id':" #category ",'bbox':[" #image ",2,10,12]" more "}"
#define COCO(images, boxes)                                                                        \
    "{'images':[" images "],'annotations':[" boxes "],'categories':[{'id':1,'name':'Ϲ'},"          \
    "{'id':2,'name':'ᾷ'},{'id':3,'name':'K'},{'id':4,'name':'ʼ'},{'id':5,'name':'ς'}]}"
#define TWO(first, second) COCO(first "," second, BOX(1, 1, "") "," BOX(2, 1, ""))
#define ONE(box) COCO(IMAGE(1, "a.png", 100, 80), box)

static stele_status load(stele_coco_picture *pictures, int count, const char *text,
                         stele_error *err)
{
    const char *json = keep(g_strdelimit(g_strdup(text), "'", '"'));
    stele_file file = {scratch_write("letters.json", json, strlen(json)), "letters.json"};
    return stele_coco_load(pictures, count, &file, "letters", err);
}

START_TEST(a_read_export_gives_folded_letters_and_grades)
{
    // clang-format off
    const char *text = "\uFEFF" ONE(
        BOX(1, 1, ",'iscrowd':1,'tags':{'BaseType':['bt2'],'Other':1}") ","
        BOX(1, 2, "") ","
        BOX(1, 3, ",'tags':{'BaseType':1}") ","
        BOX(1, 4, "") ","
        BOX(2, 1, "") ","
        "{'image_id':1,'category_id':1,'bbox':[5,5,0,0]},"
        "{'image_id':'1','category_id':'5','bbox':[94.6,-3,10.2,13]}");
    // clang-format on
    stele_coco_picture picture = {.name = "a.png", .width = 100, .height = 80};
    stele_error err = {0};
    ck_assert_msg(!load(&picture, 1, text, &err), "%s", err.detail);
    const uint32_t letters[] = {U'Σ', U'Α', U'Κ', 0, U'Σ'};
    ck_assert_int_eq(picture.count, COUNT(letters));
    for (int i = 0; i < COUNT(letters); i++) {
        ck_assert_uint_eq(picture.letters[i].letter, letters[i]);
        ck_assert_int_eq(picture.letters[i].grade, i ? 0 : 2);
    }
    const stele_box clipped = {95, 0, 5, 10};
    ck_assert_mem_eq(&picture.letters[4].box, &clipped, sizeof clipped);
    stele_coco_release(&picture);
}
END_TEST

/* The pictures are a.png, of 100 x 80 pixels, and perhaps b.png, of 60 x 80. */
static const struct {
    const char *text;
    int count, images[2]; /* Which image's box each picture gets, or 0. */
} matches[] = {
    {TWO(IMAGE(1, "x.png", 100, 80), IMAGE(2, "./scans/A.PNG", 0, 0)), 1, {2}},
    {TWO(IMAGE(1, "a.tif", 100, 80), IMAGE(2, "a.png", 100, 80)), 1, {2}},
    {TWO(IMAGE(1, "old/a.png", 50, 40), IMAGE(2, "new/a.png", 100, 80)), 1, {2}},
    {TWO(IMAGE(1, "C:\\\\b.jpg", 60, 80), IMAGE(2, "a.jpg", 100, 80)), 2, {2, 1}},
    {TWO(IMAGE(1, "x.png", 60, 80), IMAGE(2, "y.png", 100, 80)), 2, {2, 1}},
    {TWO(IMAGE(1, "x.png", 60, 80), IMAGE(2, "a.png", 100, 80)), 2, {2, 0}},
    {COCO(IMAGE(1, "renamed.png", 0, 0), BOX(1, 1, "")), 1, {1}},
};

START_TEST(pictures_are_matched_by_name_and_else_by_size)
{
    stele_coco_picture pictures[] = {{.name = "a.png", .width = 100, .height = 80},
                                     {.name = "b.png", .width = 60, .height = 80}};
    stele_error err = {0};
    ck_assert_msg(!load(pictures, matches[_i].count, matches[_i].text, &err), "%s", err.detail);
    for (int i = 0; i < COUNT(pictures); i++) {
        ck_assert_int_eq(pictures[i].count ? pictures[i].letters->box.x : 0, matches[_i].images[i]);
        stele_coco_release(&pictures[i]);
    }
}
END_TEST

static const struct {
    const char *text, *cause;
} faults[] = {
    {COCO(IMAGE(1, "a.png", 200, 160), ""), "another picture: its 'a.png' is 200 x 160"},
    {COCO(IMAGE(1, "x.png", 80, 100), ""), "another picture"},
    {TWO(IMAGE(1, "x.png", 100, 80), IMAGE(2, "y.png", 100, 80)),
     "none whose file_name is 'a.png'"},
    {TWO(IMAGE(1, "x/a.png", 0, 0), IMAGE(2, "y/a.png", 0, 0)), "2 images called 'a.png'"},
    {COCO(IMAGE(300, "a.png", 0, 0), BOX(300, 1, "")), "annotation 1: its bbox is outside"},
    {ONE(BOX(1, 1, "") "," BOX(1, 9, "")), "annotation 2: its category_id"},
    {ONE("{'image_id':1,'category_id':1,'bbox':[1,2,3]}"), "its bbox is not"},
    {ONE("{'image_id':1,'category_id':1,'bbox':[1,2,1e30,4]}"), "its bbox is not"},
    {ONE("{'category_id':1,'bbox':[1,2,3,4]}"), "image_id"},
    {ONE(BOX(1, 1, ",'stele':{'source':{'name':'a.png'}}")), "'stele' member"},
    {"{'images':\n[}", "line 2: this is not JSON"},
    {"[]", "not COCO"},
};

START_TEST(unfit_boxes_are_refused_with_the_cause)
{
    stele_coco_picture picture = {.name = "a.png", .width = 100, .height = 80};
    stele_error err = {0};
    ck_assert_int_eq(load(&picture, 1, faults[_i].text, &err), STELE_ERR_INPUT);
    ck_assert_str_eq(err.input, "letters");
    ck_assert_msg(strstr(err.detail, faults[_i].cause), "%s", err.detail);
    stele_coco_release(&picture);
}
END_TEST

START_TEST(a_saved_box_pins_its_letter_and_glyph)
{
    stele_reading reading;
    stele_error err = {0};
    ck_assert(!transcription_load(&reading, "αβ // 7 α [..] γ[α]", &err));
    const int line = 1, sign = 5;
    stele_coco_letter letters[] = {
        {.letter = U'Α', .box = {1, 2, 3, 4}, .grade = 1},
        {.letter = U'Α',
         .box = {9, 8, 7, 6},
         .pin = {.status = "supplied", .source = "b \"1\".png", .source_box = {4, 3, 2, 1}}},
    };
    stele_coco_name_sign(&letters[1].pin, &reading, line, sign);
    stele_coco_picture saved = {"a.png", 100, 80, letters, COUNT(letters)};
    stele_coco_picture loaded = {.name = "a.png", .width = 100, .height = 80};
    stele_file file = {scratch_path("saved.json"), "saved.json"};
    ck_assert(!stele_coco_save(&saved, file.path, &err));
    ck_assert(!stele_coco_load(&loaded, 1, &file, "letters", &err));

    ck_assert_int_eq(loaded.count, 2);
    ck_assert_int_eq(loaded.letters[0].grade, 1);
    int signs[COUNT(letters)];
    stele_coco_find_signs(signs, &loaded, &reading);
    ck_assert_int_eq(signs[0], -1);
    ck_assert_int_eq(signs[1], sign);
    stele_coco_letter *pinned = &loaded.letters[1];
    ck_assert(pinned->pin.supplied);
    ck_assert_str_eq(pinned->pin.source, letters[1].pin.source);
    ck_assert_mem_eq(&pinned->box, &letters[1].box, sizeof(stele_box));
    ck_assert_mem_eq(&pinned->pin.source_box, &letters[1].pin.source_box, sizeof(stele_box));
    pinned->letter = U'Β';
    stele_coco_find_signs(signs, &loaded, &reading);
    ck_assert_int_eq(signs[1], -1);
    stele_coco_release(&loaded);
    stele_reading_release(&reading);
}
END_TEST

START_TEST(names_lapse_in_a_line_that_has_changed)
{
    stele_reading reading;
    stele_error err = {0};
    ck_assert(!transcription_load(&reading, "iun[pe]r\npetuae", &err));
    stele_coco_letter letters[12] = {0};
    for (int i = 0; i < COUNT(letters); i++) {
        letters[i].letter = reading.signs[i].letter;
        stele_coco_name_sign(&letters[i].pin, &reading, i / 6, i);
    }
    stele_reading_release(&reading);
    ck_assert(!transcription_load(&reading, "iun[p]r\npetuae", &err));
    int signs[COUNT(letters)];
    stele_coco_find_signs(signs, &(stele_coco_picture){.letters = letters, .count = COUNT(letters)},
                          &reading);
    for (int i = 0; i < COUNT(letters); i++)
        ck_assert_int_eq(signs[i], i < 6 ? -1 : i - 1);
    stele_reading_release(&reading);
}
END_TEST

static const struct {
    const char *source, *cause;
} sources[] = {
    {"{'name':'old.png','box':[90,0,10,10]}", ""},
    {"{'name':'b.png','box':[50,70,10,10]}", ""},
    {"{'name':'b.png','box':[51,70,10,10]}", "not inside"},
    {"{'name':'c.png','box':[0,0,10,10]}", "neither the image nor an exemplar"},
};

START_TEST(a_pinned_glyph_must_be_on_a_given_picture)
{
    stele_coco_picture pictures[] = {{.name = "a.png", .width = 100, .height = 80},
                                     {.name = "b.png", .width = 60, .height = 80}};
    const char *text = keep(
        g_strdup_printf(COCO(IMAGE(1, "old.png", 100, 80), BOX(1, 1, ",'stele':{'source':%s}")),
                        sources[_i].source));
    stele_error err = {0};
    ck_assert(!load(pictures, 1, text, &err));
    ck_assert_int_eq(stele_coco_check_sources(pictures, COUNT(pictures), &err),
                     *sources[_i].cause ? STELE_ERR_INPUT : STELE_OK);
    ck_assert_msg(strstr(err.detail, sources[_i].cause), "%s", err.detail);
    stele_coco_release(pictures);
}
END_TEST

START_TEST(line_ends_and_decomposed_accents_change_nothing)
{
    const char *text = "\uFEFF{\r\n'images': [{'id': 1, 'file_name': 'ste\u0300le.png'},\r\n"
                       "{'id': 2, 'file_name': 'other.png'}],\r\n"
                       "'categories': [{'id': 1, 'name': 'α\u0342\u0345'}],\r\n"
                       "'annotations': [" BOX(1, 1, "") "]}\r\n";
    stele_coco_picture picture = {.name = "st\u00E8le.png", .width = 100, .height = 80};
    stele_error err = {0};
    ck_assert_msg(!load(&picture, 1, text, &err), "%s", err.detail);
    ck_assert_int_eq(picture.count, 1);
    ck_assert_uint_eq(picture.letters[0].letter, U'Α');
    stele_coco_release(&picture);
}
END_TEST

TESTS(coco)
{
    tcase_add_test(tests, line_ends_and_decomposed_accents_change_nothing);
    tcase_add_test(tests, a_read_export_gives_folded_letters_and_grades);
    tcase_add_loop_test(tests, pictures_are_matched_by_name_and_else_by_size, 0, COUNT(matches));
    tcase_add_loop_test(tests, unfit_boxes_are_refused_with_the_cause, 0, COUNT(faults));
    tcase_add_test(tests, a_saved_box_pins_its_letter_and_glyph);
    tcase_add_test(tests, names_lapse_in_a_line_that_has_changed);
    tcase_add_loop_test(tests, a_pinned_glyph_must_be_on_a_given_picture, 0, COUNT(sources));
}
