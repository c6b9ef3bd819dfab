/* Leiden, Leiden+ and EpiDoc. */
#include <glib.h>

#include "engine/text/reading.h"
#include "tests/fuzz/fuzz.h"

static void check(const stele_reading *reading)
{
    int signs = 0;
    for (int i = 0; i < reading->line_count; i++) {
        REQUIRE(reading->lines[i].first == signs &&
                g_utf8_validate(reading->lines[i].number, -1, NULL));
        signs += reading->lines[i].count;
    }
    REQUIRE(signs == reading->sign_count);
    for (int i = 0; i < signs; i++)
        REQUIRE(reading->signs[i].extent >= 0 && g_unichar_validate(reading->signs[i].letter));
    for (int i = 0; i < reading->warning_count; i++)
        REQUIRE(g_utf8_validate(reading->warnings[i], -1, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stele_error err;
    stele_reading reading;
    stele_file file = fuzz_file(data, size);
    if (fuzz_accepted(stele_reading_load(&reading, &file, &err), &err)) check(&reading);
    stele_reading_release(&reading);
    return 0;
}
