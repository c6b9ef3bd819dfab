/* Masks as IIIF or Web Annotation JSON, or SVG. */
#include <glib.h>

#include "engine/selectors/selectors.h"
#include "tests/fuzz/fuzz.h"

enum { WIDTH = 50, HEIGHT = 40 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stele_error err;
    stele_region *region = NULL;
    g_autofree char *text = g_utf8_make_valid((const char *)data, (gssize)size);
    if (!fuzz_accepted(stele_selectors_draw(&region, text, "mask", WIDTH, HEIGHT, &err), &err))
        return 0;
    stele_box bounds = stele_region_bounds(region);
    REQUIRE(bounds.x >= 0 && bounds.x + bounds.width <= WIDTH);
    REQUIRE(bounds.y >= 0 && bounds.y + bounds.height <= HEIGHT);
    stele_region_free(region);
    return 0;
}
