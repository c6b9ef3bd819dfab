#include "api/contract.h"

#include "engine/version.h"

__asm__(".pushsection .rodata\n"
        ".global stele_openapi\n"
        "stele_openapi:\n"
        ".incbin \"openapi.yaml\"\n"
        ".byte 0\n"
        ".popsection\n");

json_t *stele_index_json(void)
{
    return json_pack("{s:s, s:s, s:{s:s, s:s, s:s, s:s}}", "name", "stele", "version",
                     STELE_VERSION, "links", "openapi", "/openapi.yaml", "restore", "/v1/restore",
                     "align", "/v1/align", "jobs", "/v1/jobs");
}
