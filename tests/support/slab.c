#include "tests/support/slab.h"

#include <check.h>
#include <math.h>
#include <string.h>

#include "engine/image/boxes.h"
#include "engine/text/coco.h"
#include "tests/support/lettering.h"
#include "tests/support/scratch.h"

#define BEFORE "DIS MANI HELVIAE\nVALENTI "
#define AFTER " ET\nSORORI MONIMENTO\nHERED FIDELES DAT"

enum { FIRST_LOST = 22, MOST_LETTERS = 64 };

static const char text[] = BEFORE "FRATRI" AFTER;

static raster carve(stele_box boxes[MOST_LETTERS])
{
    static const float tone[] = {250, 225, 190};
    lettering design = {SLAB_LETTER_HEIGHT, .lines = 4, .letters = 17, .finish = CARVED, .seed = 5};
    stele_plane grey = lettering_write(design, text, boxes);
    raster stone = raster_black(grey.width, grey.height, 3, 255);
    for (size_t i = 0; i < 3 * stele_plane_area(&grey); i++)
        stone.samples[i] = (int)lroundf(tone[i % 3] * CLAMP(grey.values[i / 3], 0, 1));
    stele_plane_release(&grey);
    return stone;
}

slab slab_chipped(void)
{
    stele_box boxes[MOST_LETTERS];
    slab out = {.truth = carve(boxes)};
    memcpy(out.lost, boxes + FIRST_LOST, sizeof out.lost);
    out.chip = out.lost[0];
    out.chip.width = out.lost[2].x + out.lost[2].width - out.chip.x;
    out.chip = stele_box_grow(out.chip, 3);

    raster stone = carve(boxes), mask = raster_mask(stone.width, stone.height, out.chip);
    raster_fill(&stone, out.chip, (int[]){60, 50, 40});
    out.job = (restoration){raster_save(&stone, "slab.png"), raster_save(&mask, "chip.png"),
                            .options = "method=auto layer_weights=1,1,0,0,0"};
    return out;
}

const char *slab_reading(const char *word)
{
    const char *reading = keep(g_strconcat(BEFORE, word, AFTER, NULL));
    return scratch_write("reading.txt", reading, strlen(reading));
}

const char *slab_boxes(void)
{
    stele_box boxes[MOST_LETTERS];
    stele_coco_letter letters[MOST_LETTERS];
    raster stone = carve(boxes);
    stele_coco_picture picture = {"slab.png", stone.width, stone.height, letters, 0};
    int index = 0;
    for (const char *letter = text; *letter; letter++) {
        if (!g_ascii_isalpha(*letter)) continue;
        if (index < FIRST_LOST || index >= FIRST_LOST + 3)
            letters[picture.count++] =
                (stele_coco_letter){.letter = (uint32_t)*letter, .box = boxes[index], .grade = 1};
        index++;
    }
    stele_error err = {0};
    const char *path = scratch_path("boxes.json");
    ck_assert_msg(!stele_coco_save(&picture, path, &err), "%s", err.detail);
    return path;
}
