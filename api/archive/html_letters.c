/* The reading, and where each letter that was made up came from. */
#include "api/archive/sections.h"

#include "engine/image/boxes.h"

static const char *const reasons[][2] = {
    {"outside_frame", "outside the photograph"},
    {"outside_mask", "outside the mask"},
    {"no_room", "no room for it"},
    {"no_glyph", "no example to copy"},
    {"erased", "erased in antiquity"},
    {"no_fit", "its line did not fit"},
};

static bool is_doubtful(const json_t *letter)
{
    return json_is_true(stele_member(letter, "doubtful"));
}

static bool same_line(const json_t *a, const json_t *b)
{
    return json_equal(stele_member(a, "line"), stele_member(b, "line")) &&
           json_equal(stele_member(a, "text_part"), stele_member(b, "text_part"));
}

static void write_reading(GString *page, const json_t *letters)
{
    const json_t *letter = NULL;
    g_string_append(page, "<div class=\"wide\"><table class=\"reading\">\n");
    STELE_EACH (letter, letters) {
        if (!same_line(letter, json_array_get(letters, letter_at - 1)))
            stele_markup(page, "<tr><th>%s</th><td>", stele_member_text(letter, "line"));
        const char *status = stele_member_text(letter, "status");
        stele_markup(page, "<span class=\"%s%s\" title=\"%s\">%s</span>", status,
                     is_doubtful(letter) ? " doubtful" : "", status,
                     stele_member_text(letter, "character"));
        if (!same_line(letter, json_array_get(letters, letter_at + 1)))
            g_string_append(page, "</td></tr>\n");
    }
    g_string_append(page,
                    "</table></div>\n<p class=\"aside\">Plain letters were found on the "
                    "object. The others were <span class=\"mended\">mended</span>, <span "
                    "class=\"supplied\">supplied</span> from the reading alone, or left <span "
                    "class=\"missing\">missing</span>; some may be <span "
                    "class=\"doubtful\">in doubt</span>.</p>\n");
}

/* So that each picture is in the page once for all the letters cut from it. */
static void define_picture(GString *page, const json_t *view, const char *name)
{
    stele_box box = stele_member_box(view, "box");
    stele_markup(page,
                 "<svg display=\"none\"><image id=\"%s\" x=\"%d\" y=\"%d\" width=\"%d\" "
                 "height=\"%d\" preserveAspectRatio=\"none\" href=\"%s\"/></svg>\n",
                 name, box.x, box.y, box.width, box.height, stele_member_text(view, name));
}

/* A cell, which is empty if the view does not show the box. */
static void write_crop(GString *page, const json_t *view, const char *name, stele_box box)
{
    stele_box shown = stele_box_grow(box, box.height / 5);
    if (stele_box_area(stele_box_intersect(box, stele_member_box(view, "box"))) == 0) {
        g_string_append(page, "<td></td>");
        return;
    }
    stele_markup(page,
                 "<td><svg class=\"crop\" aria-hidden=\"true\" viewBox=\"%d %d %d %d\"><use "
                 "href=\"#%s\"/></svg></td>",
                 shown.x, shown.y, shown.width, shown.height, name);
}

static void write_source(GString *page, const json_t *letter)
{
    stele_box box = stele_member_box(letter, "source/box");
    if (box.width)
        stele_markup(page, "%s, %d × %d at x %d, y %d", stele_member_text(letter, "source/name"),
                     box.width, box.height, box.x, box.y);
    else if (stele_member_is(letter, "status", "mended"))
        g_string_append(page, "its own remains, and like strokes elsewhere");
    for (size_t i = 0; i < G_N_ELEMENTS(reasons); i++)
        if (stele_member_is(letter, "reason", reasons[i][0])) g_string_append(page, reasons[i][1]);
}

static void write_row(GString *rows, const json_t *letter, const json_t *view)
{
    stele_markup(rows, "<tr><td>%s</td><td class=\"letter\">%s</td><td>%s%s</td>",
                 stele_member_text(letter, "line"), stele_member_text(letter, "character"),
                 stele_member_text(letter, "status"), is_doubtful(letter) ? ", in doubt" : "");
    write_crop(rows, view, "before", stele_member_box(letter, "box"));
    write_crop(rows, view, "after", stele_member_box(letter, "box"));
    write_crop(rows, stele_member_is(letter, "source/input", "image") ? view : NULL, "before",
               stele_member_box(letter, "source/box"));
    g_string_append(rows, "<td>");
    write_source(rows, letter);
    g_string_append(rows, "</td></tr>\n");
}

void stele_html_letters(GString *page, const json_t *report, const json_t *view)
{
    const json_t *letters = stele_member(report, "letters"), *letter = NULL;
    if (!json_array_size(letters)) return;
    g_string_append(page, "<h2>Letters</h2>\n");
    write_reading(page, letters);

    g_autoptr(GString) rows = g_string_new(NULL);
    STELE_EACH (letter, letters) {
        if (!stele_member_is(letter, "status", "found") &&
            !stele_member_is(letter, "reason", "outside_frame"))
            write_row(rows, letter, view);
    }
    if (!rows->len) return;
    if (view) define_picture(page, view, "before"), define_picture(page, view, "after");
    g_string_append_printf(page,
                           "<div class=\"wide\"><table>\n<tr><th>Line</th><th>Letter</th><th>Status"
                           "</th><th>Before</th><th>After</th><th colspan=\"2\">Source, or why "
                           "none</th></tr>\n%s</table></div>\n",
                           rows->str);
}
