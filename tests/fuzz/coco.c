/* Letter boxes. */
#include "engine/text/coco.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stele_error err;
    stele_coco_picture picture = {.name = "a.png", .width = 100, .height = 80};
    stele_file file = fuzz_file(data, size);
    int accepted = fuzz_accepted(stele_coco_load(&picture, 1, &file, "letters", &err), &err);
    for (int i = 0; accepted && i < picture.count; i++) {
        stele_box box = picture.letters[i].box;
        REQUIRE(box.x >= 0 && box.width > 0 && box.x + box.width <= picture.width);
        REQUIRE(box.y >= 0 && box.height > 0 && box.y + box.height <= picture.height);
    }
    stele_coco_release(&picture);
    return 0;
}
