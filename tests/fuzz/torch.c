/* Weights as torch.save writes them, in either form, or a wheel of those. */
#include "engine/models/catalogue.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stele_error err;
    const char *name = NULL;
    g_autoptr(GBytes) file = g_bytes_new(data, size), converted = NULL;
    REQUIRE(fuzz_accepted(stele_catalogue_convert(&converted, &name, file, "fuzz", &err), &err) ==
            (converted != NULL));
    return 0;
}
